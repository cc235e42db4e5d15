// The gamma function and its logarithm, by Stirling's series and reflection.
#include <vector>

#include "reference/functions/ball.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

constexpr int kConstantPrecision = 640;

// B(2k) / (2k (2k - 1)) for k from 1, which is +-2 (2k - 2)! zeta(2k) / (2 pi)^2k.
const std::vector<Ball>& stirling_coefficients() {
  static const std::vector<Ball> coefficients = [] {
    const Ball turn = Ball::pi(kConstantPrecision) * 2;
    const auto zeta = [](mpfr_ptr out, mpfr_srcptr n, mpfr_rnd_t rounding) {
      return mpfr_zeta_ui(out, mpfr_get_ui(n, MPFR_RNDN), rounding);
    };
    std::vector<Ball> made;
    Ball factor = 2 / (turn * turn);
    for (long even = 2; even <= 80; even += 2) {
      const Ball argument(static_cast<double>(even), 64);
      made.push_back(factor * Ball::of(zeta, argument.midpoint(), kConstantPrecision));
      factor = factor * (-even * (even - 1)) / (turn * turn);
    }
    return made;
  }();
  return coefficients;
}

// DLMF 5.11.1. The first term left out bounds the error.
Ball stirling(const Ball& z) {
  static const Ball log_root_turn = log(Ball::pi(kConstantPrecision) * 2) / 2;
  const int precision = z.precision();
  Ball sum = (z * 2 - 1) / 2 * log(z) - z + log_root_turn.with_precision(precision);
  Ball power = 1 / z;
  const Ball ratio = power * power;
  Ball term = power;
  for (const Ball& coefficient : stirling_coefficients()) {
    term = coefficient.with_precision(precision) * power;
    if (term.negligible_in(sum)) break;
    sum += term;
    power *= ratio;
  }
  return sum.give_or_take(term);
}

// Gamma(x) = exp(logarithm) / divisor
struct Gamma {
  Ball logarithm;
  Ball divisor;
};

Gamma gamma_of_positive(const Ball& x) {
  const double series_start = 12 + x.precision() * x.precision() / 1500.0;
  const Ball one(1.0, x.precision());
  Ball z = x;
  Ball divisor = one;
  for (auto shifts = static_cast<int>(std::max(series_start - x.estimate(), 0.0)); shifts > 0;
       --shifts) {
    divisor *= z;
    z += one;
  }
  return {stirling(z), divisor};
}

// Gamma(x) sin(pi x) = pi / Gamma(1 - x), for negative x.
Gamma reflected(const Ball& x) {
  const Gamma mirror = gamma_of_positive(1 - x);
  return {-mirror.logarithm, 1 / (mirror.divisor * Ball::pi(x.precision()))};
}

// The logarithm's size costs its exponential some bits.
Ball widened(mpfr_srcptr x, int precision) { return {x, precision + 10}; }

Gamma gamma_of(mpfr_srcptr x, int precision) {
  const Ball argument = widened(x, precision);
  if (!argument.is_negative()) return gamma_of_positive(argument);
  Gamma gamma = reflected(argument);
  gamma.divisor *= Ball::of(mpfr_sinpi, x, argument.precision());
  return gamma;
}

Ball value_of(const Gamma& gamma) { return exp(gamma.logarithm) / gamma.divisor; }
Ball logarithm_of(const Gamma& gamma) { return gamma.logarithm - log(abs(gamma.divisor)); }

bool is_pole(mpfr_srcptr x) { return sign_of(x) < 0 && mpfr_integer_p(x) != 0; }

int precise_tgamma(mpfr_ptr out, mpfr_srcptr x) {
  if (!mpfr_regular_p(x) || is_pole(x)) return mpfr_gamma(out, x, MPFR_RNDZ);
  if (!magnitude_below(x, 16)) {
    if (sign_of(x) > 0) return set_huge(out, 1);
    return set_vanishing(out, std::fmod(mpfr_get_d(x, MPFR_RNDN), 2) < -1 ? 1 : -1);
  }
  // These results are exact, or next to 1 / x, which may be.
  if ((mpfr_integer_p(x) != 0 && magnitude_below(x, 6)) || magnitude_below(x, -300)) {
    return mpfr_gamma(out, x, MPFR_RNDZ);
  }
  return refine(out, [&](int precision) { return value_of(gamma_of(x, precision)); });
}

int precise_lgamma(mpfr_ptr out, mpfr_srcptr x) {
  if (!mpfr_regular_p(x) || is_pole(x) || mpfr_cmp_ui(x, 1) == 0 || mpfr_cmp_ui(x, 2) == 0) {
    int sign = 0;
    return mpfr_lgamma(out, &sign, x, MPFR_RNDZ);
  }
  return refine(out, [&](int precision) {
    const Ball argument(x, precision);
    // Here lgamma is within |x| of -log|x|.
    if (magnitude_below(x, -precision)) return (-log(abs(argument))).give_or_take(argument);
    return logarithm_of(gamma_of(x, precision));
  });
}

int tgamma_envelope(mpfr_ptr out, mpfr_srcptr x) {
  if (!magnitude_below(x, 16)) return set_vanishing(out, 1);
  return refine(out, [&](int precision) { return value_of(reflected(widened(x, precision))); });
}

int lgamma_envelope(mpfr_ptr out, mpfr_srcptr x) {
  return refine(out, [&](int precision) { return logarithm_of(reflected(widened(x, precision))); });
}

// Far to the left every value is a pole, and the function is constant.
Function with_poles(Unary definition, Wave::Form form, Unary envelope, const Format& format) {
  const auto smooth = [&format](const Stretch& s) {
    return highest(s) > 0 || !holds_an_integer(s) || all_multiples(s, format, 0);
  };
  // Even between two poles, the envelope needs far fewer polynomials than the function.
  const auto is_reflected = [&format](const Stretch& s) {
    return highest(s) <= -4 && !all_multiples(s, format, 0);
  };
  return {.precise = from(definition),
          .smooth = smooth,
          .wave = Wave{.form = form,
                       .angle = Wave::Angle::half_turns,
                       .a = from(envelope),
                       .applies = is_reflected}};
}

}  // namespace

Function tgamma(const Format& format) {
  return with_poles(precise_tgamma, Wave::Form::over_sine, tgamma_envelope, format);
}

Function lgamma(const Format& format) {
  return with_poles(precise_lgamma, Wave::Form::minus_log_sine, lgamma_envelope, format);
}

}  // namespace ulpgate::ref
