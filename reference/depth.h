// How many inputs a run tries.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate {

enum class Depth : std::uint8_t { quick, deep, exhaustive };

std::string_view name_of(Depth depth);
Depth parse_depth(std::string_view name);  // Throws UsageError.

}  // namespace ulpgate
