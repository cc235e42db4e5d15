// Arguments drawn in the relations that make a function hard.
#pragma once

#include "reference/random.h"
#include "reference/real.h"

namespace ulpgate::draws {

// Of either sign, from 2^exponent to 2^(exponent + 1).
double of_size(Random& random, int exponent);
double of_size(Random& random, int least, int greatest);
// At most three steps from x.
double steps_from(Random& random, const Format& format, double x);

// Close to -1, 0, 1/2, 1 or 2, at any distance.
Point near_unit(Random& random, const Format& format);
// Close to a multiple of pi/2, or anywhere below 2^34, where implementations change method.
Point angle(Random& random, const Format& format);
// The same within 100 pi, where the approximate instructions have a bound.
Point modest_angle(Random& random, const Format& format);
// Close to a multiple of 1/2, at every size that has a fraction.
Point near_half(Random& random, const Format& format);
// Close to a pole of gamma, or to 1 or 2.
Point near_pole(Random& random, const Format& format);
// A Bessel function's order, often the least or the greatest, and an argument of about that size.
Point order_and_argument(Random& random, const Format& format);

// Every argument of about one size, which may be at either end of the range.
Point close_magnitudes(Random& random, const Format& format);
// Two numbers that are equal, opposite or a few steps from that.
Point nearly_equal(Random& random, const Format& format);
// A dividend close to a multiple of half the divisor.
Point near_multiple(Random& random, const Format& format);
// A base near 1 with a huge exponent, a negative one with a whole exponent, or a power near either
// end of the range.
Point power(Random& random, const Format& format);
Point whole_power(Random& random, const Format& format);
// Operands whose product, quotient or scaled value is near either end of the range.
Point extreme_product(Random& random, const Format& format);
Point extreme_quotient(Random& random, const Format& format);
Point extreme_scaling(Random& random, const Format& format);
// An addend that cancels the product, or that sits at its last place.
Point cancelling_addend(Random& random, const Format& format);

}  // namespace ulpgate::draws
