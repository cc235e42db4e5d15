// Writes the kernels of cases in OpenCL C.
#pragma once

#include "harness/run/kernel_source.h"

namespace ulpgate {

std::string scalar_name(const Format& format);
// A test gives an int for a scalar, and for a vector integers as wide as its argument's lanes.
const Format& result_lane(const Format& result, const Format& argument, unsigned width);
// The body has ulpgate_item and ulpgate_column_0 onward. If `guarded`, work-items that are left
// over leave first.
std::string opencl_kernel(const std::string& name, std::span<const Format* const> columns,
                          bool guarded, const std::string& body);

// The cases have OpenCL bindings of one width and with the same features. A kernel's parameters are
// one buffer, `uint count`, and each column's offset in the buffer.
Source opencl_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user = std::nullopt,
                     const Literals& literals = default_literals, const KernelText& other = {});

}  // namespace ulpgate
