#include "suites/narrow/types.h"

#include "reference/narrow/narrow.h"

namespace ulpgate::narrow {

std::string Half::spell(std::string_view pattern) const {
  std::string name(pattern);
  for (auto gap = name.find("{}"); gap != std::string::npos; gap = name.find("{}")) {
    name.replace(gap, 2, word);
  }
  return name;
}

// Cases with the same headers are compiled together, so all of them name the wrappers.
Binding Half::binding(std::string callable, Bound bound) const {
  Binding made{.callable = std::move(callable),
               .headers = {std::string(header), "narrow.cuh"},
               .bound = std::move(bound)};
  if (is_bf16()) {
    made.least_architecture = 80;
    made.emulated_from = kWiderHeaders;
  }
  return made;
}

std::vector<Function> for_each_lane(const Function& scalar, std::size_t lanes) {
  std::vector<Function> references;
  for (std::size_t lane = 0; lane < lanes; ++lane)
    references.push_back(in_lane(scalar, lane, lanes));
  return references;
}

LaneDraw in_each_lane(LaneDraw draw) {
  return [draw = std::move(draw)](Random& random, const Format& format) {
    const std::array lanes{draw(random, format), draw(random, format)};
    Point point{};
    for (std::size_t i = 0; i < kMaxScalars; ++i) point[i] = lanes[i % 2][i / 2];
    return point;
  };
}

}  // namespace ulpgate::narrow
