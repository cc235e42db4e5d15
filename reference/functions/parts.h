// Small pieces from which references are put together.
#pragma once

#include <algorithm>
#include <cmath>

#include "reference/function.h"

namespace ulpgate::ref {

using MpfrUnary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using MpfrBinary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
using Unary = int (*)(mpfr_ptr out, mpfr_srcptr x);

Evaluator from(MpfrUnary function);
Evaluator from(MpfrBinary function);
Evaluator from(Unary function);

// A function with no pole, kink or jump inside any binade.
template <class Definition>
Function analytic(Definition definition) {
  return {.precise = from(definition), .smooth = everywhere};
}

// Each of these writes `out` and returns as an Evaluator does.
int set_exactly(mpfr_ptr out, double value);
// A value just above (side > 0) or below `value`: closer than 2^-130 of it.
int set_beside(mpfr_ptr out, mpfr_srcptr value, int side);
int set_beside(mpfr_ptr out, double value, int side);
// Values whose exponent is past 2^19, or below its negative, are not computed.
int set_huge(mpfr_ptr out, int sign);
int set_vanishing(mpfr_ptr out, int sign);

// For a number that is neither zero, infinite nor NaN.
inline bool magnitude_below(mpfr_srcptr x, int power_of_two) {
  return mpfr_get_exp(x) <= power_of_two;
}
inline int sign_of(mpfr_srcptr x) { return mpfr_signbit(x) ? -1 : 1; }

// One polynomial follows a sine over a narrower stretch, and is cheaper than a wave.
inline constexpr double kLeastWaveWidth = 0x1p-6;

inline double lowest(const Stretch& s) { return std::min(s.first[s.axis], s.last[s.axis]); }
inline double highest(const Stretch& s) { return std::max(s.first[s.axis], s.last[s.axis]); }
inline double width(const Stretch& s) { return highest(s) - lowest(s); }
inline double least_magnitude(const Stretch& s) {
  return std::min(std::abs(s.first[s.axis]), std::abs(s.last[s.axis]));
}
inline bool holds_an_integer(const Stretch& s) { return std::ceil(lowest(s)) <= highest(s); }
// Whether every value that `format` has in the stretch is a multiple of 2^power_of_two.
inline bool all_multiples(const Stretch& s, const Format& format, int power_of_two) {
  return (s.of_integers && power_of_two <= 0) ||
         least_magnitude(s) >= std::ldexp(1.0, format.precision - 1 + power_of_two);
}

}  // namespace ulpgate::ref
