// Only exact operations are used, never the host's libm, so every host draws the same inputs.
#include "suites/draws.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/functions/functions.h"

namespace ulpgate::draws {
namespace {

double sign(Random& random) { return random.below(2) == 0 ? 1 : -1; }
double rounded(const Format& format, double x) { return to_double(format, from_double(format, x)); }

int any_exponent(Random& random, const Format& format) {
  return random.between(format.least_exponent(), format.exponent_limit() - 1);
}

// Around overflow, among the subnormals, or ordinary.
int telling_exponent(Random& random, const Format& format) {
  switch (random.below(3)) {
    case 0:
      return format.exponent_limit() + random.between(-3, 0);
    case 1:
      return format.least_exponent() + random.between(-2, format.precision + 1);
    default:
      return any_exponent(random, format);
  }
}

// To about six digits, by the series of atanh.
double rough_log2(double x) {
  const int exponent = std::ilogb(x * std::numbers::sqrt2);
  const double fraction = std::ldexp(x, -exponent);
  const double t = (fraction - 1) / (fraction + 1);
  return exponent + 2 * std::numbers::log2e * t * (1 + t * t * (1.0 / 3 + t * t / 5));
}

// An exponent that takes `base` to a telling size.
double exponent_for(Random& random, const Format& format, double base) {
  const double size = telling_exponent(random, format);
  return (size + random.uniform(0, 1)) / rough_log2(base);
}

}  // namespace

double of_size(Random& random, int exponent) {
  const double fraction = random.uniform(1, 2);
  return sign(random) * std::ldexp(fraction, exponent);
}

double of_size(Random& random, int least, int greatest) {
  return of_size(random, random.between(least, greatest));
}

double steps_from(Random& random, const Format& format, double x) {
  return to_double(format, neighbour(format, from_double(format, x), random.between(-3, 3)));
}

Point near_unit(Random& random, const Format& format) {
  constexpr std::array kCentres{-1.0, 0.0, 0.5, 1.0, 1.0, 2.0};
  const double centre = kCentres[random.below(kCentres.size())];
  return {centre + of_size(random, -format.precision, -1)};
}

Point angle(Random& random, const Format& format) {
  const double x = of_size(random, -2, 33);
  if (random.below(2) == 0) return {x};
  return {steps_from(random, format, std::ceil(x) * (std::numbers::pi / 2))};
}

Point modest_angle(Random& random, const Format& format) {
  const double quarter_turns = random.uniform(-200, 200);
  if (random.below(2) == 0) return {quarter_turns * (std::numbers::pi / 2)};
  return {steps_from(random, format, std::trunc(quarter_turns) * (std::numbers::pi / 2))};
}

Point near_half(Random& random, const Format& format) {
  return {steps_from(random, format, std::trunc(of_size(random, -1, format.precision + 1)) / 2)};
}

Point near_pole(Random& random, const Format& format) {
  const double centre = 3 - std::trunc(std::abs(of_size(random, 0, 7)));
  return {centre + of_size(random, -format.precision, -2)};
}

Point order_and_argument(Random& random, const Format& /*format*/) {
  const std::array orders{random.between(0, 3), random.between(4, 127), ref::kGreatestOrder};
  const double order = orders[random.below(orders.size())];
  return {order, (order + 1) * std::abs(of_size(random, -3, 5))};
}

Point close_magnitudes(Random& random, const Format& format) {
  const int exponent = std::min(telling_exponent(random, format), format.exponent_limit() - 1);
  const int spread = random.below(2) == 0 ? 1 : format.precision + 2;
  Point point;
  for (double& x : point) x = of_size(random, exponent - spread, exponent);
  return point;
}

Point nearly_equal(Random& random, const Format& format) {
  if (random.below(2) == 0) return close_magnitudes(random, format);
  const double x = of_size(random, any_exponent(random, format));
  return {x, steps_from(random, format, sign(random) * x)};
}

Point near_multiple(Random& random, const Format& format) {
  // A short divisor has exact multiples.
  const double digits = std::trunc(of_size(random, 0, format.precision - 1));
  const double y = std::ldexp(digits, any_exponent(random, format) - std::ilogb(digits));
  const double halves = std::trunc(of_size(random, 0, format.precision));
  return {steps_from(random, format, rounded(format, y) * (halves / 2)), y};
}

Point power(Random& random, const Format& format) {
  const bool near_one = random.below(2) == 0;
  const double size =
      near_one ? 1 + of_size(random, 1 - format.precision, -2) : of_size(random, -12, 12);
  const double base = rounded(format, std::abs(size));
  const double exponent = base == 1 ? 3 : exponent_for(random, format, base);
  return random.below(3) == 0 ? Point{-base, std::trunc(exponent)} : Point{base, exponent};
}

Point whole_power(Random& random, const Format& format) {
  const Point drawn = power(random, format);
  return {drawn[0], std::trunc(std::clamp(drawn[1], -0x1p31, 0x1p31 - 1))};
}

Point extreme_product(Random& random, const Format& format) {
  const int exponent = telling_exponent(random, format);
  const int first = exponent / 2 + random.between(-format.precision, format.precision);
  return {of_size(random, first), of_size(random, exponent - first)};
}

Point extreme_quotient(Random& random, const Format& format) {
  const Point factors = extreme_product(random, format);
  return {factors[0], 1 / factors[1]};
}

Point extreme_scaling(Random& random, const Format& format) {
  const int exponent = any_exponent(random, format);
  return {of_size(random, exponent), 1.0 * telling_exponent(random, format) - exponent};
}

Point cancelling_addend(Random& random, const Format& format) {
  const Point factors = extreme_product(random, format);
  const double product = rounded(format, factors[0]) * rounded(format, factors[1]);
  if (random.below(2) == 0) return {factors[0], factors[1], steps_from(random, format, -product)};
  return {factors[0], factors[1],
          product * of_size(random, -format.precision - 2, format.precision + 2)};
}

}  // namespace ulpgate::draws
