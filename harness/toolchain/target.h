// What NVRTC compiles for, and the flags that say so.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/mode.h"

namespace ulpgate {

struct Architecture {
  int number = 90;
  std::string suffix;  // "a" in sm_120a.
};

Architecture parse_architecture(std::string_view text);  // Throws UsageError.
std::string to_string(const Architecture& architecture);

enum class CodeForm : std::uint8_t { ptx, cubin };

struct Target {
  Architecture architecture;
  CodeForm form = CodeForm::ptx;
};

std::string flag_for(const Target& target);
std::vector<std::string> flags_for(Mode mode);

}  // namespace ulpgate
