// The datapath read backward: which inputs reach a row, and what a result says about its value.
#pragma once

#include <optional>
#include <vector>

#include "harness/device/cpu/sfu/profile.h"
#include "harness/device/device.h"

namespace ulpgate::calibrate {

// Inputs that show each offset of the row as finely as any input does.
std::vector<Ramp> inputs_of_row(sfu::Operation operation, std::uint32_t row);

// The row's value at `offset` lies from `low` to `high`, both included, in units of 2^-40.
struct Observation {
  std::uint32_t offset;
  std::int64_t low;
  std::int64_t high;
};

// For one of inputs_of_row(). Nothing if the result does not come from the table.
std::optional<Observation> observe(sfu::Operation operation, std::uint32_t input,
                                   std::uint32_t result);

}  // namespace ulpgate::calibrate
