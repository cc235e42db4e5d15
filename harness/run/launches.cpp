#include "harness/run/launches.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "harness/run/launches.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

template <class Element>
bool holds(std::span<const std::byte> column, std::byte poison) {
  const auto* elements = reinterpret_cast<const Element*>(column.data());
  const auto pattern = static_cast<Element>(0x0101010101010101U * std::to_integer<Bits>(poison));
  auto least = static_cast<Element>(~Element{0});
  for (std::size_t i = 0; i < column.size() / sizeof(Element); ++i) {
    const auto difference = static_cast<Element>(elements[i] ^ pattern);
    least = difference < least ? difference : least;
  }
  return least == 0;
}

bool holds_poison(std::span<const std::byte> column, std::size_t bytes, std::byte poison) {
  if (bytes == 1) return holds<std::uint8_t>(column, poison);
  if (bytes == 2) return holds<std::uint16_t>(column, poison);
  return bytes == 4 ? holds<std::uint32_t>(column, poison) : holds<std::uint64_t>(column, poison);
}

}  // namespace
}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
namespace {

HWY_EXPORT(holds_poison);

// Sorted pairs of a column and an element.
using Places = std::vector<std::pair<std::size_t, std::size_t>>;

Places poisoned(const ResultColumns& results, const Launch& launch) {
  Places places;
  for (std::size_t column = 0; column < launch.result_bytes.size(); ++column) {
    const std::size_t bytes = launch.result_bytes[column];
    if (column >= results.size() || results[column].size() != launch.count * bytes) {
      throw RunError("the device returned another number of results than it was given inputs");
    }
    if (!HWY_DYNAMIC_DISPATCH(holds_poison)(results[column], bytes, launch.poison)) continue;
    for (std::size_t i = 0; i < launch.count; ++i) {
      const auto result = results[column].subspan(i * bytes, bytes);
      if (std::ranges::all_of(result, [&](std::byte byte) { return byte == launch.poison; })) {
        places.emplace_back(column, i);
      }
    }
  }
  return places;
}

}  // namespace

LaunchCutter::LaunchCutter(const Signature& signature, const Chunk& chunk)
    : chunk_(chunk), arguments_(signature.argument_formats()) {
  for (const Format* format : signature.result_formats()) result_bytes_.push_back(format->bytes());
}

void LaunchCutter::cut(std::size_t limit, Launch& launch) {
  launch.count = 0;
  launch.block = {kBlockThreads, 1, 1};
  launch.parameter.clear();
  launch.result_bytes = result_bytes_;
  launch.inputs.resize(arguments_.size());
  for (std::size_t a = 0; a < arguments_.size(); ++a) {
    launch.inputs[a].element_bytes = arguments_[a]->bytes();
    launch.inputs[a].ramps.clear();
  }
  while (launch.count < limit && !done()) {
    const Run& run = chunk_.runs[run_];
    const std::size_t count = std::min(run.count - offset_, limit - launch.count);
    const Values first = run.at(offset_);
    for (std::size_t a = 0; a < arguments_.size(); ++a) {
      launch.inputs[a].ramps.push_back({first[a], a == run.axis ? run.stride : 0, count});
    }
    launch.count += count;
    offset_ = (offset_ + count) % run.count;
    if (offset_ == 0) ++run_;
  }
}

ResultColumns finish_written(Queue& queue, const Kernel& kernel, Launch& launch) {
  ResultColumns results = queue.finish();
  const Places suspects = poisoned(results, launch);
  if (suspects.empty()) return results;

  const std::byte poison = std::exchange(launch.poison, ~launch.poison);
  queue.start(kernel, launch);
  results = queue.finish();
  launch.poison = poison;
  // A true result comes back under the other poison; one that came late, or never, is a fault.
  Places unwritten;
  std::ranges::set_difference(suspects, poisoned(results, launch), std::back_inserter(unwritten));
  if (unwritten.empty()) return results;
  throw RunError(fmt::format("the kernel did not write {} of its {} results", unwritten.size(),
                             launch.count * results.size()));
}

}  // namespace ulpgate
#endif
