#include "suites/opencl/bounds.h"

#include <cmath>
#include <map>
#include <numbers>

namespace ulpgate::opencl {
namespace {

constexpr std::string_view kRelaxed = "OpenCL C 3.0, ULP values with unsafe math optimizations";
constexpr std::string_view kDerived =
    "ours: the formula that OpenCL C 3.0 allows with unsafe math optimizations, and its parts' "
    "bounds";

Region magnitudes(double low, double high, std::size_t argument = 0) {
  return {{low, high}, argument, true};
}

Region at_most(double high) { return magnitudes(-kInfinity, high); }

Clause stated(Tolerance tolerance, std::vector<Region> where = {}) {
  return {.tolerance = tolerance, .where = std::move(where), .source = std::string(kRelaxed)};
}

Clause derived(Tolerance tolerance, std::vector<Region> where = {}) {
  return {.tolerance = tolerance, .where = std::move(where), .source = std::string(kDerived)};
}

Clause growing_with_argument() {
  Clause clause = stated({});
  clause.formula = {
      "3 + floor(|2 x|) ulp",
      [](const Point& at) { return Tolerance{.ulp = 3 + std::floor(std::abs(2 * at[0]))}; }, true};
  return clause;
}

// The quotient of a sine and a cosine that are each within 2^-11. Up to an eighth of a turn the
// cosine is above 0.7, and up to `near_pole` both are above 0.07.
Bound tangent(double eighth, double near_pole) {
  return {derived({.absolute = 0x1p-9}, {at_most(eighth)}),
          derived({.relative = 0x1p-6}, {at_most(near_pole)}), derived(kUnspecified)};
}

std::map<std::string_view, Bound> relaxed_bounds() {
  const Clause coarse = stated({.ulp = 8192});
  const Clause open = stated(kUnspecified);
  const Bound inverse{stated({.ulp = 4096})};
  const Bound circular{stated({.absolute = 0x1p-11}, {at_most(std::numbers::pi)}), open};
  const Bound half_turns{stated({.absolute = 0x1p-11}, {at_most(1)}), open};
  const Bound logarithm{stated({.absolute = 0x1p-21}, {{{0.5, 2}}}), stated({.ulp = 3})};
  const Bound hyperbolic{stated({.ulp = 8192}, {at_most(88)}), open};
  const std::vector divisible{magnitudes(0x1p-62, 0x1p62), magnitudes(0x1p-62, 0x1p62, 1)};
  const Bound angle{derived({.ulp = 8192}, divisible), derived(kUnspecified)};
  // A logarithm near 1 is only within 2^-21, and its argument was rounded.
  const Tolerance through_logarithm{.ulp = 8192, .absolute = 0x1p-19};
  // exp2(y * log2(x)) multiplies that error by y.
  const Bound power{stated(kUnspecified, {magnitudes(0, 0), magnitudes(0, 0, 1)}),
                    stated(kUnspecified, {{{.high = 0}}, magnitudes(0x1p24, kInfinity, 1)}),
                    derived(kUnspecified, {magnitudes(0.5, 2), magnitudes(512, kInfinity, 1)}),
                    coarse};
  return {{"rcp", {stated({.ulp = 2.5}, {magnitudes(0x1p-126, 0x1p126)}), open}},
          {"div", {stated({.ulp = 2.5}, divisible), open}},
          {"acos", inverse},
          {"asin", inverse},
          {"atan", inverse},
          {"acospi", {coarse}},
          {"asinpi", {coarse}},
          {"atanpi", {coarse}},
          {"atan2", angle},
          {"atan2pi", angle},
          // The square overflows, and for a negative x the sum cancels.
          {"acosh", {derived(through_logarithm, {at_most(0x1p63)}), derived(kUnspecified)}},
          {"asinh", {derived(through_logarithm, {{{-16, 0x1p63}}}), derived(kUnspecified)}},
          {"atanh", {derived(through_logarithm)}},
          {"log1p", {derived(through_logarithm)}},
          {"expm1", {derived({.ulp = 8192, .absolute = 0x1p-21})}},
          {"cbrt", {coarse}},
          {"rootn", {coarse}},
          {"sin", circular},
          {"cos", circular},
          {"sincos", circular},
          {"sinpi", half_turns},
          {"cospi", half_turns},
          {"tan", tangent(0.785, 1.5)},
          {"tanpi", tangent(0.25, 0.47)},
          {"sinh", hyperbolic},
          {"cosh", hyperbolic},
          {"tanh", {coarse}},
          {"exp", {growing_with_argument()}},
          {"exp2", {growing_with_argument()}},
          {"exp10", {coarse}},
          {"log", logarithm},
          {"log2", logarithm},
          {"log10", logarithm},
          {"pow", power},
          {"pown", power},
          {"powr", power}};
}

}  // namespace

Bound ulps(double count, std::string_view source) {
  return {{.tolerance = count == kInfinity ? kUnbounded : Tolerance{.ulp = count},
           .source = std::string(source)}};
}

Bound prescribed_results(int where) {
  Bound bound;
  for (const auto& [flag, region] : {std::pair{kAtZero, Region{{0, 0}}},
                                     {kAtOne, {{1, 1}}},
                                     {kAtTwo, {{2, 2}}},
                                     {kAtInfinity, magnitudes(kInfinity, kInfinity)},
                                     {kAtSecondZero, {{0, 0}, 1}},
                                     {kAtSecondInfinity, magnitudes(kInfinity, kInfinity, 1)}}) {
    if ((where & flag) == 0) continue;
    bound.push_back(
        {.where = {region},
         .modes = {Mode::standard, Mode::ftz, Mode::no_fma, Mode::unoptimized, Mode::literal},
         .source = "OpenCL C 3.0, Edge Case Behavior"});
  }
  return bound;
}

Bound relaxed_bound(std::string_view name) {
  static const std::map<std::string_view, Bound> bounds = relaxed_bounds();
  const auto found = bounds.find(name);
  Bound bound = found == bounds.end() ? Bound{} : found->second;
  for (Clause& clause : bound) clause.modes = {Mode::fast_math};
  return bound;
}

}  // namespace ulpgate::opencl
