// The inputs at which functions have their poles, zeros and exact values.
#pragma once

#include <vector>

#include "reference/real.h"

namespace ulpgate::landmarks {

// The format's positive values that lie closest to a multiple of pi/2, closest first.
std::vector<double> hardest_reductions(const Format& format);

// Multiples of pi/4, and the hardest reductions.
std::vector<Point> radians(const Format& format);
// Multiples of 1/4, also where they are about to run out.
std::vector<Point> quarters(const Format& format);
std::vector<Point> integers(const Format& format);
// With their neighbours, these are all the integers at which exp and gamma are in range.
std::vector<Point> small_integers(const Format& format);
std::vector<Point> integer_pairs(const Format& format);
std::vector<Point> powers_of_ten(const Format& format);
std::vector<Point> squares_and_cubes(const Format& format);
// Ever closer to 1/2, to 1 and to 2, and to their negatives.
std::vector<Point> approaches(const Format& format);
// The integers, the zeros of lgamma, and the least value of gamma.
std::vector<Point> gamma(const Format& format);
// The first zeros of J0, J1, Y0 and Y1.
std::vector<Point> bessel_zeros(const Format& format);
std::vector<Point> exact_powers(const Format& format);
std::vector<Point> right_triangles(const Format& format);

}  // namespace ulpgate::landmarks
