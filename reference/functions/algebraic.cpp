// Quotients, roots and norms: functions whose value is sometimes exact.
#include "reference/functions/ball.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

int reciprocal_of(mpfr_ptr out, mpfr_srcptr x) { return mpfr_ui_div(out, 1, x, MPFR_RNDZ); }

// IEEE 754 keeps the sign of -0, and MPFR does not.
int rsqrt_of(mpfr_ptr out, mpfr_srcptr x) {
  return mpfr_zero_p(x) ? reciprocal_of(out, x) : mpfr_rec_sqrt(out, x, MPFR_RNDZ);
}

int rcbrt_of(mpfr_ptr out, mpfr_srcptr x) {
  // Only a power of eight has an exact result; zeros, infinities and NaN go the same way.
  if (!mpfr_regular_p(x) || (mpfr_min_prec(x) == 1 && (mpfr_get_exp(x) - 1) % 3 == 0)) {
    mpfr_cbrt(out, x, MPFR_RNDZ);
    return reciprocal_of(out, out);
  }
  return refine(out, [&](int precision) { return 1 / Ball::of(mpfr_cbrt, x, precision); });
}

// The sum of squares is exact, so its root is rounded once. An infinity outranks a NaN.
int root_of_squares(mpfr_ptr out, const MpArguments& in, MpfrUnary root) {
  mpfr_exp_t least = mpfr_get_emax();
  mpfr_exp_t greatest = mpfr_get_emin();
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (mpfr_inf_p(in[i])) {
      mpfr_set_inf(out, 1);
      return root(out, out, MPFR_RNDZ);
    }
    if (!mpfr_regular_p(in[i])) continue;
    least = std::min(least, mpfr_get_exp(in[i]));
    greatest = std::max(greatest, mpfr_get_exp(in[i]));
  }
  Mp sum(2 * std::max<mpfr_exp_t>(greatest - least, 0) + 132);
  Mp square(128);
  mpfr_set_zero(sum, 1);
  for (std::size_t i = 0; i < in.size(); ++i) {
    mpfr_sqr(square, in[i], MPFR_RNDN);
    mpfr_add(sum, sum, square, MPFR_RNDN);
  }
  return root(out, sum, MPFR_RNDZ);
}

Function rooted_squares(MpfrUnary root) {
  return {.precise = [=](mpfr_ptr out,
                         const MpArguments& in) { return root_of_squares(out, in, root); },
          .smooth = everywhere};
}

Function scaled_by(const Ball& factor, const Format& format) {
  Mp rounded(format.precision);
  mpfr_set(rounded, factor.midpoint(), MPFR_RNDN);
  return {.precise =
              [constant = mpfr_get_d(rounded, MPFR_RNDN)](mpfr_ptr out, const MpArguments& in) {
                return mpfr_mul_d(out, in[0], constant, MPFR_RNDZ);
              },
          .smooth = everywhere};
}

}  // namespace

Function divide() { return analytic(mpfr_div); }
Function reciprocal() { return analytic(reciprocal_of); }
Function sqrt() { return analytic(mpfr_sqrt); }
Function rsqrt() { return analytic(rsqrt_of); }
Function cbrt() { return analytic(mpfr_cbrt); }
Function rcbrt() { return analytic(rcbrt_of); }
Function norm() { return rooted_squares(mpfr_sqrt); }
Function rnorm() { return rooted_squares(mpfr_rec_sqrt); }
Function degrees(const Format& format) { return scaled_by(180 / Ball::pi(128), format); }
Function radians(const Format& format) { return scaled_by(Ball::pi(128) / 180, format); }

}  // namespace ulpgate::ref
