// Compiles the kernels of many cases: in batches, and so that a bad one costs only its own case.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/run/kernel_source.h"
#include "harness/run/runner.h"

namespace ulpgate {

// Exactly one member is set.
struct BuiltKernel {
  std::unique_ptr<Kernel> kernel;
  std::string skipped;  // Why this device or toolkit cannot have the case.
  std::string error;
  std::string code_digest;
};

// One for each case, in order. Throws UsageError if `implementation` cannot be read or compiled.
std::vector<BuiltKernel> build_kernels(Device& device, std::span<const Case* const> cases,
                                       Mode mode,
                                       const std::optional<Implementation>& implementation = {},
                                       const Literals& literals = default_literals,
                                       const KernelText& other = {});

}  // namespace ulpgate
