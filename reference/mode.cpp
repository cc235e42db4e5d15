#include "reference/mode.h"

#include <array>

#include "reference/names.h"

namespace ulpgate {

constexpr std::array<std::string_view, 6> kModeNames{"default", "ftz",         "fast-math",
                                                     "no-fma",  "unoptimized", "literal"};

std::string_view name_of(Mode mode) { return kModeNames[static_cast<std::size_t>(mode)]; }
Mode parse_mode(std::string_view name) { return parse_name<Mode>(kModeNames, "mode", name); }

}  // namespace ulpgate
