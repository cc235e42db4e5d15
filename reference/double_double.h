// Unevaluated sums of two doubles: about 104 bits, with no branches, so that loops vectorise.
#pragma once

#include <cmath>
#include <cstdint>

namespace ulpgate {

struct DoubleDouble {
  double high = 0;
  double low = 0;
};

// Forced inline: a copy compiled for the baseline instruction set would call libm for each fma.
#define ULPGATE_INLINE [[gnu::always_inline]] inline

ULPGATE_INLINE DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}

ULPGATE_INLINE DoubleDouble exact_product(double a, double b) {
  const double product = a * b;
  return {product, __builtin_fma(a, b, -product)};
}

// A second rounding to fewer bits is then the only one that counts. A NaN in `low` is ignored.
ULPGATE_INLINE double rounded_to_odd(DoubleDouble x) {
  const auto bits = __builtin_bit_cast(std::uint64_t, x.high);
  const std::uint64_t toward_zero = (bits ^ __builtin_bit_cast(std::uint64_t, x.low)) >> 63;
  return __builtin_fabs(x.low) > 0 ? __builtin_bit_cast(double, (bits - toward_zero) | 1) : x.high;
}

ULPGATE_INLINE DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

// The error is small next to the operands, not next to a sum that cancels.
ULPGATE_INLINE DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

ULPGATE_INLINE DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

ULPGATE_INLINE DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exact_product(a.high, b.high);
  const double low = __builtin_fma(a.high, b.low, __builtin_fma(a.low, b.high, product.low));
  const double high = product.high + low;
  return {high, low - (high - product.high)};
}

ULPGATE_INLINE DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  return exact_sum(quotient, (a - b * DoubleDouble{quotient}).high / b.high);
}

}  // namespace ulpgate
