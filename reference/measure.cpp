#include "reference/measure.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace ulpgate {
namespace {

Uint128 shift_keeping_sticky(Uint128 value, int count) {
  if (count >= 128) return value != 0 ? 1 : 0;
  const Uint128 shifted = value >> count;
  return shifted | (shifted << count != value ? 1 : 0);
}

// The value `fraction` * 2^exponent.
struct Distance {
  double fraction;
  int exponent;

  double in_units_of(int unit) const {
    return std::min(std::ldexp(fraction, exponent - unit), std::numeric_limits<double>::max());
  }
};

Distance distance(const Real& a, const Real& b) {
  const int top = std::max(a.is_zero() ? b.exponent : a.exponent,  //
                           b.is_zero() ? a.exponent : b.exponent);
  const auto aligned = [top](const Real& value) {
    return value.is_zero() ? 0 : shift_keeping_sticky(value.significand, top - value.exponent + 1);
  };
  const Uint128 x = aligned(a);
  const Uint128 y = aligned(b);
  const Uint128 gap = a.negative != b.negative ? x + y : std::max(x, y) - std::min(x, y);
  const int cut = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(gap >> 64)));
  const auto leading = static_cast<std::uint64_t>(shift_keeping_sticky(gap, cut));
  const int excess = std::max(static_cast<int>(std::bit_width(leading)) - 53, 0);
  const std::uint64_t kept = leading >> excess;
  return {static_cast<double>(kept + (kept << excess != leading ? 1 : 0)),
          top - 127 + cut + excess};
}

Measurement measure_integer(const Format& format, Bits got, Bits want) {
  const Bits x = sort_key(format, got);
  const Bits y = sort_key(format, want);
  const Bits steps = std::max(x, y) - std::min(x, y);
  const auto error = static_cast<double>(steps);
  return {.want = want, .steps = steps, .ulp = error, .absolute = error, .relative = kInfinity};
}

// Neither is NaN, and the exact value is finite.
Measurement measure_finite(const Format& format, Bits got, Bits want, const Real& exact,
                           int norm_unit) {
  const bool overflowed = !format.is_finite(got);
  if (got == want && (overflowed || exact.exponent > format.exponent_limit())) return {want};
  if (exact.exponent > format.exponent_limit() + 1) return {want, Special::infinity};
  const std::uint64_t steps = steps_between(format, got, want);
  if (steps == 0 && got != want) return {want, Special::zero_sign};

  Real value = decode(format, got);
  if (overflowed) {
    value = {Uint128{1} << 127, format.exponent_limit() + 1, Real::Kind::finite, value.negative};
  }
  const Distance error = distance(value, exact);
  const int unit = ulp_exponent(format, exact);
  const double fraction = static_cast<double>(static_cast<Bits>(exact.significand >> 75)) * 0x1p-53;
  return {.want = want,
          .steps = steps,
          .ulp = error.in_units_of(unit),
          // An error that underflows is still more than none.
          .absolute = std::max(error.in_units_of(0), std::numeric_limits<double>::denorm_min()),
          .relative = exact.is_zero() ? kInfinity : error.in_units_of(exact.exponent) / fraction,
          .one_overflowed = overflowed == format.is_finite(want),
          .normwise = error.in_units_of(std::max(unit, norm_unit))};
}

// A zero stands for whichever value that flushes to it is nearest to the exact one.
Measurement measure_flushing(const ResultRules& rules, Bits got, Bits want, const Real& exact,
                             int norm_unit) {
  const Format& format = *rules.format;
  const Bits sign = want & format.sign_bit();
  if (rules.flushed_sign_is_open && exact.significand != 0 && format.magnitude(got) == 0)
    got = sign;
  const bool want_flushes = format.magnitude(want) < format.least_normal();
  // IEEE 754 lets a value be tested before it is rounded up to the least normal number.
  const bool tiny = exact.exponent < format.least_exponent() + format.precision;
  if (got == sign && (want_flushes || tiny)) return {got};
  const bool must = rules.subnormals == Subnormals::flushed;
  const Bits shown = must && want_flushes ? sign : want;
  if (format.magnitude(got) == 0 && got != sign && want_flushes) return {shown, Special::zero_sign};
  if (must && format.magnitude(got) != 0 && format.magnitude(got) < format.least_normal()) {
    return {shown, Special::subnormal};
  }
  Measurement measurement = measure_finite(
      format, got == sign ? sign | (format.least_normal() - 1) : got, want, exact, norm_unit);
  measurement.want = shown;
  return measurement;
}

}  // namespace

std::string_view name_of(Special special) {
  constexpr std::array<std::string_view, 6> kNames{
      "", "NaN", "infinity", "sign of zero", "unflushed subnormal", "bits"};
  return kNames[static_cast<std::size_t>(special)];
}

int ulp_exponent(const Format& format, const Real& exact) {
  const int least = format.least_exponent();
  return exact.significand == 0 ? least : std::max(exact.exponent - format.precision, least);
}

Measurement measure(const ResultRules& rules, Bits got, const Real& exact, int norm_unit) {
  const Format& format = *rules.format;
  const Bits want = encode(format, exact, rules.rounding);
  if (got > format.mask()) return {want, Special::bits};
  if (!format.is_floating()) return measure_integer(format, got, want);
  if (exact.kind == Real::Kind::nan) {
    // A format with no NaN stores its largest magnitude instead.
    const bool right = format.is_nan(got) || format.magnitude(got) == format.quiet_nan();
    return {format.quiet_nan(), right ? Special::none : Special::nan};
  }
  if (format.is_nan(got)) return {want, Special::nan};
  if (exact.kind == Real::Kind::infinite) {
    return {want, got == want ? Special::none : Special::infinity};
  }
  return rules.subnormals == Subnormals::kept
             ? measure_finite(format, got, want, exact, norm_unit)
             : measure_flushing(rules, got, want, exact, norm_unit);
}

bool conforms(const Measurement& measurement, const Tolerance& tolerance) {
  if (measurement.special != Special::none) return false;
  if (measurement.steps == 0) return true;
  // No bound on the error is still no licence to overflow.
  if (measurement.one_overflowed && tolerance.steps == kInfinity) return measurement.steps == 1;
  return static_cast<double>(measurement.steps) <= tolerance.steps ||
         measurement.ulp <= tolerance.ulp || measurement.absolute <= tolerance.absolute ||
         (tolerance.normwise > 0 && measurement.normwise <= tolerance.normwise) ||
         (tolerance.relative > 0 && measurement.relative <= tolerance.relative);
}

double recorded_ulp(double ulp) {
  return ulp < 0x1p52 ? std::floor(ulp / kUlpResolution + 0.5) * kUlpResolution : ulp;
}

}  // namespace ulpgate
