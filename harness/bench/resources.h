// Asks ptxas, which is part of NVRTC and needs no GPU, what each case's kernel takes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "harness/run/runner.h"
#include "harness/toolchain/toolchain.h"

namespace ulpgate {

// Of the kernels that `run` uses, one for each case. It is empty where ptxas says nothing, as for
// PTX that only a driver can assemble. The toolchain's target is a cubin.
std::vector<std::optional<Resources>> resources_of(const Toolchain& toolchain,
                                                   std::span<const Case* const> cases, Mode mode,
                                                   const RunOptions& options);

}  // namespace ulpgate
