// Settles whole blocks of an exact operation whose results needed no rounding.
#include <cmath>

#include "reference/screen/sift.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/screen/identical.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// Magnitudes between zero and `least` are left to the sift.
template <class Result>
bool identical_as(const Enclosure& exact, const std::byte* bytes, std::size_t count, double least) {
  const auto* got = reinterpret_cast<const Result*>(bytes);
  Bits doubts = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto result = static_cast<double>(got[i]);
    const double high = exact.high[i];
    bool same = false;
    if constexpr (std::is_floating_point_v<Result>) {
      same = (__builtin_bit_cast(Bits, result) == __builtin_bit_cast(Bits, high)) |
             (std::isnan(result) & std::isnan(high));
      same &= !(__builtin_fabs(result) < least) | (result == 0);
    } else {
      // A larger integer may have been rounded on its way to a double.
      same = (result == high) & (__builtin_fabs(result) < 0x1p53);
    }
    doubts |= Bits{!same} | Bits{exact.low[i] != 0};
  }
  return doubts == 0;
}

bool identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
               std::size_t count) {
  const Format* format = rules.format;
  const bool flushes = rules.subnormals != Subnormals::kept && format->is_floating();
  const double least = flushes ? to_double(*format, format->least_normal()) : 0;
  if (format == &kF32) return identical_as<float>(exact, got, count, least);
  if (format == &kF64) return identical_as<double>(exact, got, count, least);
  if (format == &kI32) return identical_as<std::int32_t>(exact, got, count, 0);
  if (format == &kI64) return identical_as<std::int64_t>(exact, got, count, 0);
  if (format == &kBool) return identical_as<std::uint8_t>(exact, got, count, 0);
  return false;
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(identical);

bool are_identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                   std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(identical)(rules, exact, got, count);
}

}  // namespace ulpgate
#endif
