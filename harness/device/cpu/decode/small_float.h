// Floating-point numbers of any format, one at a time, for the instructions that have no loop.
#pragma once

#include "harness/device/cpu/types.h"

namespace ulpgate::ptx {

struct Encoding {
  FloatFormat format;
  Rounding rounding = Rounding::nearest;
  bool ftz = false;
  bool finite = false;    // .satfinite
  bool saturate = false;  // .sat
  bool relu = false;
};

// Exact. With `ftz`, a subnormal is a zero.
double decode_float(u64 bits, const FloatFormat& format, bool ftz = false);
// Rounds once. The format is narrower than a double; every NaN becomes its canonical one.
u64 encode_float(double value, const Encoding& encoding);

// What a + b loses when it is rounded.
inline double error_of_sum(double a, double b) {
  const double from_b = (a + b) - a;
  return (a - ((a + b) - from_b)) + (b - from_b);
}

// Rounds to odd, so that encode_float() then gives what rounding the exact value would.
double sum_to_odd(double a, double b);

// Applies `function` to each part of packed operands, such as the halves of an f16x2.
template <class Function>
auto on_each_part(const Type& type, Function function) {
  return
      [bits = type.part_bits(), whole = type.bits, function](u64 a, u64 b, u64 c, u64 /*unused*/) {
        const u64 mask = low_mask(bits);
        u64 result = 0;
        for (unsigned shift = 0; shift < whole; shift += bits) {
          result |=
              (static_cast<u64>(function(a >> shift & mask, b >> shift & mask, c >> shift & mask)) &
               mask)
              << shift;
        }
        return result;
      };
}

}  // namespace ulpgate::ptx
