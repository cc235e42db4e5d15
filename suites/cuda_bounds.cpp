#include "suites/cuda_bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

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

Clause by_formula(std::string text, std::function<Tolerance(const Point&)> at, std::string source) {
  return {.formula = Formula{.text = std::move(text), .at = std::move(at), .monotonic = true},
          .source = std::move(source)};
}

Tolerance ynf_tolerance(const Point& at) {
  if (std::abs(at[1]) >= at[0]) return {.absolute = 2.2e-6};
  return {.steps = std::ceil(2 + 2.5 * at[0])};
}

// The recurrence starts from y0 and y1, and the guide allows ynf 2.5 steps for each order. By the
// Wronskian, an absolute error d in the two becomes at most sqrt(pi x) d (|Yn| + |Jn|).
Tolerance yn_tolerance(const Point& at) {
  constexpr double kOfY0 = 5e-12;
  const double order = at[0];
  const double x = std::abs(at[1]);
  if (x > 1.5 * order) return {.absolute = kOfY0};
  const double carried = 2 * std::sqrt(std::numbers::pi * x) * kOfY0;
  if (x >= order) return {.absolute = carried};
  return x >= 8 ? Tolerance{.relative = carried} : Tolerance{.steps = std::ceil(7 + 2.5 * order)};
}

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

Bound jn_absolute(double absolute) {
  return {clause({.absolute = absolute}, {{{128, 128}}}),
          {.tolerance = {.absolute = absolute},
           .source = "ours: the guide's bound for order 128, since lower orders take fewer steps"}};
}

Bound yn_f32() {
  return {by_formula("ceil(2 + 2.5 n) steps for |x| < n, else absolute 2.2e-06", ynf_tolerance,
                     std::string(kGuide))};
}

Bound yn_f64() {
  return {by_formula(
      "absolute 5e-12 for |x| > 1.5 n, else absolute 1e-11 sqrt(pi |x|) for |x| >= n, else "
      "relative 1e-11 sqrt(pi |x|) for |x| >= 8, else ceil(7 + 2.5 n) steps",
      yn_tolerance,
      std::string(kGuide) + " for |x| > 1.5 n; ours below: y0's and y1's bounds, by recurrence")};
}

// However the factors are grouped, x^|n| is off by at most |n| - 1 roundings, and its reciprocal
// by one more. A relative error of u is at most one ulp; one more ulp allows for a subnormal
// result.
Bound repeated_multiplication(const Format& format) {
  const double u = std::ldexp(1.0, -format.precision);
  return {by_formula(
      fmt::format("1 + ((1 + u)^|n| - 1) / u ulp, with u = 2^-{}", format.precision),
      [u](const Point& at) { return Tolerance{.ulp = 1 + std::expm1(std::abs(at[1]) * u) / u}; },
      "ours: |n| - 1 multiplications and a reciprocal, each correctly rounded")};
}

Bound unfused(const Format& format) {
  if (&format != &kF32) return steps(0);
  Clause flushing = by_formula(
      "0 steps, but unspecified for a subnormal x y",
      [](const Point& at) { return Tolerance{.any_result = std::abs(at[0] * at[1]) < 0x1p-126}; },
      std::string(kGuide));
  flushing.modes = {Mode::ftz, Mode::fast_math};
  return {flushing, clause({})};
}

// Fusing saves the product's rounding, and the sum is then rounded: u |x y| + u (|x y| + |z|).
Bound fused_unless_forbidden(const Format& format) {
  const auto tolerance = [u = std::ldexp(1.0, -format.precision),
                          least = to_double(format, format.least_normal()),
                          largest = to_double(format, format.largest_finite())](const Point& at) {
    const double product = std::abs(at[0] * at[1]);
    const double size = 2 * product + std::abs(at[2]);
    if (!std::isfinite(at[0]) || !std::isfinite(at[1]) || std::isnan(at[2])) return Tolerance{};
    if (product < least / u || size > largest) return Tolerance{.any_result = true};
    return Tolerance{.steps = 1, .absolute = size * u * (1 + 4 * u)};
  };
  Clause forbidden = clause({});
  forbidden.modes = {Mode::no_fma};
  return {forbidden, by_formula(fmt::format("1 step or absolute 2^-{} (2 |x y| + |z|); unspecified "
                                            "near overflow and where x y nears underflow",
                                            format.precision),
                                tolerance, "ours: the compiler may fuse the product into the sum")};
}

// Scaling and squaring four coordinates and adding them costs 6 u, which the root halves. The root
// or reciprocal root adds at most 2.5 ulp, and undoing the scaling 0.5.
Bound norm_of_four() {
  return {{.tolerance = {.ulp = 6}, .source = "ours: a scaled sum of four squares, and its root"}};
}

}  // namespace ulpgate
