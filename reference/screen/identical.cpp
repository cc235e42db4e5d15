// Settles whole blocks whose results needed no rounding.
#include <cmath>

#include "reference/screen/sift.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/identical.cpp"
#include <hwy/foreach_target.h>
// It needs the target that foreach_target.h selects.
#include "reference/screen/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

template <class Test>
HWY_INLINE bool holds_for_all(std::size_t count, Test test) {
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    if (!hn::AllTrue(kDoubles, test(i))) return false;
  }
  return i == count || hn::AllFalse(kDoubles, hn::AndNot(test(i), hn::FirstN(kDoubles, count - i)));
}

bool identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
               std::size_t count) {
  const Format& format = *rules.format;
  const bool wide = is_wide(format);
  const ResultReader results(got, format.bytes(), count);
  // Magnitudes between zero and this are left to the sift.
  const double least =
      rules.subnormals == Subnormals::kept ? 0 : to_double(format, format.least_normal());
  return holds_for_all(count, [&](std::size_t i) HWY_ATTR {
    const Vector result =
        wide ? from_bits(results.at(i)) : hn::PromoteTo(kDoubles, results.load<float>(i));
    const Vector high = hn::Load(kDoubles, &exact.high[i]);
    const Mask same =
        any(holds(bits_of(result) == bits_of(high)), every(hn::IsNaN(result), hn::IsNaN(high)));
    return hn::AndNot(every(hn::Abs(result) < all(least), hn::Abs(result) > all(0)),
                      every(same, hn::Load(kDoubles, &exact.low[i]) == all(0)));
  });
}

void round_to_integers(const Format& format, const Enclosure& exact, const std::byte* got,
                       std::size_t count, BlockOf<Bits>& out) {
  const ResultReader results(got, format.bytes(), count);
  const bool is_signed = format.kind == Format::Kind::signed_integer;
  const Words mask = words(format.mask());
  const Words greatest = words(is_signed ? format.sign_bit() - 1 : format.mask());
  const Vector top = all(static_cast<double>(format.sign_bit()) * (is_signed ? 1 : 2));
  const Vector bottom = is_signed ? hn::Neg(top) : all(0);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector high = hn::Load(kDoubles, &exact.high[i]);
    const Vector within = hn::IfThenElseZero(high < top, hn::Max(high, bottom));  // A NaN gives 0.
    const Vector wrapped = within - hn::IfThenElseZero(within >= all(0x1p63), all(0x1p64));
    const Words want = select(high >= top, greatest, hn::ConvertTo(kIntegers, wrapped) & mask);
    const Mask whole =
        every(hn::Floor(within) == within, hn::Load(kDoubles, &exact.low[i]) == all(0));
    hn::Store(select(whole, want, hn::Not(results.at(i))), kIntegers,
              reinterpret_cast<std::int64_t*>(&out[i]));
  }
}

bool wanted(const BlockOf<Bits>& want, const std::byte* got, std::size_t bytes, std::size_t count) {
  const ResultReader results(got, bytes, count);
  return holds_for_all(count, [&](std::size_t i) HWY_ATTR {
    return holds(results.at(i) ==
                 hn::Load(kIntegers, reinterpret_cast<const std::int64_t*>(&want[i])));
  });
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(identical);
HWY_EXPORT(round_to_integers);
HWY_EXPORT(wanted);

bool are_identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                   std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(identical)(rules, exact, got, count);
}

void integers_of(const Format& format, const Enclosure& exact, const std::byte* got,
                 std::size_t count, BlockOf<Bits>& out) {
  HWY_DYNAMIC_DISPATCH(round_to_integers)(format, exact, got, count, out);
}

bool are_wanted(const BlockOf<Bits>& want, const std::byte* got, std::size_t bytes,
                std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(wanted)(want, got, bytes, count);
}

}  // namespace ulpgate
#endif
