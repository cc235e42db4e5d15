#include "suites/cuda_bounds.h"

#include <algorithm>

namespace ulpgate {
namespace {

constexpr std::string_view kOldGuide = "CUDA C++ Programming Guide 11.x, Mathematical Functions";
constexpr std::string_view kBetweenGuides =
    "the looser of the bounds in the CUDA Programming Guides for 11.x and 13.0";

Clause clause(Tolerance tolerance, std::vector<Region> where = {}) {
  return {.tolerance = tolerance, .where = std::move(where), .source = std::string(kGuide)};
}

Clause before(int major, std::string_view source, Clause clause) {
  clause.before = Version{major};
  clause.source = source;
  return clause;
}

Clause unbounded(double low, double high) { return clause(kUnbounded, {{{low, high}}}); }

}  // namespace

Bound steps(double count, std::string_view source) {
  return {{.tolerance = {.steps = count}, .source = std::string(source)}};
}

Bound changed(double old_steps, double steps) {
  return {before(12, kOldGuide, clause({.steps = old_steps})),
          before(13, kBetweenGuides, clause({.steps = std::max(old_steps, steps)})),
          clause({.steps = steps})};
}

Bound bessel(double steps, double absolute) {
  return {clause({.absolute = absolute}, {{.interval = {.low = 8}, .of_magnitude = true}}),
          clause({.steps = steps})};
}

Bound lgamma_f32() { return {unbounded(-10.001, -2.264), clause({.steps = 6})}; }

Bound lgamma_f64() {
  return {before(12, kOldGuide, unbounded(-11.0001, -2.2637)),
          before(12, kOldGuide, clause({.steps = 4})),
          before(13, kBetweenGuides, unbounded(-23.0001, -2.2637)),
          before(13, kBetweenGuides, clause({.steps = 4})),
          unbounded(-23.0001, -2.2637),
          clause({.steps = 4})};
}

}  // namespace ulpgate
