// Writes the kernels of cases in OpenCL C.
#pragma once

#include "harness/run/kernel_source.h"

namespace ulpgate {

// The cases have OpenCL bindings of one width and with the same features. A kernel's parameters are
// one buffer, `uint count`, and each column's offset in the buffer.
Source opencl_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user = std::nullopt,
                     const Literals& literals = default_literals);

}  // namespace ulpgate
