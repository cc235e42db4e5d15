#include "suites/landmarks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "reference/functions/functions.h"

namespace ulpgate::landmarks {
namespace {

void add_both_signs(std::vector<Point>& points, double value) {
  points.push_back({value});
  points.push_back({-value});
}

// The first 128 bits of the fraction of `value`.
Uint128 fraction_bits(mpfr_srcptr value) {
  Mp fraction(127);
  mpfr_frac(fraction, value, MPFR_RNDZ);
  const Real real = to_real(fraction, false);
  return real.significand >> -real.exponent;
}

// `multiplier` times a fraction is within distance / 2^128 of an integer.
struct NearMiss {
  Uint128 distance;
  Uint128 multiplier;
};

// The best multiplier below `limit` is a denominator of the fraction's continued fraction.
NearMiss nearest_miss(Uint128 fraction, Uint128 limit) {
  NearMiss previous{~Uint128{0}, 0};
  NearMiss best{fraction, 1};
  while (best.distance != 0) {
    const Uint128 quotient = previous.distance / best.distance;
    if (quotient >= limit || previous.multiplier + quotient * best.multiplier >= limit) break;
    const NearMiss next{previous.distance % best.distance,
                        previous.multiplier + quotient * best.multiplier};
    previous = best;
    best = next;
  }
  return best;
}

double value_at(const Function& function, double x) {
  static constexpr std::array kFormats{&kF64};
  Mp value(53);
  function.precise(value, MpArguments(kFormats, {std::bit_cast<Bits>(x)}));
  return mpfr_get_d(value, MPFR_RNDN);
}

// By the secant method, from a guess that is well within the spacing of the zeros.
double zero_near(const Function& function, double x, double first_step) {
  double previous = x + first_step;
  double at_previous = value_at(function, previous);
  for (int i = 0; i < 20; ++i) {
    const double at_x = value_at(function, x);
    if (at_x == at_previous) break;
    const double next = x - at_x * (x - previous) / (at_x - at_previous);
    previous = x;
    at_previous = at_x;
    x = next;
  }
  return x;
}

}  // namespace

std::vector<double> hardest_reductions(const Format& format) {
  constexpr std::size_t kKept = 96;
  Mp scaled(format.exponent_limit() + 192);  // 2^unit / (pi/2)
  mpfr_const_pi(scaled, MPFR_RNDN);
  mpfr_ui_div(scaled, 2, scaled, MPFR_RNDN);
  mpfr_mul_2si(scaled, scaled, -format.precision, MPFR_RNDN);
  std::vector<std::pair<Uint128, double>> misses;
  for (int unit = 1 - format.precision; unit <= format.exponent_limit() - format.precision;
       ++unit) {
    mpfr_mul_2si(scaled, scaled, 1, MPFR_RNDN);
    const NearMiss miss = nearest_miss(fraction_bits(scaled), Uint128{1} << format.precision);
    const double value = std::ldexp(static_cast<double>(miss.multiplier), unit);
    if (value > 1) misses.emplace_back(miss.distance, value);
  }
  std::ranges::sort(misses);
  std::vector<double> values;
  for (const auto& [distance, value] : misses) {
    if (values.size() < kKept && std::ranges::count(values, value) == 0) values.push_back(value);
  }
  return values;
}

std::vector<Point> radians(const Format& format) {
  std::vector<Point> points;
  for (int k = 1; k <= 32; ++k) add_both_signs(points, k * std::numbers::pi / 4);
  for (int power = 4; power <= 34; ++power) points.push_back({std::ldexp(std::numbers::pi, power)});
  for (const double value : hardest_reductions(format)) add_both_signs(points, value);
  return points;
}

std::vector<Point> quarters(const Format& format) {
  std::vector<Point> points;
  for (int k = 1; k <= 20; ++k) add_both_signs(points, k / 4.0);
  for (const int power : {format.precision - 3, format.precision - 2, format.precision - 1,
                          format.precision, 31, 32, 63}) {
    for (const double offset : {-1.5, -0.5, 0.0, 0.5, 1.0, 1.5}) {
      add_both_signs(points, std::ldexp(1.0, power) + offset);
    }
  }
  return points;
}

std::vector<Point> integers(const Format& format) {
  std::vector<Point> points;
  for (int k = 1; k <= 64; ++k) add_both_signs(points, k);
  for (int k = format.least_exponent() - 2; k <= format.least_exponent() + format.precision; ++k) {
    points.push_back({static_cast<double>(k)});
  }
  return points;
}

std::vector<Point> small_integers(const Format& format) {
  std::vector<Point> points;
  const bool is_signed = format.kind == Format::Kind::signed_integer;
  for (int k = is_signed ? -749 : 0; k < 750; k += 7) points.push_back({1.0 * k});
  return points;
}

std::vector<Point> integer_pairs(const Format& /*format*/) {
  return {{3, 4}, {-12, 5}, {20, -21}, {0x1p53, 0x1p53}, {0x3p60, 0x4p60}};
}

std::vector<Point> powers_of_ten(const Format& /*format*/) {
  std::vector<Point> points;
  double power = 1;
  for (int k = 1; k <= 22; ++k) {
    power *= 10;
    points.push_back({power});
    points.push_back({1 / power});
  }
  return points;
}

std::vector<Point> squares_and_cubes(const Format& /*format*/) {
  std::vector<Point> points;
  for (int k = 2; k <= 40; ++k) {
    points.push_back({1.0 * k * k});
    add_both_signs(points, 1.0 * k * k * k);
  }
  return points;
}

std::vector<Point> approaches(const Format& format) {
  std::vector<Point> points;
  for (int power = 2; power < format.precision; power += 2) {
    for (const double limit : {0.5, 1.0, 2.0, -1.0}) {
      points.push_back({limit - std::ldexp(1.0, -power)});
      points.push_back({limit + std::ldexp(1.0, -power)});
    }
  }
  return points;
}

std::vector<Point> gamma(const Format& format) {
  std::vector<Point> points{{1.4616321449683623}};
  for (int k = 1; k <= (format.precision > 24 ? 185 : 45); ++k) add_both_signs(points, k);
  // The residue at -k is 1 / k!, so lgamma has a zero about that far away on each side.
  const Function lgamma = ref::lgamma(kF64);
  double residue = 0.5;
  points.push_back({zero_near(lgamma, -2.45, 0.001)});
  for (int k = 3; k <= 14; ++k) {
    residue /= k;
    for (const double side : {-1, 1}) {
      points.push_back({zero_near(lgamma, side * residue - k, residue / 16)});
    }
  }
  return points;
}

std::vector<Point> bessel_zeros(const Format& /*format*/) {
  std::vector<Point> points;
  // The k-th zero is near (k + phase) pi.
  for (const auto& [function, phase] : {std::pair{ref::j0(), -0.25}, std::pair{ref::j1(), 0.25},
                                        std::pair{ref::y0(), -0.75}, std::pair{ref::y1(), -0.25}}) {
    for (int k = 1; k <= 6; ++k) {
      add_both_signs(points, zero_near(function, (k + phase) * std::numbers::pi, 0.01));
    }
  }
  return points;
}

std::vector<Point> exact_powers(const Format& format) {
  std::vector<Point> points;
  for (const double base : {-10.0, -3.0, -2.0, -1.0, 0.5, 2.0, 3.0, 9.0, 10.0}) {
    for (const double exponent : {-3.0, -2.0, -1.0, 0.0, 0.5, 1.0, 2.0, 3.0, 7.0}) {
      points.push_back({base, exponent});
    }
  }
  // The ends of the range, and the greatest odd exponent.
  const int least = format.least_exponent();
  for (const int exponent :
       {least - 1, least, least + format.precision - 2, format.exponent_limit()}) {
    points.push_back({2, 1.0 * exponent});
    points.push_back({-2, 1.0 * exponent});
  }
  points.push_back({-1, std::ldexp(1.0, format.precision) - 1});
  return points;
}

std::vector<Point> right_triangles(const Format& format) {
  std::vector<Point> points;
  const int least = format.least_exponent();
  const int limit = format.exponent_limit();
  for (const int power : {least, least / 2, 0, limit / 2, limit - 4}) {
    const double unit = std::ldexp(1.0, power);
    points.push_back({3 * unit, 4 * unit});
    points.push_back({-12 * unit, 5 * unit});
    points.push_back({11 * unit, -11 * unit});
  }
  return points;
}

}  // namespace ulpgate::landmarks
