#include "reference/screen/sift.h"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/sift.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;
using Mask = hn::Mask<Doubles>;
constexpr Doubles kDoubles;
constexpr hn::ScalableTag<std::uint64_t> kWords;

HWY_INLINE Vector all(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE auto bits_of(Vector value) { return hn::BitCast(kWords, value); }
HWY_INLINE Vector one_where(Mask mask) { return hn::IfThenElseZero(mask, all(1)); }
HWY_INLINE Mask has_sign(Vector value) { return hn::CopySign(all(1), value) < all(0); }
template <class... Masks>
HWY_INLINE Mask every(Mask first, Masks... rest) {
  return ((first = hn::And(first, rest)), ...);
}
template <class... Masks>
HWY_INLINE Mask any(Mask first, Masks... rest) {
  return ((first = hn::Or(first, rest)), ...);
}

// Results as numbers and, in the narrow formats, as counts of steps from zero.
struct Decoded {
  BlockOf<double> value;
  BlockOf<double> place;
};

void decode_narrow(const Format& format, const std::byte* got, std::size_t count, Decoded& out) {
  const auto largest = static_cast<std::int32_t>(format.largest_finite());
  const std::int32_t infinity = format.has_infinity() ? largest + 1 : -1;
  const int fraction_bits = format.precision - 1;
  const int bias = 1022 + format.least_exponent();
  const auto sign_bit = static_cast<std::uint32_t>(format.sign_bit());
  const auto decode_all = [&](const auto* __restrict encodings) HWY_ATTR {
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t bits = encodings[i];
      const auto magnitude = static_cast<std::int32_t>(bits & ~sign_bit);
      const std::int32_t binade = magnitude >> fraction_bits > 1 ? magnitude >> fraction_bits : 1;
      const double finite = (magnitude - ((binade - 1) << fraction_bits)) *
                            __builtin_bit_cast(double, static_cast<Bits>(binade + bias) << 52);
      const double beyond = magnitude == infinity ? kInfinity : __builtin_nan("");
      const double value = magnitude <= largest ? finite : beyond;
      out.value[i] = (bits & sign_bit) != 0 ? -value : value;
      out.place[i] = magnitude;
    }
  };
  if (format.bytes() == 4) decode_all(reinterpret_cast<const std::uint32_t*>(got));
  if (format.bytes() == 2) decode_all(reinterpret_cast<const std::uint16_t*>(got));
  if (format.bytes() == 1) decode_all(reinterpret_cast<const std::uint8_t*>(got));
}

// One block's constants. Magnitudes are times 2^-scale, like the enclosure's.
struct Frame {
  Frame(const ResultRules& rules, const Enclosure& exact) {
    const Format& format = *rules.format;
    unit = std::ldexp(1, -exact.scale);
    least_normal = std::max(to_double(format, format.least_normal()) * unit, 0x1p-1022);
    largest_subnormal = to_double(format, format.least_normal() - 1) * unit;
    largest = std::min(to_double(format, format.largest_finite()) * unit, 0x1.fffffffffffffp1023);
    limit = std::ldexp(1, format.exponent_limit() - exact.scale);
    steps_per_binade = std::ldexp(1, format.precision - 1);
    for (const bool negative : {false, true}) {
      const Real huge{Uint128{1} << 127, 1 << 20, Real::Kind::finite, negative};
      overflow[negative ? 1 : 0] =
          std::abs(to_double(format, encode(format, huge, rules.rounding)));
    }
    infinite = format.has_infinity() ? kInfinity : largest;
  }

  double unit, least_normal, largest_subnormal, largest, limit, steps_per_binade, infinite;
  std::array<double, 2> overflow;  // What a finite value beyond the range rounds to, by its sign.
};

// The work is done on the exact value's magnitude, in units of its ulp.
template <bool kWide>
void sift_as(const ResultRules& rules, const Enclosure& exact, const Decoded& got,
             std::size_t count, const Tolerance& tolerance, Sifted& out) {
  const Frame frame(rules, exact);
  const Vector zero = all(0);
  const Vector half = all(0.5);
  const Vector steps_per_binade = all(frame.steps_per_binade);
  const Vector least_normal = all(frame.least_normal);
  const auto exponent_bits = bits_of(all(kInfinity));
  for (std::size_t i = 0; i < count; i += hn::Lanes(kDoubles)) {
    const Vector signed_high = hn::Load(kDoubles, &exact.high[i]);
    const Vector sign = hn::And(signed_high, all(-0.0));
    const Mask negative = has_sign(signed_high);
    const Vector high = hn::Abs(signed_high);
    const Vector low = exact.has_low ? hn::Xor(hn::Load(kDoubles, &exact.low[i]), sign) : zero;
    const Vector result = hn::Xor(hn::Load(kDoubles, &got.value[i]), sign);
    const Mask same_sign = hn::Not(has_sign(result));
    const Mask finite = high < all(kInfinity);
    const Vector radius =
        hn::IfThenElseZero(finite, hn::MulAdd(high, all(exact.relative), all(exact.absolute)));
    const Mask is_exact = radius == zero;

    // The binade of the interval's lower end has the smaller ulp, and so the larger error.
    const Vector below =
        hn::IfThenElse(every(low<radius, high> zero), high * all(1 - 0x1p-53) - radius, high);
    const Vector binade = hn::Max(hn::And(below, all(kInfinity)), least_normal);
    const Vector two_over_binade = hn::BitCast(kDoubles, exponent_bits - bits_of(binade));
    const auto in_ulp = [&](Vector value) HWY_ATTR {
      return value * two_over_binade * (steps_per_binade * half);
    };
    const Vector y = in_ulp(high);
    const Vector y_low = in_ulp(low);
    const Vector y_radius = in_ulp(radius) + hn::IfThenZeroElse(is_exact, all(0x1p-36));
    // Where a flushed zero is far from the exact value, it stands for the largest subnormal.
    const Mask flushed_far =
        !kWide && rules.subnormals != Subnormals::kept
            ? every(result == zero, same_sign, binade > least_normal, high > radius)
            : zero > zero;
    const Vector g =
        in_ulp(hn::IfThenElse(flushed_far, all(frame.largest_subnormal), result * all(frame.unit)));

    const Vector whole = hn::Floor(y);
    const Mask on_grid = whole == y;
    const Vector truncated = whole - one_where(every(on_grid, low < zero));
    const Vector fraction = (y - truncated) + y_low;
    Vector want;
    Mask rounding_known;
    if (rules.rounding == Rounding::nearest) {
      want = hn::IfThenElse(fraction == half, hn::Round(y), truncated + one_where(fraction > half));
      rounding_known =
          any(hn::Abs(fraction - half) > y_radius, kWide ? is_exact : every(is_exact, low == zero));
    } else {
      const Mask outward = rules.rounding == Rounding::downward ? negative
                           : rules.rounding == Rounding::upward ? hn::Not(negative)
                                                                : zero > zero;
      want = truncated + one_where(hn::AndNot(every(on_grid, low == zero), outward));
      rounding_known = any(hn::Abs(fraction - half) + y_radius < half, is_exact);
    }

    Vector steps;
    Mask steps_known = every(y < all(0x1p54), y + y_low <= steps_per_binade * all(2) + half);
    if constexpr (kWide) {
      steps = hn::Abs(g - want);
      steps_known = every(steps_known, same_sign, g <= steps_per_binade * all(2),
                          any(g >= steps_per_binade, binade == least_normal));
    } else {
      const auto binades = hn::ShiftRight<52>(bits_of(binade) - bits_of(least_normal));
      const Vector passed = hn::BitCast(kDoubles, binades | bits_of(all(0x1p52))) - all(0x1p52);
      const Vector place = hn::IfThenElse(flushed_far, steps_per_binade - all(1),
                                          hn::CopySign(hn::Load(kDoubles, &got.place[i]), result));
      steps = hn::Abs(place - hn::MulAdd(passed, steps_per_binade, want));
      steps_known = every(steps_known, any(same_sign, steps > zero));
    }

    // MPFR's guard bits may not reach `low`, and its error is then the larger.
    const Vector unseen = hn::IfThenZeroElse(low == zero, all(0x1p-36));
    Vector ulp = (hn::Abs((g - y) - y_low) + y_radius + unseen) * all(1 + 0x1p-50);
    const Vector allowed =
        hn::Max(hn::Max(all(tolerance.ulp), in_ulp(all(tolerance.absolute * frame.unit))),
                all(tolerance.relative * (1 - 0x1p-50)) * (y - y_radius));
    // A saturating conversion gives exactly the largest value over much of its range.
    const Mask in_range = any(high + radius < all(frame.largest),
                              every(is_exact, high == all(frame.largest), low == zero));
    Mask settled =
        every(rounding_known, steps_known, ulp < all(kInfinity), any(high > radius, is_exact),
              in_range, any(steps <= all(tolerance.steps), ulp < allowed));

    // Results that are simply right: NaN, beyond the range, or flushed.
    const Vector beyond = hn::IfThenElse(
        finite, hn::IfThenElse(negative, all(frame.overflow[1]), all(frame.overflow[0])),
        all(frame.infinite));
    Mask right = any(every(hn::IsNaN(high), hn::IsNaN(result)),
                     every(below >= all(frame.limit), result == beyond));
    if (rules.subnormals != Subnormals::kept) {
      const Mask want_flushes = every(binade == least_normal, want < steps_per_binade,
                                      rounding_known, any(high > radius, is_exact));
      right = any(right, every(want_flushes, result == zero, same_sign));
      const Mask tiny = hn::Abs(result) * all(frame.unit) < least_normal;
      const Mask doubtful = rules.subnormals == Subnormals::flushed ? tiny : result == zero;
      settled = hn::AndNot(hn::AndNot(flushed_far, doubtful), settled);
    }
    right = hn::AndNot(hn::IsNaN(low), right);

    steps = hn::IfThenZeroElse(right, hn::IfThenElse(settled, steps, all(kUnsettled)));
    ulp = hn::IfThenElseZero(hn::AndNot(right, settled), ulp);
    hn::Store(hn::Max(steps, hn::Load(kDoubles, &out.steps[i])), kDoubles, &out.steps[i]);
    hn::Store(hn::Max(ulp, hn::Load(kDoubles, &out.ulp[i])), kDoubles, &out.ulp[i]);
  }
}

void sift_block(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                std::size_t count, const Tolerance& tolerance, Sifted& out) {
  Decoded decoded;
  std::fill(&decoded.value[0] + count, &decoded.value[0] + std::min(count + 8, kBlock), 0.0);
  if (is_wide(*rules.format)) {
    __builtin_memcpy(decoded.value.data(), got, count * sizeof(double));
    sift_as<true>(rules, exact, decoded, count, tolerance, out);
  } else {
    decode_narrow(*rules.format, got, count, decoded);
    sift_as<false>(rules, exact, decoded, count, tolerance, out);
  }
}

SiftSummary summarise_block(const Sifted& sifted, std::size_t count) {
  SiftSummary summary;
  Vector largest = all(0);
  for (std::size_t i = 0; i < count; i += hn::Lanes(kDoubles)) {
    const Mask inside = hn::FirstN(kDoubles, count - i);
    const Vector steps = hn::IfThenElseZero(inside, hn::Load(kDoubles, &sifted.steps[i]));
    summary.settled.one_step += hn::CountTrue(kDoubles, steps == all(1));
    summary.settled.two_steps += hn::CountTrue(kDoubles, steps == all(2));
    summary.further += hn::CountTrue(kDoubles, steps > all(2));
    summary.unsettled += hn::CountTrue(kDoubles, steps == all(kUnsettled));
    largest = hn::Max(largest, hn::IfThenElseZero(every(inside, steps < all(kUnsettled)),
                                                  hn::Load(kDoubles, &sifted.ulp[i])));
  }
  summary.further -= summary.unsettled;
  summary.settled.ulp = hn::GetLane(hn::MaxOfLanes(kDoubles, largest));
  return summary;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(sift_block);
HWY_EXPORT(summarise_block);

void sift(const ResultRules& rules, const Enclosure& exact, const std::byte* got, std::size_t count,
          const Tolerance& tolerance, Sifted& out) {
  HWY_DYNAMIC_DISPATCH(sift_block)(rules, exact, got, count, tolerance, out);
}

SiftSummary summarise(const Sifted& sifted, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(summarise_block)(sifted, count);
}

}  // namespace ulpgate
#endif
