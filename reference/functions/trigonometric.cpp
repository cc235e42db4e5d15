// The circular functions and their inverses.
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

bool within_a_radian(const Stretch& s) { return width(s) <= 1; }

// Nearer to zero, the values of even a 24-bit format are dense enough for polynomials.
bool is_sparse(const Stretch& s) { return least_magnitude(s) >= 16 && width(s) > kLeastWaveWidth; }

int sign_of_cosine(double x) {
  Mp angle(53);
  Mp cosine(8);
  set_exactly(angle, x);
  mpfr_cos(cosine, angle, MPFR_RNDZ);
  return sign_of(cosine);
}

bool is_between_poles(const Stretch& s) {
  return within_a_radian(s) && sign_of_cosine(lowest(s)) == sign_of_cosine(highest(s));
}

// The function is constant where all values are multiples of 2^period.
Function of_half_turns(MpfrUnary definition, Wave::Form form, const Format& format, int period) {
  const auto is_constant = [&format, period](const Stretch& s) {
    return all_multiples(s, format, period);
  };
  return {.precise = from(definition),
          .smooth = [=](const Stretch& s) { return width(s) <= 0.5 || is_constant(s); },
          .wave = Wave{
              .form = form, .angle = Wave::Angle::half_turns, .applies = [=](const Stretch& s) {
                return is_sparse(s) && !is_constant(s);
              }}};
}

}  // namespace

Function sin() {
  return {.precise = from(mpfr_sin),
          .smooth = within_a_radian,
          .wave = Wave{.form = Wave::Form::sine, .applies = is_sparse}};
}

Function cos() {
  return {.precise = from(mpfr_cos),
          .smooth = within_a_radian,
          .wave = Wave{.form = Wave::Form::cosine, .applies = is_sparse}};
}

Function tan() {
  return {.precise = from(mpfr_tan),
          .smooth = is_between_poles,
          .wave = Wave{.form = Wave::Form::tangent, .applies = is_sparse}};
}

Function sinpi(const Format& format) {
  return of_half_turns(mpfr_sinpi, Wave::Form::sine, format, 0);
}

Function cospi(const Format& format) {
  return of_half_turns(mpfr_cospi, Wave::Form::cosine, format, 1);
}

Function asin() { return analytic(mpfr_asin); }
Function acos() { return analytic(mpfr_acos); }
Function atan() { return analytic(mpfr_atan); }
Function atan2() { return analytic(mpfr_atan2); }

}  // namespace ulpgate::ref
