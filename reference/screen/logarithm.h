// The natural logarithm in two doubles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reference/double_double.h"

namespace ulpgate {

class Logarithm {
 public:
  static constexpr double kError = 0x1p-70;  // Absolute.

  static const Logarithm& table();

  // For a normal number between 2^-64 and 2^64.
  ULPGATE_INLINE DoubleDouble of_magnitude(DoubleDouble x) const {
    const auto bits = __builtin_bit_cast(std::uint64_t, __builtin_fabs(x.high));
    const Row& row = rows_[bits >> (52 - kRowBits) & (kRows - 1)];
    const double exponent = static_cast<int>(bits >> 52) - 1023;
    const double unscale = __builtin_bit_cast(double, (2046 - (bits >> 52)) << 52);
    const DoubleDouble z =
        x * DoubleDouble{__builtin_copysign(row.reciprocal * unscale, x.high)} - DoubleDouble{1};
    // |z| is at most 2^-8, so the terms from z^3 on need only a double.
    double tail = 0;
    for (const double k : {-10, 9, -8, 7, -6, 5, -4, 3}) tail = __builtin_fma(tail, z.high, 1 / k);
    const DoubleDouble series = z + z * z * exact_sum(-0.5, tail * z.high);
    return log_two_ * DoubleDouble{exponent} + (series - row.logarithm);
  }

 private:
  static constexpr int kRowBits = 7;
  static constexpr std::size_t kRows = 1 << kRowBits;

  struct Row {
    double reciprocal;       // Near that of the middle of the row's significands.
    DoubleDouble logarithm;  // Of that very double.
  };

  Logarithm();

  std::array<Row, kRows> rows_;
  DoubleDouble log_two_;
};

}  // namespace ulpgate
