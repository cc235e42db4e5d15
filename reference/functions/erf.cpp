// The error functions, the normal distribution and their inverses.
#include <numbers>

#include "reference/functions/ball.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

// From here on the continued fraction is shorter than the series.
constexpr double kFractionStart = 3.25;
// The series' cancellation in erfc, just below that.
constexpr int kCancelledBits = 17;

Ball two_over_root_pi(int precision) { return 2 / sqrt(Ball::pi(precision)); }

// exp(x^2) erf(x), by a series whose terms share their sign (DLMF 7.6.2).
Ball scaled_erf(const Ball& x) {
  const Ball ratio = x * x * 2;
  const double halving_from = 2 * ratio.estimate();
  Ball term = x;
  Ball sum = x;
  for (long odd = 3; odd < halving_from || !term.negligible_in(sum); odd += 2) {
    (term *= ratio) /= odd;
    sum += term;
  }
  return sum.give_or_take(term, 2) * two_over_root_pi(x.precision());
}

// How many levels of the fraction below shrink the error of its tail to 2^-precision.
long fraction_levels(double z, int precision) {
  double error = std::ldexp(1.0, precision);
  long level = 0;
  while (error > 1) {
    const auto numerator = static_cast<double>(++level);
    const double tail = (z + std::sqrt(z * z + 4 * numerator)) / 2;
    error *= numerator / (tail * tail);
  }
  return level;
}

// exp(x^2) erfc(x) for positive x, by Laplace's fraction 1/(z + 1/(z + 2/(z + ...))), z = x sqrt 2.
Ball erfcx_by_fraction(const Ball& x) {
  const Ball root_two = sqrt(Ball(2.0, x.precision()));
  const Ball z = x * root_two;
  const long levels = fraction_levels(z.estimate(), x.precision());
  // The tail is within 1 / z of the value that it would have if its numerators stopped growing.
  Ball tail = ((z + sqrt(z * z + 4 * (levels + 1))) / 2).give_or_take(1 / z);
  for (long level = levels; level > 0; --level) tail = z + level / tail;
  return two_over_root_pi(x.precision()) / (tail * root_two);
}

Ball erfcx_of(const Ball& x) {
  if (x.estimate() >= kFractionStart) return erfcx_by_fraction(x);
  if (x.estimate() <= -kFractionStart) return exp(x * x) * 2 - erfcx_by_fraction(-x);
  const Ball wide = x.with_precision(x.precision() + (x.estimate() > 1 ? kCancelledBits : 0));
  return exp(wide * wide) - scaled_erf(wide);
}

Ball erfc_of(const Ball& x) {
  if (x.estimate() >= kFractionStart) return erfcx_by_fraction(x) / exp(x * x);
  if (x.estimate() <= -kFractionStart) return 2 - erfc_of(-x);
  const Ball wide = x.with_precision(x.precision() + (x.estimate() > 1 ? kCancelledBits : 0));
  return 1 - scaled_erf(wide) / exp(wide * wide);
}

Ball erf_of(const Ball& x) {
  if (std::abs(x.estimate()) < kFractionStart) return scaled_erf(x) / exp(x * x);
  return x.is_negative() ? erfc_of(-x) - 1 : 1 - erfc_of(x);
}

// Past this, erfc is below 2^-130.
bool is_saturated(mpfr_srcptr x, double scale = 1) {
  return std::abs(mpfr_get_d(x, MPFR_RNDN)) > 9.5 * scale;
}

int precise_erf(mpfr_ptr out, mpfr_srcptr x) {
  if (!mpfr_regular_p(x)) return mpfr_erf(out, x, MPFR_RNDZ);
  if (is_saturated(x)) return set_beside(out, sign_of(x), -sign_of(x));
  return refine(out, [&](int precision) { return erf_of(Ball(x, precision)); });
}

int precise_erfc(mpfr_ptr out, mpfr_srcptr x) {
  if (!mpfr_regular_p(x)) return mpfr_erfc(out, x, MPFR_RNDZ);
  if (magnitude_below(x, -132)) return set_beside(out, 1, -sign_of(x));
  if (sign_of(x) < 0 && is_saturated(x)) return set_beside(out, 2, -1);
  if (!magnitude_below(x, 10)) return set_vanishing(out, 1);
  return refine(out, [&](int precision) { return erfc_of(Ball(x, precision)); });
}

int precise_erfcx(mpfr_ptr out, mpfr_srcptr x) {
  if (mpfr_inf_p(x)) return set_exactly(out, sign_of(x) > 0 ? 0 : INFINITY);
  if (!mpfr_regular_p(x)) return mpfr_erfc(out, x, MPFR_RNDZ);
  if (magnitude_below(x, -132)) return set_beside(out, 1, -sign_of(x));
  if (sign_of(x) < 0 && !magnitude_below(x, 10)) return set_huge(out, 1);
  return refine(out, [&](int precision) { return erfcx_of(Ball(x, precision)); });
}

int precise_normcdf(mpfr_ptr out, mpfr_srcptr x) {
  if (mpfr_nan_p(x)) return set_exactly(out, NAN);
  if (mpfr_inf_p(x)) return set_exactly(out, sign_of(x) > 0 ? 1 : 0);
  if (mpfr_zero_p(x)) return set_exactly(out, 0.5);
  if (magnitude_below(x, -132)) return set_beside(out, 0.5, sign_of(x));
  if (sign_of(x) > 0 && is_saturated(x, std::numbers::sqrt2)) return set_beside(out, 1, -1);
  if (!magnitude_below(x, 10)) return set_vanishing(out, 1);
  return refine(out, [&](int precision) {
    const int wide = precision + 8;  // The slope magnifies the argument's rounding.
    return erfc_of(-Ball(x, wide) / sqrt(Ball(2.0, wide))) / 2;
  });
}

// Only a starting point: nothing depends on the accuracy of the host's functions.
double guess_erf_inverse(double y) {
  constexpr double kSlope = 2 * std::numbers::inv_sqrtpi;
  double x = y / kSlope;
  for (int i = 0; i < 4; ++i) x += (y - std::erf(x)) * std::exp(x * x) / kSlope;
  return x;
}

// A long double has the range that erfc needs for a subnormal `y`.
double guess_erfc_inverse(long double y) {
  const long double log_y = std::log(y);
  long double x = std::sqrt(-log_y - std::log(1 - 2 * log_y) / 2);
  for (int i = 0; i < 5; ++i) {
    const long double value = std::erfc(x);
    x += (std::log(value) - log_y) * value * std::exp(x * x) / (2 * std::numbers::inv_sqrtpi);
  }
  return static_cast<double>(x);
}

// `scaled_shortfall(x)` is exp(x^2) (erf(root) - erf(x)). With d its Newton step, the root is
// x + d + x d^2 + (1 + 4 x^2) d^3 / 3 + ..., the Taylor series of the inverse.
template <class Shortfall>
Ball solve(double guess, int precision, const Shortfall& scaled_shortfall) {
  Ball x(guess, precision);
  for (int step = 0; step < 8; ++step) {
    const Ball d = scaled_shortfall(x) / two_over_root_pi(precision);
    const Ball size = abs(d) * static_cast<long>(std::min(2 + d.error(), 1e15));
    const Ball rest = size * size * size * (x * x * 4 + 1);
    Ball root = x + d + x * d * d;
    if (rest.negligible_in(root)) return root.give_or_take(rest);
    x = Ball(root.midpoint(), precision);
  }
  return x.give_or_take(x);
}

// The x with erfc(x) = `tail` = 1 - `centre`. Whichever of the two is small must be exact.
Ball erf_inverse(const Ball& centre, const Ball& tail) {
  const int precision = centre.precision();
  if (std::abs(centre.estimate()) <= 0.5) {
    return solve(guess_erf_inverse(centre.estimate()), precision,
                 [&](const Ball& x) { return centre * exp(x * x) - scaled_erf(x); });
  }
  if (centre.is_negative()) return -erf_inverse(-centre, 2 - tail);
  return solve(guess_erfc_inverse(mpfr_get_ld(tail.midpoint(), MPFR_RNDN)), precision,
               [&](const Ball& x) { return erfcx_of(x) - tail * exp(x * x); });
}

int precise_erfinv(mpfr_ptr out, mpfr_srcptr y) {
  // Its zeros, poles and domain are atanh's.
  if (!mpfr_regular_p(y) || !magnitude_below(y, 0)) return mpfr_atanh(out, y, MPFR_RNDZ);
  return refine(out, [&](int precision) {
    const Ball centre(y, std::max(precision, 64));
    return erf_inverse(centre, 1 - centre);
  });
}

Ball erfc_inverse(const Ball& tail) { return erf_inverse(1 - tail, tail); }

int precise_erfcinv(mpfr_ptr out, mpfr_srcptr y) {
  const double value = mpfr_get_d(y, MPFR_RNDN);
  if (!(value >= 0 && value <= 2)) return set_exactly(out, NAN);
  if (value == 0 || value == 2) return set_exactly(out, value == 0 ? INFINITY : -INFINITY);
  if (value == 1) return set_exactly(out, 0);
  return refine(out, [&](int precision) { return erfc_inverse(Ball(y, std::max(precision, 64))); });
}

int precise_normcdfinv(mpfr_ptr out, mpfr_srcptr y) {
  const double value = mpfr_get_d(y, MPFR_RNDN);
  if (!(value >= 0 && value <= 1)) return set_exactly(out, NAN);
  if (value == 0 || value == 1) return set_exactly(out, value == 0 ? -INFINITY : INFINITY);
  if (value == 0.5) return set_exactly(out, 0);
  return refine(out, [&](int precision) {
    return -erfc_inverse(Ball(y, std::max(precision, 64)) * 2) * sqrt(Ball(2.0, precision));
  });
}

// No standard gives a sign to the zero that the function crosses at `root`.
Function crossing_zero(Unary definition, double root) {
  Function function = analytic(definition);
  function.latitude = [root](const Point& at) {
    return at[0] == root ? Latitude::sign_of_zero : Latitude::none;
  };
  return function;
}

}  // namespace

Function erf() { return analytic(precise_erf); }
Function erfc() { return analytic(precise_erfc); }
Function erfcx() { return analytic(precise_erfcx); }
Function normcdf() { return analytic(precise_normcdf); }
Function erfinv() { return analytic(precise_erfinv); }
Function erfcinv() { return crossing_zero(precise_erfcinv, 1); }
Function normcdfinv() { return crossing_zero(precise_normcdfinv, 0.5); }

}  // namespace ulpgate::ref
