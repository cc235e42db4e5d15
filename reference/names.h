// Looks up an enumerator in a table of its names.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "reference/errors.h"

namespace ulpgate {

// `names` is in the enumerators' order. `what` is the noun for the error message.
template <class Enum>
Enum parse_name(std::span<const std::string_view> names, std::string_view what,
                std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    throw UsageError(
        fmt::format("unknown {} '{}': choose from {}", what, name, fmt::join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace ulpgate
