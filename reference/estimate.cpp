#include "reference/estimate.h"

#include <algorithm>
#include <cmath>

#include "reference/screen/gap.h"

namespace ulpgate {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

// For a value of ordinary size.
double scaled(double value, int exponent) {
  return std::abs(exponent) < 900 ? value * exact_power_of_two(exponent)
                                  : std::min(std::ldexp(value, exponent), kLargest);
}

UnitRange unit_of(const Format& format, const Estimate& exact) {
  const auto unit = [&](bool upper) {
    return static_cast<int>(
        unit_at(Grid({&format}), exact.high, exact.low, exact.error, exact.exponent, upper));
  };
  return {unit(false), unit(true)};
}

bool measure_ordinary(const ResultRules& rules, Bits got, const Estimate& exact,
                      UnitRange norm_unit, Measurement& least, Measurement& most) {
  const Gap gap = gap_between(Grid(rules), got, exact.high, exact.low, exact.error, exact.exponent);
  if (gap.known == 0) return false;
  const UnitRange unit = unit_of(*rules.format, exact);
  const auto top = static_cast<int>(gap.scale);
  const auto at = [&](double error, int own_unit, int whole_unit) {
    return Measurement{.want = gap.want,
                       .steps = gap.steps,
                       .ulp = scaled(error, top - own_unit),
                       .absolute = kInfinity,
                       .relative = kInfinity,
                       .normwise = scaled(error, top - std::max(own_unit, whole_unit))};
  };
  most = at(gap.distance + gap.doubt, unit.least, norm_unit.least);
  if (gap.steps == 0) {
    least = most;
    return true;
  }
  const double nearest = std::max(gap.distance - gap.doubt, 0.0);
  least = at(nearest, unit.most, norm_unit.most);
  most.absolute = std::max(scaled(gap.distance + gap.doubt, top), 0x1p-1074);
  least.absolute = scaled(nearest, top);
  if (gap.size >= 1) most.relative = most.ulp / gap.size * (1 + 0x1p-8);
  least.relative = least.ulp / (gap.size + 1) * (1 - 0x1p-8);
  return true;
}

Real end_of(const Format& format, const Estimate& exact, double side) {
  if (std::isnan(exact.high)) return {.kind = Real::Kind::nan};
  const double radius = exact.error * std::abs(exact.high);
  const DoubleDouble sum =
      radius == 0
          ? DoubleDouble{exact.high, exact.low}
          : exact_sum(exact.high, exact.low + side * (radius + 0x1p-102) * (1 + kDistanceRounding));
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
    most.*error = std::min(most.*error * (1 + kDistanceRounding) + kCutUlp, kLargest);
    least.*error = least.*error * (1 - kDistanceRounding) - kCutUlp;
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
