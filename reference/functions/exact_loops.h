// The exact operations over columns of doubles, compiled for the host's widest vectors.
#pragma once

#include "reference/function.h"

namespace ulpgate::ref {

using ExactLoop = void (*)(const DoubleColumns& in, std::size_t count, double* high, double* low);

struct ExactLoops {
  ExactLoop add, subtract, multiply, negate, fma, fabs, copysign, fdim, fmin, fmax;
  ExactLoop ceil, floor, trunc, round, rint, modf_fraction;
  ExactLoop fmod, remainder, remquo_quotient, remquo_seven_bits, nextafter_f32, nextafter_f64;
  ExactLoop logb, ilogb, frexp_fraction, frexp_exponent, ldexp;
  ExactLoop is_nan, is_infinite, is_finite, sign_bit;
  ExactLoop equal, not_equal, less, less_equal, greater, greater_equal;
};

const ExactLoops& exact_loops();

}  // namespace ulpgate::ref
