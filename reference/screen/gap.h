// The distance from a result to an estimate, without branches, so that a batch's vectorises.
#pragma once

#include "reference/estimate.h"

namespace ulpgate {

inline constexpr double kGreatestError = 0x1p-10;
// MPFR's value is cut after kGuardBits, and a distance from it is rounded up to a double.
inline constexpr double kCutUlp = 0x1p-36;
inline constexpr double kDistanceRounding = 0x1p-50;

// A format's constants, each as wide as a lane.
struct Grid {
  explicit Grid(const ResultRules& rules)
      : precision(rules.format->precision),
        lowest(rules.format->least_exponent()),
        limit(rules.format->exponent_limit()),
        sign_bit(rules.format->sign_bit()),
        largest(static_cast<std::int64_t>(rules.format->largest_finite())),
        flushable(rules.subnormals == Subnormals::kept ? -1 : std::int64_t{1} << (precision - 1)) {}

  std::int64_t precision, lowest, limit;
  Bits sign_bit;
  std::int64_t largest, flushable;
};

ULPGATE_INLINE std::int64_t greater_of(std::int64_t a, std::int64_t b) { return a > b ? a : b; }
ULPGATE_INLINE std::int64_t lesser_of(std::int64_t a, std::int64_t b) { return a < b ? a : b; }
ULPGATE_INLINE double exact_power_of_two(std::int64_t exponent) {
  return __builtin_bit_cast(double, static_cast<Bits>(exponent + 1023) << 52);
}

// The ulp_exponent at one end of an estimate.
ULPGATE_INLINE std::int64_t unit_at(const Grid& grid, double high, double low, double error,
                                    std::int64_t exponent, bool upper) {
  const double size = __builtin_fabs(high);
  const double more = low * __builtin_copysign(1, high);
  const std::int64_t above = (2 - size) - more <= 2 * error ? 2 : 1;
  const std::int64_t below = (size - 1) + more < 2 * error ? 0 : 1;
  const std::int64_t unit =
      lesser_of(exponent + (upper ? above : below), grid.limit + 2) - grid.precision;
  return size >= 1 ? greater_of(unit, grid.lowest) : grid.lowest;
}

struct Gap {
  // 1 in the usual case: a finite result, and an exact value that is in range, no tie, and not
  // subject to flushing. Otherwise the rest means nothing.
  std::int64_t known;
  Bits want;
  std::uint64_t steps;
  std::int64_t scale;  // The distance is times 2 to this power.
  double distance;
  double doubt;
  double size;  // Of the exact value, in its lesser ulp.
};

ULPGATE_INLINE Gap gap_between(const Grid& grid, Bits got, double high, double low, double error,
                               std::int64_t exponent) {
  const std::int64_t fraction_bits = grid.precision - 1;
  const std::int64_t unit = unit_at(grid, high, low, error, exponent, false);
  // Anything far below one ulp counts alike.
  const double to_ulp =
      exact_power_of_two(lesser_of(greater_of(exponent - unit, -kGuardBits - 8), 54));
  const double y = __builtin_fabs(high) < 2 ? __builtin_fabs(high) * to_ulp : 0;
  const double y_low = low * __builtin_copysign(to_ulp, high);
  const double radius = y * error + kCutUlp;
  const auto whole = static_cast<std::int64_t>(y);
  const double fraction = (y - static_cast<double>(whole)) + y_low;
  const std::int64_t wanted =
      (lesser_of(unit - grid.lowest, (grid.largest >> fraction_bits) - 1) << fraction_bits) +
      lesser_of(whole, std::int64_t{2} << fraction_bits) + (fraction > 0.5 ? 1 : 0) -
      (fraction < -0.5 ? 1 : 0);
  const Bits sign = __builtin_bit_cast(std::int64_t, high) < 0 ? grid.sign_bit : 0;
  const auto given = static_cast<std::int64_t>(got & (grid.sign_bit - 1));
  const bool opposed = (got & grid.sign_bit) != sign;
  const Bits steps = opposed
                         ? static_cast<Bits>(given) + static_cast<Bits>(wanted)
                         : static_cast<Bits>(greater_of(given, wanted) - lesser_of(given, wanted));

  // In the result's ulp, if that is the greater.
  const std::int64_t binade = greater_of(given >> fraction_bits, 1) - 1;
  const auto digits = static_cast<double>(given - (binade << fraction_bits));
  const std::int64_t scale = greater_of(grid.lowest + binade, unit);
  const double g = (opposed ? -digits : digits) *
                   exact_power_of_two(greater_of(grid.lowest + binade - scale, -200));
  const double shrink = exact_power_of_two(greater_of(unit - scale, -200));
  const double distance = __builtin_fabs((g - y * shrink) - y_low * shrink);

  std::int64_t known = __builtin_fabs(__builtin_fabs(fraction) - 0.5) > radius ? 1 : 0;
  known = radius < 0.125 ? known : 0;
  known = error + __builtin_fabs(high) * 0 < kGreatestError ? known : 0;
  known = exponent < grid.limit ? known : 0;
  known = greater_of(given, wanted) <= grid.largest ? known : 0;
  known = lesser_of(given, wanted) > grid.flushable ? known : 0;
  known = (steps | (opposed ? 0 : 1)) != 0 ? known : 0;
  return {known,    static_cast<Bits>(wanted) | sign,
          steps,    scale,
          distance, distance * kDistanceRounding + radius * shrink,
          y};
}

using BatchOfBits = std::array<Bits, kEstimateBatch>;

// Of each input, over its results, which are the parts of one value. The two errors are upper
// limits, and infinite unless every gap is known or is that of a certain overflow.
struct BatchErrors {
  BatchOfBits steps;
  std::array<double, kEstimateBatch> ulp;
  std::array<double, kEstimateBatch> normwise;
};
BatchErrors errors_of(std::span<const ResultRules> rules, const Estimates* exact,
                      const BatchOfBits* got);

}  // namespace ulpgate
