#include "reference/estimate.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/screen/screen.h"

namespace ulpgate {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();
constexpr double kGreatestError = 0x1p-10;
// MPFR's value is cut after kGuardBits, and a distance from it is rounded up to a double.
constexpr double kCutUlp = 0x1p-36;
constexpr double kRounding = 0x1p-50;

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52);
}

// For a value of ordinary size.
double scaled(double value, int exponent) {
  return std::abs(exponent) < 900 ? value * power_of_two(exponent)
                                  : std::min(std::ldexp(value, exponent), kLargest);
}

UnitRange unit_of(const Format& format, const Estimate& exact) {
  const int least = format.least_exponent();
  const double size = std::abs(exact.high);
  if (!(size >= 1)) return {least, least};
  const double low = exact.high < 0 ? -exact.low : exact.low;
  const double radius = 2 * exact.error;
  const auto unit = [&](int exponent) {
    return std::max(std::min(exponent, format.exponent_limit() + 2) - format.precision, least);
  };
  return {unit(exact.exponent + ((size - 1) + low < radius ? 0 : 1)),
          unit(exact.exponent + ((2 - size) - low <= radius ? 2 : 1))};
}

// The usual case, in doubles: a finite result, and an exact value that is in range and no tie.
bool measure_ordinary(const ResultRules& rules, Bits got, const Estimate& exact,
                      UnitRange norm_unit, Measurement& least, Measurement& most) {
  const Format& format = *rules.format;
  if (!format.is_finite(got) || std::isnan(exact.high)) return false;
  const int fraction_bits = format.precision - 1;
  const int lowest = format.least_exponent();
  const UnitRange unit = unit_of(format, exact);
  const bool negative = std::signbit(exact.high);
  if (exact.exponent >= format.exponent_limit()) return false;

  // The exact magnitude in its lesser ulp. Anything far below one of them counts alike.
  const double scale = power_of_two(std::max(exact.exponent - unit.least, -kGuardBits - 8));
  const double y = std::abs(exact.high) * scale;
  const double y_low = (negative ? -exact.low : exact.low) * scale;
  const double radius = y * exact.error + kCutUlp;
  const auto whole = static_cast<std::int64_t>(y);
  const double fraction = (y - static_cast<double>(whole)) + y_low;
  if (std::abs(std::abs(fraction) - 0.5) <= radius || radius > 0.125) return false;
  const Bits magnitude = (static_cast<Bits>(unit.least - lowest) << fraction_bits) +
                         static_cast<Bits>(whole + (fraction > 0.5) - (fraction < -0.5));
  const Bits want = magnitude | (negative ? format.sign_bit() : 0);
  const std::uint64_t steps = steps_between(format, got, want);
  const bool may_flush = rules.subnormals != Subnormals::kept &&
                         std::min(magnitude, format.magnitude(got)) <= format.least_normal();
  if (magnitude > format.largest_finite() || (steps == 0 && got != want) || may_flush) return false;

  // The distance, in the result's ulp if that is the greater.
  const Bits binade = std::max<Bits>(format.magnitude(got) >> fraction_bits, 1) - 1;
  const auto digits = static_cast<double>(
      static_cast<std::int64_t>(format.magnitude(got) - (binade << fraction_bits)));
  const int got_unit = lowest + static_cast<int>(binade);
  const int top = std::max(got_unit, unit.least);
  const double g = (((got ^ want) & format.sign_bit()) != 0 ? -digits : digits) *
                   power_of_two(std::max(got_unit - top, -200));
  const double shrink = power_of_two(std::max(unit.least - top, -200));
  const double distance = std::abs((g - y * shrink) - y_low * shrink);
  const double doubt = distance * kRounding + radius * shrink;

  const auto at = [&](double error, int own_unit, int whole_unit) {
    return Measurement{.want = want,
                       .steps = steps,
                       .ulp = scaled(error, top - own_unit),
                       .absolute = kInfinity,
                       .relative = kInfinity,
                       .normwise = scaled(error, top - std::max(own_unit, whole_unit))};
  };
  most = at(distance + doubt, unit.least, norm_unit.least);
  if (steps == 0) {
    least = most;
    return true;
  }
  const double nearest = std::max(distance - doubt, 0.0);
  least = at(nearest, unit.most, norm_unit.most);
  most.absolute = std::max(scaled(distance + doubt, top), 0x1p-1074);
  least.absolute = scaled(nearest, top);
  if (y >= 1) most.relative = most.ulp / y * (1 + 0x1p-8);
  least.relative = least.ulp / (y + 1) * (1 - 0x1p-8);
  return true;
}

Real end_of(const Format& format, const Estimate& exact, double side) {
  if (std::isnan(exact.high)) return {.kind = Real::Kind::nan};
  const double radius = exact.error * std::abs(exact.high);
  const DoubleDouble sum =
      radius == 0 ? DoubleDouble{exact.high, exact.low}
                  : exact_sum(exact.high, exact.low + side * (radius + 0x1p-102) * (1 + kRounding));
  return or_stand_in(sum_of(sum.high, sum.low, exact.exponent), format);
}

// Within a binade the errors are monotonic in the exact value, so the ends decide.
bool measure_ends(const ResultRules& rules, Bits got, const Estimate& exact, UnitRange norm_unit,
                  Measurement& least, Measurement& most) {
  const Real one = end_of(*rules.format, exact, -1);
  const Real other = end_of(*rules.format, exact, 1);
  least = measure(rules, got, one, norm_unit.least);
  most = one == other ? least : measure(rules, got, other, norm_unit.least);
  if (least.want != most.want || least.special != most.special || least.steps != most.steps) {
    return false;
  }
  if (least.ulp == 0 && most.ulp == 0) return true;
  if (ulp_exponent(*rules.format, one) != ulp_exponent(*rules.format, other)) return false;
  if (least.ulp > most.ulp || least.normwise > most.normwise) std::swap(least, most);
  if (norm_unit.least != norm_unit.most) least.normwise /= 2;
  for (double Measurement::*error : {&Measurement::ulp, &Measurement::normwise}) {
    most.*error = std::min(most.*error * (1 + kRounding) + kCutUlp, kLargest);
    least.*error = least.*error * (1 - kRounding) - kCutUlp;
  }
  for (double Measurement::*error : {&Measurement::absolute, &Measurement::relative}) {
    most.*error *= 1 + 4 * kCutUlp;
    least.*error *= 1 - 4 * kCutUlp;
  }
  return true;
}

}  // namespace

UnitRange norm_unit_of(const Format& format, std::span<const Estimate> parts) {
  UnitRange greatest;
  for (const Estimate& part : parts) {
    const UnitRange unit = unit_of(format, part);
    greatest = {std::max(greatest.least, unit.least), std::max(greatest.most, unit.most)};
  }
  return greatest;
}

bool measure(const ResultRules& rules, Bits got, const Estimate& exact, UnitRange norm_unit,
             Measurement& least, Measurement& most) {
  return exact.error < kGreatestError &&
         (measure_ordinary(rules, got, exact, norm_unit, least, most) ||
          measure_ends(rules, got, exact, norm_unit, least, most));
}

}  // namespace ulpgate
