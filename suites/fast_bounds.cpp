#include "suites/fast_bounds.h"

#include <cfloat>
#include <cmath>
#include <numbers>

#include "reference/functions/instructions.h"
#include "suites/cuda_bounds.h"

namespace ulpgate::fast_bounds {
namespace {

constexpr double kHalfTurn = std::numbers::pi;
constexpr double kLog2OfSineError = -21.41;
constexpr double kLog2OfCosineError = -21.19;  // The guide for 13.1 alone gives -21.41.
constexpr std::string_view kDivideHeader = "CUDA Math API, __fdividef";

constexpr Region kAroundOne{{0.5, 2}};
constexpr Region kHugeDivisor{{ref::kGreatestInvertible * (1 + 0x1p-23), FLT_MAX}, 1, true};
constexpr Region kSubnormalDivisor{{FLT_TRUE_MIN, FLT_MIN - FLT_TRUE_MIN}, 1, true};
constexpr Region up_to(double magnitude) { return {{.high = magnitude}, 0, true}; }

Clause stated(std::string_view source, Tolerance tolerance, std::vector<Region> where = {}) {
  return {.tolerance = tolerance, .where = std::move(where), .source = std::string(source)};
}

Bound growing_with_x(double slope, const std::string& text) {
  const auto at = [slope](const Point& point) {
    return Tolerance{.steps = 2 + std::floor(std::abs(slope * point[0]))};
  };
  return {{.formula = Formula{text, at, true}, .source = std::string(kGuide)}};
}

Bound logarithm(double log2_of_error, double steps) {
  return {stated(kGuide, {.absolute = std::exp2(log2_of_error)}, {kAroundOne}),
          stated(kGuide, {.steps = steps})};
}

// The guide only says "larger" beyond pi. The intrinsic is one instruction, so PTX's bounds hold.
Bound sinusoid(double log2_of_error, std::string_view source) {
  Bound bound = ptx_sine();
  bound.insert(bound.begin() + 1,
               stated(source, {.absolute = std::exp2(log2_of_error)}, {up_to(kHalfTurn)}));
  return bound;
}

// With errors of at most e in the sine and the cosine, their quotient is off by at most
// e (1 + |tan|) / (|cos| - e). The division adds 2 steps, which are below 2^-21 of it.
Tolerance tangent_tolerance(double x, double error) {
  const double least_cosine = std::abs(std::cos(x)) - error;
  if (least_cosine <= 0) return kUnspecified;
  const double tangent = std::abs(std::tan(x));
  const double carried = error * (1 + tangent) / least_cosine;
  return {.absolute = carried + (tangent + carried) * 0x1p-21};
}

// Whether exp2(y * log2(x)) is NaN or loses the sign, where pow has a rule of its own. A subnormal
// argument may have been flushed.
bool is_special_power(double x, double y) {
  const bool zero_exponent = std::abs(y) < FLT_MIN;
  if (std::signbit(x) && (y == std::trunc(y) || !std::isnormal(static_cast<float>(x)))) return true;
  if (zero_exponent) return x < 0 || !std::isnormal(static_cast<float>(x));
  return x == 1 && !std::isfinite(y);
}

// An error d in the exponent moves the result by at most d ln(2) 2^24 steps. exp2f adds 2, and
// rounding 1. From d = 1/2 on, not even overflow can be told.
Tolerance power_tolerance(const Point& point) {
  const double x = std::abs(point[0]);
  const double y = std::abs(point[1]);
  const double size = std::abs(std::log2(x));
  const bool special = is_special_power(point[0], point[1]);
  if (!std::isfinite(size * y)) return {.any_result = special};
  const double of_logarithm = contains({kAroundOne}, {x}) ? 0x1p-22 : 2.5 * 0x1p-23 * size;
  const double d = y * (of_logarithm + (size + of_logarithm) * 0x1p-24);
  const bool saturates = y * size - d > 151;
  if (saturates) return {.any_result = special};
  return {.steps = 3 + std::floor(d * std::numbers::ln2 * 0x1p24),
          .any_result = special || d >= 0.5};
}

}  // namespace

Clause from_ptx(Tolerance tolerance, std::vector<Region> where) {
  return stated(kPtxManual, tolerance, std::move(where));
}

// The manual's table makes the results at zero exact.
Bound ptx_sine() {
  return {from_ptx({}, {up_to(0)}),
          from_ptx({.absolute = std::exp2(-20.5)}, {up_to(2 * kHalfTurn)}),
          from_ptx({.absolute = std::exp2(-14.7)}, {up_to(100 * kHalfTurn)}), from_ptx(kUnbounded)};
}

Bound ptx_log2() {
  return {from_ptx({.absolute = 0x1p-22}, {{{0.5 + 0x1p-24, 2 - 0x1p-23}}}),
          from_ptx({.relative = 0x1p-22})};
}

Bound ptx_divide() {
  return {from_ptx({}, {kHugeDivisor}), from_ptx(kUnspecified, {kSubnormalDivisor}),
          from_ptx({.ulp = 2})};
}

Bound exp() { return growing_with_x(1.173, "2 + floor(|1.173 x|) steps"); }
Bound exp10() { return growing_with_x(2.97, "2 + floor(|2.97 x|) steps"); }
Bound log() { return logarithm(-21.41, 3); }
Bound log2() { return logarithm(-22, 2); }
Bound log10() { return logarithm(-24, 3); }
Bound sin() { return sinusoid(kLog2OfSineError, kGuide); }
Bound cos() { return sinusoid(kLog2OfCosineError, kGuide130); }
Bound tanh() { return {stated(kGuide, {.relative = 0x1p-11})}; }

Bound tan() {
  Bound bound = cos();
  for (Clause& clause : bound) {
    clause.source = "ours: the guide's __sinf(x) / __cosf(x), with the cosine's bound for both";
    const double error = clause.tolerance.absolute;
    if (error == 0) continue;
    // Up to pi, the tolerance has no minimum inside a binade.
    clause.formula =
        Formula{"absolute e (1 + |tan x|) / (|cos x| - e) plus relative 2^-21, with e the " +
                    describe(Clause{.tolerance = clause.tolerance}) + " of the cosine",
                [error](const Point& point) { return tangent_tolerance(point[0], error); },
                clause.where[0].interval.high <= kHalfTurn};
  }
  // The cosine may be zero anywhere beyond, but an infinity or NaN still gives NaN.
  bound.insert(bound.end() - 1, stated(bound.back().source, kUnspecified, {up_to(FLT_MAX)}));
  bound.back().tolerance = {};
  return bound;
}

Bound pow() {
  return {{.formula = Formula{"3 + floor(2^24 ln(2) d) steps, with d the error of y * __log2f(x); "
                              "unspecified where that is NaN and pow is not, or d >= 1/2",
                              power_tolerance, true},
           .source = "ours: the guide's exp2f(y * __log2f(x)), with the bounds of its parts"}};
}

Bound divide() {
  return {stated(kDivideHeader, {}, {kHugeDivisor}),
          stated(kGuide, kUnspecified, {kSubnormalDivisor}), stated(kGuide, {.steps = 2})};
}

Bound divide_operator() {
  const Region infinite_dividend{{kInfinity, kInfinity}, 0, true};
  constexpr double kUpToZero = 1 + 0x1p-40;  // Errors are measured rounded up.
  return {stated(kDivideHeader, kUnspecified, {infinite_dividend, kHugeDivisor}),
          stated(kDivideHeader, {.steps = 2, .relative = kUpToZero}, {kHugeDivisor}),
          divide().back()};
}

}  // namespace ulpgate::fast_bounds
