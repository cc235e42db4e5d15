// The exact operations over columns of doubles, compiled for the host's widest vectors.
#pragma once

#include "reference/function.h"

namespace ulpgate::ref {

// A sum of any two doubles, as `exact` gives it. An overflow of finite ones leaves a NaN in `low`.
ULPGATE_INLINE DoubleDouble sum_or_special(double x, double y) {
  const DoubleDouble sum = exact_sum(x, y);
  // Products with zero turn an infinity into NaN, where a second test would keep a loop scalar.
  return {sum.high, std::isnan(x * 0 + y * 0) ? 0 : sum.low};
}

struct ExactLoops {
  Pointwise add, subtract, multiply, negate, fma, fabs, copysign, fdim, fmin, fmax;
  Pointwise ceil, floor, trunc, round, rint, modf_fraction;
  Pointwise fmod, remainder, remquo_quotient, remquo_seven_bits, nextafter_f32, nextafter_f64;
  Pointwise logb, ilogb, frexp_fraction, frexp_exponent, ldexp;
  Pointwise is_nan, is_infinite, is_finite, sign_bit;
  Pointwise equal, not_equal, less, less_equal, greater, greater_equal;
};

const ExactLoops& exact_loops();

}  // namespace ulpgate::ref
