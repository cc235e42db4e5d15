// Settles whole blocks of f32 results in integer arithmetic. Read as an integer, a double counts
// f32 steps with 29 fraction bits, so one subtraction gives a result's error.
#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/screen/sift.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/glance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

constexpr int kFractionBits = 29;
constexpr std::uint32_t kStep = 1U << kFractionBits;

template <bool kEach>
std::optional<Glance> glance_as(const Enclosure& exact, const std::byte* bytes, std::size_t count,
                                const Tolerance& tolerance, std::uint32_t* __restrict each) {
  const auto* got = reinterpret_cast<const float*>(bytes);
  std::uint32_t least = ~0U;  // Of the results' magnitudes.
  std::uint32_t greatest = 0;
  std::uint32_t least_above_binade = ~0U;
  std::uint64_t any_gap_bits = 0;
  std::uint32_t farthest = 0;  // A gap plus half a step, so that its top bits count steps.
  std::uint32_t least_fraction = ~0U;
  std::uint32_t greatest_fraction = 0;
  std::uint32_t steps = 0;
  std::uint32_t two_steps = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t magnitude = __builtin_bit_cast(std::uint32_t, got[i]) & 0x7fffffff;
    least = magnitude < least ? magnitude : least;
    greatest = magnitude > greatest ? magnitude : greatest;
    const std::uint32_t above = (magnitude - 1) & 0x7fffff;
    least_above_binade = above < least_above_binade ? above : least_above_binade;

    const std::uint64_t gap = __builtin_bit_cast(std::uint64_t, exact.high[i]) -
                              __builtin_bit_cast(std::uint64_t, double{got[i]});
    any_gap_bits |= gap + (1U << 31);
    const auto narrow = static_cast<std::uint32_t>(gap);
    const std::uint32_t far =
        (static_cast<std::int32_t>(narrow) < 0 ? -narrow : narrow) + kStep / 2;
    farthest = far > farthest ? far : farthest;
    const std::uint32_t fraction = far & (kStep - 1);
    least_fraction = fraction < least_fraction ? fraction : least_fraction;
    greatest_fraction = fraction > greatest_fraction ? fraction : greatest_fraction;
    steps += far >> kFractionBits;
    two_steps += far >> (kFractionBits + 1);
    if constexpr (kEach) each[i] = far >> kFractionBits > each[i] ? far >> kFractionBits : each[i];
  }

  // Just above a power of two, the exact value may lie below it, where an ulp is half a step.
  if (any_gap_bits >> 32 != 0 || farthest >= 3 * kStep || least_above_binade < 3 ||
      least < 0x01000000 || greatest >= 0x7f000000) {
    return std::nullopt;
  }
  const double least_binade = std::bit_cast<float>((least - 3) & 0x7f800000);
  const double radius = (exact.absolute / least_binade + 2 * exact.relative) * 0x1p52 + 1;
  const double ulp = (farthest - kStep * 0.5 + radius) / kStep;
  const bool certain = least_fraction > radius && kStep - greatest_fraction > radius;
  if (!certain || (farthest >> kFractionBits > tolerance.steps && ulp > tolerance.ulp)) {
    return std::nullopt;
  }
  return Glance{steps - 2 * two_steps, two_steps, ulp};
}

std::optional<Glance> glance(const Enclosure& exact, const std::byte* got, std::size_t count,
                             const Tolerance& tolerance, GlancedSteps* each) {
  return each != nullptr ? glance_as<true>(exact, got, count, tolerance, each->data())
                         : glance_as<false>(exact, got, count, tolerance, nullptr);
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(glance);

std::optional<Glance> glance_at_f32(const Enclosure& exact, const std::byte* got, std::size_t count,
                                    const Tolerance& tolerance, GlancedSteps* each) {
  return HWY_DYNAMIC_DISPATCH(glance)(exact, got, count, tolerance, each);
}

}  // namespace ulpgate
#endif
