// Writes the kernels that apply cases' callables to columns of inputs.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "harness/device/device.h"
#include "harness/run/user_code.h"
#include "suites/case.h"

namespace ulpgate {

// The inputs that a case's kernel has as constants in mode `literal`. It writes no result for
// others.
using Literals = std::function<std::vector<Values>(const Case&)>;
std::vector<Values> default_literals(const Case& subject);
bool takes_literals(const Case& subject, Mode mode);

// Writes another kernel than the usual one, under the same name.
using KernelText = std::function<std::string(const Case&, const std::string& callable)>;

std::string kernel_name(const Case& subject);
std::string_view storage_type(const Format& format);  // The unsigned type of its size.

// One kernel for each case, as device.h describes them. Every case has a CUDA binding.
Source kernel_source(std::span<const Case* const> cases, Mode mode,
                     const std::optional<UserCode>& user = std::nullopt,
                     const Literals& literals = default_literals, const KernelText& other = {});

}  // namespace ulpgate
