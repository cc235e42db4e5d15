#include "reference/depth.h"

#include <array>

#include "reference/names.h"

namespace ulpgate {

constexpr std::array<std::string_view, 3> kDepthNames{"quick", "deep", "exhaustive"};

std::string_view name_of(Depth depth) { return kDepthNames[static_cast<std::size_t>(depth)]; }
Depth parse_depth(std::string_view name) { return parse_name<Depth>(kDepthNames, "depth", name); }

}  // namespace ulpgate
