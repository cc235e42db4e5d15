#include "suites/cuda_bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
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

template <class T>
T flushed(T x) {
  return std::abs(x) < std::numeric_limits<T>::min() ? std::copysign(T{0}, x) : x;
}

// Widens `tolerance` just enough to reach from the unfused x y + z to the other right results.
template <class T>
void admit_fusing(T x, T y, T z, bool flushes, Tolerance& tolerance) {
  constexpr double kU = std::numeric_limits<T>::epsilon() / 2;
  const T product = x * y;
  const T unfused = product + z;
  const auto admit = [&](T other) {
    const T wanted = flushes ? flushed(unfused) : unfused;
    if (flushes) other = flushed(other);
    if (std::isnan(other) && std::isnan(wanted)) return;
    if (other == wanted && std::signbit(other) == std::signbit(wanted)) return;
    // No distance leads from one zero to the other, or from an overflowed product to a number.
    if (other == wanted || !std::isfinite(product)) tolerance.any_result = true;
    tolerance.steps = 1;
    const double gap = std::abs(double{other} - unfused) + kU * std::abs(unfused);
    if (std::isfinite(gap)) tolerance.absolute = std::max(tolerance.absolute, gap * (1 + 4 * kU));
  };
  const T fused = std::fma(x, y, z);
  admit(fused);
  if (!flushes) return;
  // A value that rounds up to the least normal number may be flushed too.
  if (std::abs(fused) == std::numeric_limits<T>::min()) admit(0 * fused);
  if (std::abs(product) <= std::numeric_limits<T>::min()) admit(0 * product + z);
}

template <class T>
Clause fused_or_not(bool flushes) {
  const auto tolerance = [flushes](const Point& at) {
    const auto [x, y, z] = std::array{T(at[0]), T(at[1]), T(at[2])};
    Tolerance widened;
    admit_fusing(x, y, z, flushes, widened);
    if (flushes) admit_fusing(flushed(x), flushed(y), flushed(z), flushes, widened);
    return widened;
  };
  return {.formula = Formula{"as far as the fused result is; unspecified if that is the other "
                             "zero, or differs because x y overflows",
                             tolerance},
          .source = "ours: the compiler may fuse the product into the sum"};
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
// by one more. A relative error of u is at most one ulp, and less in a subnormal result, whose
// rounding takes one more. For a huge n, only an x near 1 stays in range. Squaring 1 + d is off by
// at most d^2, so repeated squaring then loses less than 1/8, and the sign is never in doubt.
Bound repeated_multiplication(const Format& format) {
  const auto tolerance = [u = std::ldexp(1.0, -format.precision),
                          least = to_double(format, format.least_normal())](const Point& at) {
    const double x = std::abs(at[0]);
    int exponent = 0;
    if (at[1] == 0 || !std::isfinite(x) || std::frexp(x, &exponent) <= 0.5) return Tolerance{};
    const double relative = std::min(std::expm1(std::abs(at[1]) * u), 0.125);
    return Tolerance{.ulp = 1 + relative / u * std::min(std::pow(x, at[1]) / least, 1.0)};
  };
  return {by_formula(fmt::format("1 + min((1 + u)^|n| - 1, 1/8) / u ulp, with u = 2^-{}, and less "
                                 "for a subnormal result; 0 steps for n = 0 or a power of two",
                                 format.precision),
                     tolerance,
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

Bound fused_unless_forbidden(const Format& format) {
  Clause forbidden = clause({});
  forbidden.modes = {Mode::no_fma};
  if (&format != &kF32) return {forbidden, fused_or_not<double>(false)};
  Clause flushing = fused_or_not<float>(true);
  flushing.modes = {Mode::ftz, Mode::fast_math};
  return {forbidden, flushing, fused_or_not<float>(false)};
}

// Scaling and squaring four coordinates and adding them costs 6 u, which the root halves. The root
// or reciprocal root adds at most 2.5 ulp, and undoing the scaling 0.5.
Bound norm_of_four() {
  return {{.tolerance = {.ulp = 6}, .source = "ours: a scaled sum of four squares, and its root"}};
}

}  // namespace ulpgate
