#include "reference/screen/sift.h"

#include <algorithm>
#include <cmath>

#include "reference/screen/gap.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/sift.cpp"
#include <hwy/foreach_target.h>
// It needs the target that foreach_target.h selects.
#include "reference/screen/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// No less than 2^exponent, and normal or infinite.
double at_least_two_to(int exponent) {
  return exponent > 1023 ? kInfinity : exact_power_of_two(std::max(exponent, -1022));
}

// One block's constants. Magnitudes are times 2^-scale, like the enclosure's. A place is a
// magnitude's encoding, and so counts steps from zero.
struct Frame {
  Frame(const ResultRules& rules, const Enclosure& exact, const Tolerance& tolerance,
        std::optional<int> distance_unit)
      : format(*rules.format),
        subnormals(rules.subnormals),
        flushed_sign_is_open(rules.flushed_sign_is_open),
        nearest(rules.rounding == Rounding::nearest),
        has_low(exact.has_low),
        absolute(exact.absolute),
        relative(exact.relative),
        unit(exact_power_of_two(-exact.scale)),
        steps(tolerance.steps < 0x1p63 ? static_cast<Bits>(tolerance.steps) : kUnsettled),
        ulp(std::max(tolerance.ulp, tolerance.normwise)),
        normwise(tolerance.normwise),
        allowed_absolute(tolerance.absolute * unit),
        allowed_relative(tolerance.relative * (1 - kDistanceRounding)) {
    const int fraction_bits = format.precision - 1;
    const int normal_exponent = format.least_exponent() + fraction_bits;
    least_normal = at_least_two_to(normal_exponent - exact.scale);
    limit = at_least_two_to(format.exponent_limit() - exact.scale);
    half_binade = exact_power_of_two(fraction_bits - 1);
    first_place = static_cast<Bits>(1023 + normal_exponent - exact.scale) << fraction_bits;
    bias = static_cast<Bits>(1022 + normal_exponent) << 52;
    to_distance = at_least_two_to(exact.scale - fraction_bits - distance_unit.value_or(0));
    outward_if_positive = rules.rounding == Rounding::upward ? ~Bits{0} : 0;
    outward_if_negative = rules.rounding == Rounding::downward ? ~Bits{0} : 0;
  }

  Format format;
  Subnormals subnormals;
  bool flushed_sign_is_open, nearest, has_low;
  double absolute, relative, unit;
  Bits steps;
  double ulp, normwise, allowed_absolute, allowed_relative;
  double least_normal, limit, half_binade, to_distance;
  Bits first_place, bias, outward_if_positive, outward_if_negative;
};

// The exact values' magnitudes.
struct Exact {
  Vector sign, high, low, radius;
  Vector below;   // Has the binade of the interval's lower end, with the smaller ulp.
  Vector binade;  // That one's power of two, or the least normal number.
};

struct Given {
  Words place;
  Vector flip;  // A sign bit where the result's sign is not the exact value's.
};

HWY_INLINE Exact load_exact(const Frame& frame, const Enclosure& from, std::size_t i) {
  Exact exact;
  const Vector signed_high = hn::Load(kDoubles, &from.high[i]);
  exact.sign = hn::And(signed_high, all(-0.0));
  exact.high = hn::Xor(signed_high, exact.sign);
  exact.low = frame.has_low ? hn::Xor(hn::Load(kDoubles, &from.low[i]), exact.sign) : all(0);
  exact.radius = hn::MulAdd(exact.high, all(frame.relative), all(frame.absolute));
  exact.below = hn::IfThenElse(exact.low < exact.radius,
                               exact.high * all(1 - 0x1p-53) - exact.radius, exact.high);
  exact.binade = hn::Max(hn::And(exact.below, all(kInfinity)), all(frame.least_normal));
  return exact;
}

// Two factors, since their product may overflow.
HWY_INLINE Vector in_ulp(const Frame& frame, const Exact& exact, Vector value) {
  return value * from_bits(bits_of(all(kInfinity)) - bits_of(exact.binade)) *
         all(frame.half_binade);
}

HWY_INLINE Mask rounds_outward(const Frame& frame, const Exact& exact) {
  return has_sign(from_bits(select(has_sign(exact.sign), words(frame.outward_if_negative),
                                   words(frame.outward_if_positive))));
}

// The place of the correctly rounded result. Clears `known` where the radius leaves it in doubt.
HWY_INLINE Words round_exact(const Frame& frame, const Exact& exact, Vector y, Mask& known) {
  const Vector whole = hn::Round(y);
  Vector rest = y - whole;
  const bool is_exact = frame.absolute == 0 && frame.relative == 0;
  if (frame.has_low) {
    Vector low = in_ulp(frame, exact, exact.low);
    if (is_exact) {
      // However small, the low part must not vanish in the sum.
      const Vector sticky = hn::MulAdd(hn::Abs(rest), all(0x1p-52), y * all(0x1p-300));
      low = hn::IfThenZeroElse(exact.low == all(0),
                               hn::CopySignToAbs(hn::Max(hn::Abs(low), sticky), exact.low));
    }
    rest += low;
  }
  const Vector nearest = hn::Round(rest);
  if (!is_exact) {
    const Vector off_grid = hn::Abs(rest - nearest);
    const Vector room = frame.nearest ? all(0.5) - off_grid : off_grid;
    known = every(known, any(every(room > in_ulp(frame, exact, exact.radius) + all(kCutUlp),
                                   exact.high > exact.radius),
                             exact.radius == all(0)));
  }
  const Vector more =
      frame.nearest ? nearest
                    : hn::IfThenElse(rounds_outward(frame, exact), hn::Ceil(rest), hn::Floor(rest));
  const Words binades = hn::BitCast(
      kIntegers,
      hn::ShiftRightSame(hn::BitCast(kUnsigned, exact.binade), 53 - frame.format.precision));
  return binades - words(frame.first_place) +
         hn::ConvertTo(kIntegers, hn::IfThenElseZero(known, whole + more));
}

template <bool kWide>
HWY_INLINE Vector value_at(const Frame& frame, Words place) {
  if constexpr (kWide) return from_bits(place) * all(frame.unit);
  // Read with a hidden bit, a subnormal number is halfway to the least normal one.
  const Vector normal =
      from_bits(hn::ShiftLeftSame(place, 53 - frame.format.precision) + words(frame.bias));
  return hn::Min(normal, hn::MulSub(normal, all(2), all(frame.least_normal)));
}

// Results that have no error to measure: NaN, beyond the range, or flushed.
HWY_INLINE Mask is_simply_right(const Frame& frame, const Exact& exact, const Given& given) {
  const Format& format = frame.format;
  const Words largest = words(format.largest_finite());
  const Words top = words(format.largest_finite() + (format.has_infinity() ? 1 : 0));
  const Words beyond =
      frame.nearest
          ? top
          : select(any(exact.high == all(kInfinity), rounds_outward(frame, exact)), top, largest);
  Mask right = every(exact.below >= all(frame.limit), holds(given.place == beyond));
  if (frame.subnormals != Subnormals::kept) {
    right = any(right, every(exact.high + exact.radius < all(frame.least_normal),
                             any(exact.high > exact.radius, exact.radius == all(0)),
                             holds(given.place == words(0))));
  }
  const Mask is_nan =
      hn::AndNot(holds(given.place > words(format.sign_bit() - 1)), holds(given.place > top));
  right = any(hn::AndNot(has_sign(given.flip), right), every(hn::IsNaN(exact.high), is_nan));
  return hn::AndNot(hn::IsNaN(exact.low), right);
}

// Where a flushed zero is far from the exact value, it stands for the largest subnormal.
HWY_INLINE Words after_flushing(const Frame& frame, const Exact& exact, const Given& given,
                                Mask& known) {
  const Words least_normal = words(frame.format.least_normal());
  const Mask is_zero = holds(given.place == words(0));
  const Mask opposed = has_sign(given.flip);
  known = hn::AndNot(hn::AndNot(exact.below >= all(frame.least_normal), is_zero), known);
  if (frame.flushed_sign_is_open) known = hn::AndNot(every(is_zero, opposed), known);
  if (frame.subnormals == Subnormals::flushed) {
    known = hn::AndNot(hn::AndNot(is_zero, holds(given.place < least_normal)), known);
  }
  return select(hn::AndNot(opposed, is_zero), least_normal - words(1), given.place);
}

template <bool kWide>
void sift_as(const Frame frame, const Enclosure& from, const std::byte* got, std::size_t count,
             Sifted& out) {
  const Format& format = frame.format;
  const ResultReader results(got, kWide ? 8 : format.bytes(), count);
  const bool has_distance = out.distance_unit.has_value();
  const bool is_blank = out.is_blank;
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Exact exact = load_exact(frame, from, i);
    const Words word = results.at(i);
    const Vector sign = hn::And(from_bits(hn::ShiftLeftSame(word, 64 - format.width)), all(-0.0));
    const Given given{hn::AndNot(words(format.sign_bit()), word), hn::Xor(sign, exact.sign)};

    Mask known = exact.high < all(frame.limit);
    const Vector y = in_ulp(frame, exact, exact.high);
    const Words want = round_exact(frame, exact, y, known);
    const Words place = frame.subnormals == Subnormals::kept
                            ? given.place
                            : after_flushing(frame, exact, given, known);
    const Mask opposed = has_sign(given.flip);
    Words steps = select(opposed, place + want, hn::Abs(place - want));
    // Opposite zeros are wrong, and a sum that overflows is negative.
    known = hn::AndNot(any(holds(hn::Max(place, want) > words(format.largest_finite())),
                           every(opposed, holds(steps < words(1)))),
                       known);

    const Vector value = hn::Xor(value_at<kWide>(frame, place), given.flip);
    const Vector gap = hn::Abs((value - exact.high) - exact.low) + exact.radius;
    Vector ulp = hn::MulAdd(in_ulp(frame, exact, gap), all(1 + kDistanceRounding), all(kCutUlp));
    Vector distance = all(0);
    if (has_distance) {
      distance = ulp * hn::Max(exact.binade * all(frame.to_distance), all(0x1p-980));
    }
    known = every(known, ulp < all(kInfinity));

    Mask settled = hn::AndNot(holds(steps > words(frame.steps)), known);
    if (!hn::AllTrue(kDoubles, settled)) {
      const Vector allowed = exact.below * all(frame.allowed_relative);
      Mask within =
          ulp < hn::Max(all(frame.ulp),
                        in_ulp(frame, exact, hn::Max(allowed, all(frame.allowed_absolute))));
      if (has_distance) within = any(within, distance < all(frame.normwise));
      settled = any(settled, every(known, within));
    }
    if (!hn::AllTrue(kDoubles, settled)) {
      const Mask right = is_simply_right(frame, exact, given);
      steps = select(settled, steps, select(right, words(0), words(kUnsettled)));
      ulp = hn::IfThenElseZero(settled, ulp);
      distance = hn::IfThenElseZero(settled, distance);
    }
    if (!is_blank) {
      steps = hn::Max(steps, hn::Load(kIntegers, &out.steps[i]));
      ulp = hn::Max(ulp, hn::Load(kDoubles, &out.ulp[i]));
      if (has_distance) distance = hn::Max(distance, hn::Load(kDoubles, &out.distance[i]));
    }
    hn::Store(steps, kIntegers, &out.steps[i]);
    hn::Store(ulp, kDoubles, &out.ulp[i]);
    if (has_distance) hn::Store(distance, kDoubles, &out.distance[i]);
  }
  out.is_blank = false;
}

void sift_block(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                std::size_t count, const Tolerance& tolerance, Sifted& out) {
  const Frame frame(rules, exact, tolerance, out.distance_unit);
  (is_wide(*rules.format) ? sift_as<true> : sift_as<false>)(frame, exact, got, count, out);
}

// Zero if one of them is not finite.
double least_magnitude(const Enclosure& exact, std::size_t count) {
  Vector least = all(kInfinity);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector high = hn::Abs(hn::Load(kDoubles, &exact.high[i]));
    const Vector finite = hn::IfThenElseZero(high < all(kInfinity), high);
    least = hn::Min(least, hn::IfThenElse(hn::FirstN(kDoubles, count - i), finite, least));
  }
  return hn::GetLane(hn::MinOfLanes(kDoubles, least));
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(sift_block);
HWY_EXPORT(least_magnitude);

void sift(const ResultRules& rules, const Enclosure& exact, const std::byte* got, std::size_t count,
          const Tolerance& tolerance, Sifted& out) {
  HWY_DYNAMIC_DISPATCH(sift_block)(rules, exact, got, count, tolerance, out);
}

int least_unit(const Format& format, const Enclosure& exact, std::size_t count) {
  const double high = HWY_DYNAMIC_DISPATCH(least_magnitude)(exact, count);
  const double least = high * (1 - kDistanceRounding - exact.relative) - exact.absolute;
  if (!(least > 0)) return format.least_exponent();
  // A value far beyond the range is measured as its stand-in.
  const int exponent = std::min(std::ilogb(least) + 1 + exact.scale, format.exponent_limit() + 2);
  return std::max(exponent - format.precision, format.least_exponent());
}

}  // namespace ulpgate
#endif
