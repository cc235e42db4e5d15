// PTX from another compiler: reads a function's prototype, and joins the PTX to NVRTC's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate {

// What CUDA source calls the foreign function, whose own name may be a built-in's.
inline constexpr std::string_view kForeignName = "ulpgate_foreign";

struct PtxParameter {
  std::size_t bytes = 0;
  std::size_t alignment = 0;
  bool is_struct = false;  // Otherwise a scalar of 4 or 8 bytes.
};

struct PtxPrototype {
  unsigned line = 0;
  std::vector<PtxParameter> results;  // At most one.
  std::vector<PtxParameter> parameters;
};

// Both throw UsageError, naming the file and line.
PtxPrototype read_prototype(const ForeignFunction& foreign);
// One module, in which the foreign file keeps its line numbers. `caller` declares kForeignName.
std::string link_ptx(const ForeignFunction& foreign, std::string_view caller);

}  // namespace ulpgate
