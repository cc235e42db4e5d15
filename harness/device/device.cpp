#include "harness/device/device.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/device/device.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

template <class Element>
void expand_as(const InputColumn& column, std::byte* bytes) {
  auto* out = reinterpret_cast<Element*>(bytes);
  for (const Ramp ramp : column.ramps) {
    auto value = static_cast<Element>(ramp.first);
    for (std::size_t i = 0; i < ramp.count; ++i, value += static_cast<Element>(ramp.stride)) {
      out[i] = value;
    }
    out += ramp.count;
  }
}

void expand_column(const InputColumn& column, std::byte* out) {
  if (column.element_bytes == 1) expand_as<std::uint8_t>(column, out);
  if (column.element_bytes == 2) expand_as<std::uint16_t>(column, out);
  if (column.element_bytes == 4) expand_as<std::uint32_t>(column, out);
  if (column.element_bytes == 8) expand_as<std::uint64_t>(column, out);
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(expand_column);

bool DeviceInfo::has(std::string_view feature) const {
  return std::ranges::count(features, feature) > 0;
}

void expand(const InputColumn& column, std::byte* out) {
  HWY_DYNAMIC_DISPATCH(expand_column)(column, out);
}

}  // namespace ulpgate
#endif
