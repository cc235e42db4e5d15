#include "harness/device/remote/layout.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "harness/device/launch.h"

namespace ulpgate::remote {
namespace {

constexpr std::size_t kAlignment = 256;
// On average. Below this, a ramp's row is not much smaller than its elements.
constexpr std::size_t kLongRamp = 32;

// As ramps.cu reads it.
struct Row {
  Bits first, stride, start;
};

void write_table(const InputColumn& column, std::byte* out) {
  Bits start = 0;
  for (const Ramp& ramp : column.ramps) {
    const Row row{ramp.first, ramp.stride, start};
    std::memcpy(out, &row, sizeof row);
    out += sizeof row;
    start += ramp.count;
  }
}

}  // namespace

Layout lay_out(const Launch& launch, const Staging& staging) {
  check_launch(launch);
  const std::size_t inputs = launch.inputs.size();
  Layout layout{.column_count = inputs + launch.result_bytes.size(),
                .count = static_cast<unsigned>(launch.count),
                .poison = launch.poison,
                .block = launch.block,
                .timed = launch.timed};
  std::ranges::copy(launch.parameter, layout.parameter.begin());
  if (layout.column_count > Layout::kMaxColumns) throw RunError("a launch has too many columns");
  const std::size_t elements = launch.count + staging.spare_elements;
  std::size_t end = 0;
  const auto take = [&](std::size_t bytes) {
    return std::exchange(end, end + (bytes + kAlignment - 1) / kAlignment * kAlignment);
  };

  for (std::size_t i = 0; i < inputs; ++i) {
    const InputColumn& input = launch.inputs[i];
    Layout::Column& column = layout.columns[i];
    column.element_bytes = static_cast<unsigned>(input.element_bytes);
    if (staging.device_writes_ramps && input.ramps.size() * kLongRamp <= launch.count) {
      column.table_rows = static_cast<unsigned>(input.ramps.size());
      column.table_offset = take(input.ramps.size() * sizeof(Row));
    } else {
      column.offset = take(elements * input.element_bytes);
    }
  }
  layout.upload_end = end;
  for (std::size_t i = inputs; i < layout.column_count; ++i) {
    const std::size_t bytes = launch.result_bytes[i - inputs];
    layout.columns[i] = {.offset = take(elements * bytes),
                         .element_bytes = static_cast<unsigned>(bytes)};
  }
  layout.results_end = end;
  for (Layout::Column& column : std::span(layout.columns).first(inputs)) {
    if (column.table_rows != 0) column.offset = take(elements * column.element_bytes);
  }
  layout.device_end = end;
  return layout;
}

void stage(const Launch& launch, const Layout& layout, std::byte* host) {
  for (std::size_t i = 0; i < layout.column_count; ++i) {
    const Layout::Column& column = layout.columns[i];
    if (i >= launch.inputs.size()) {
      // The GPU poisons its whole column. Poisoning the ends here exposes a copy that did not run.
      const std::span results(host + column.offset, launch.count * column.element_bytes);
      const std::size_t edge = std::min(results.size(), kAlignment);
      std::fill_n(results.begin(), edge, launch.poison);
      std::fill_n(results.rbegin(), edge, launch.poison);
    } else if (column.table_rows != 0) {
      write_table(launch.inputs[i], host + column.table_offset);
    } else {
      expand(launch.inputs[i], host + column.offset);
    }
  }
}

}  // namespace ulpgate::remote
