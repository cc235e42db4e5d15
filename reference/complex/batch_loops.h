// The vector loops that Batch's functions are built from, besides its arithmetic.
#pragma once

#include <span>

#include "reference/complex/batch.h"

namespace ulpgate::ref {

// A whole number next to x, and never -0. Nothing is known of it from 2^50 on.
Batch nearest_integer(const Batch& x);
Batch power_of_two(const Batch& integer);
Batch exponent_of(const Batch& x);
// x + iy, turned about the origin by a whole number of right angles.
std::array<Batch, 2> turned(const Batch& right_angles, const Batch& x, const Batch& y);
// x / pi, less an even number, for a double x.
Batch reduced_half_turns(const Batch& x);

// A power series with a value near 1 and a slope below it, whose terms from `wide` on are below
// 2^-50 and whose tail is below 2^-103.
struct Series {
  std::array<DoubleDouble, 22> coefficients;
  std::size_t terms = 0;
  std::size_t wide = 0;
};
Batch sum(const Series& series, const Batch& x);

DoubleDouble nearest_pair(mpfr_srcptr value);
Batch constant(mpfr_srcptr value);

}  // namespace ulpgate::ref
