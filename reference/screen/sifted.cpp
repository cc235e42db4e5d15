#include "reference/screen/sifted.h"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/sifted.cpp"
#include <hwy/foreach_target.h>
// It needs the target that foreach_target.h selects.
#include "reference/screen/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

constexpr std::uint8_t kNoClass = 255;

// A double's exponent gives the width of an integer below 2^52.
HWY_INLINE Words classes_of(Words steps) {
  const Words below = steps - words(1);
  const Mask is_long = holds(below > words(0xffffffff));
  const Words digits = select(is_long, hn::ShiftRight<32>(below), below);
  const Vector number = from_bits(digits | bits_of(all(0x1p52))) - all(0x1p52);
  const Words width = hn::ShiftRight<52>(bits_of(number)) - words(1022);
  const Words beyond_one = width + select(is_long, words(33), words(1));
  return select(holds(steps < words(2)), steps, beyond_one);
}

void count_classes(const Sifted& sifted, std::size_t count, SiftSummary& summary) {
  BlockOf<std::uint8_t> classes;
  const hn::Rebind<std::uint8_t, Integers> narrow;
  Words least = words(kNoClass);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Words steps = hn::Load(kIntegers, &sifted.steps[i]);
    const Mask settled = every(hn::FirstN(kDoubles, count - i), holds(steps < words(kUnsettled)));
    const Words each = select(settled, classes_of(steps), words(kNoClass));
    least = hn::Min(least, each);
    hn::StoreU(hn::TruncateTo(narrow, hn::BitCast(kUnsigned, each)), narrow, &classes[i]);
  }
  const hn::ScalableTag<std::uint8_t> bytes;
  const std::size_t end = hwy::RoundUpTo(count, hn::Lanes(bytes));
  std::fill(classes.data() + count, classes.data() + end, kNoClass);
  const auto first = static_cast<std::size_t>(hn::GetLane(hn::MinOfLanes(kIntegers, least)));
  for (std::size_t each = first; each <= class_of(summary.steps); ++each) {
    const auto wanted = hn::Set(bytes, static_cast<std::uint8_t>(each));
    std::size_t found = 0;
    for (std::size_t i = 0; i < end; i += hn::Lanes(bytes)) {
      found += hn::CountTrue(bytes, hn::Load(bytes, &classes[i]) == wanted);
    }
    summary.by_class[each] = static_cast<std::uint32_t>(found);
  }
}

SiftSummary summarise_block(const Sifted& sifted, std::size_t count) {
  const bool has_distance = sifted.distance_unit.has_value();
  std::size_t settled_count = 0;
  std::size_t wrong = 0;
  Words sum = words(0);
  Words most_steps = words(0);
  Vector most_ulp = all(0);
  Vector most_normwise = all(0);
  const auto add = [&](std::size_t i, Mask inside) HWY_ATTR {
    const Words given = hn::Load(kIntegers, &sifted.steps[i]);
    const Mask settled = every(inside, holds(given < words(kUnsettled)));
    const Words steps = select(settled, given, words(0));
    const Vector ulp = hn::IfThenElseZero(settled, hn::Load(kDoubles, &sifted.ulp[i]));
    settled_count += hn::CountTrue(kDoubles, settled);
    wrong += hn::CountTrue(kIntegers, steps > words(0));
    sum += steps & words(3);
    most_steps = hn::Max(most_steps, steps);
    most_ulp = hn::Max(most_ulp, ulp);
    if (!has_distance) return;
    const Vector distance = hn::IfThenElseZero(settled, hn::Load(kDoubles, &sifted.distance[i]));
    most_normwise = hn::Max(most_normwise, hn::Min(ulp, distance));
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) add(i, hn::FirstN(kDoubles, kLanes));
  if (i < count) add(i, hn::FirstN(kDoubles, count - i));

  SiftSummary summary{.unsettled = count - settled_count};
  summary.steps = static_cast<std::uint64_t>(hn::GetLane(hn::MaxOfLanes(kIntegers, most_steps)));
  summary.ulp = hn::GetLane(hn::MaxOfLanes(kDoubles, most_ulp));
  summary.normwise =
      has_distance ? hn::GetLane(hn::MaxOfLanes(kDoubles, most_normwise)) : summary.ulp;
  if (summary.steps > 2) {
    count_classes(sifted, count, summary);
    return summary;
  }
  const auto two = static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(kIntegers, sum))) - wrong;
  summary.by_class[0] = static_cast<std::uint32_t>(settled_count - wrong);
  summary.by_class[1] = static_cast<std::uint32_t>(wrong - two);
  summary.by_class[2] = static_cast<std::uint32_t>(two);
  return summary;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(summarise_block);

void Sifted::fill_blank(std::size_t count) {
  if (!std::exchange(is_blank, false)) return;
  std::fill_n(steps.data(), count, 0);
  std::fill_n(ulp.data(), count, 0.0);
  if (distance_unit) std::fill_n(distance.data(), count, 0.0);
}

SiftSummary summarise(const Sifted& sifted, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(summarise_block)(sifted, count);
}

}  // namespace ulpgate
#endif
