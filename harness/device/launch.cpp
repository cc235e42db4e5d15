#include "harness/device/launch.h"

#include <fmt/core.h>

#include <bit>

namespace ulpgate {

void check_launch(const Launch& launch) {
  if (launch.count > std::size_t{1} << 31) {
    throw RunError(fmt::format("a launch of {} inputs is too large", launch.count));
  }
  if (launch.parameter.size() > kMaxParameterBytes) {
    throw RunError(fmt::format("a parameter of {} bytes is too large", launch.parameter.size()));
  }
  for (const InputColumn& column : launch.inputs) {
    std::size_t count = 0;
    for (const Ramp& ramp : column.ramps) count += ramp.count;
    if (count != launch.count || !std::has_single_bit(column.element_bytes) ||
        column.element_bytes > sizeof(Bits)) {
      throw RunError(fmt::format("a launch of {} inputs has a column of {} elements of {} bytes",
                                 launch.count, count, column.element_bytes));
    }
  }
}

}  // namespace ulpgate
