// The ways in which a kernel can be compiled.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate {

enum class Mode : std::uint8_t { standard };

std::string_view name_of(Mode mode);
Mode parse_mode(std::string_view name);  // Throws UsageError.

}  // namespace ulpgate
