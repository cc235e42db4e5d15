// The ptx suite: the approximate instructions, and the .ftz and .sat forms of the exact ones.
#include <cfloat>
#include <cmath>

#include "reference/columns.h"
#include "reference/functions/functions.h"
#include "reference/functions/instructions.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/fast_bounds.h"
#include "suites/landmarks.h"
#include "suites/rounded.h"
#include "suites/suites.h"

namespace ulpgate {
namespace ptx {
namespace {

using Cases = std::vector<Case>;
using fast_bounds::from_ptx;

// In plain registers, so that no header of the toolkit comes between.
constexpr Type kHalfBits{"f16", &kF16, "unsigned short"};
constexpr Type kBrainBits{"bf16", &kBf16, "unsigned short"};

// Only the instruction's own .ftz flushes, whatever the mode.
Case& add(Cases& cases, Family family, const std::string& modifiers = "") {
  const std::string name = std::string(family.name) + modifiers;
  family.name = name;
  add_family(cases, "ptx", family);
  Case& added = cases.back();
  added.cuda->callable = "ulpgate::" + name + "_" + std::string(added.signature.arguments[0].name);
  added.cuda->headers = {"ptx.cuh"};
  added.cuda->subnormals = name.find("_ftz") != name.npos ? Subnormals::flushed : Subnormals::kept;
  added.cuda->subnormals_under_ftz = Subnormals::kept;
  return added;
}

void add_with_and_without_ftz(Cases& cases, const Family& family) {
  add(cases, family);
  add(cases, family, "_ftz");
}

// The manual's table makes the result at zero exact.
Bound exact_at_zero(Bound bound) {
  bound.insert(bound.begin(), from_ptx({}, {{{0, 0}}}));
  return bound;
}

// The same goes for results of zero and one at the infinities.
Bound with_exact_limits(Bound bound) {
  bound.insert(bound.begin(), from_ptx({}, {{{kInfinity, kInfinity}, 0, true}}));
  return exact_at_zero(std::move(bound));
}

// clang-format off
void add_f32_approximations(Cases& cases) {
  const auto both = [&](const Family& family) { add_with_and_without_ftz(cases, family); };
  both({.name = "div_approx", .shape = kBinary, .reference = ref::divide_by_flushed_reciprocal,
        .f32 = fast_bounds::ptx_divide(),
        .typical = {{1, 2}, {1, 2}}, .draw = draws::extreme_quotient});
  both({.name = "div_full", .shape = kBinary, .reference = ref::divide,
        .f32 = {from_ptx({.ulp = 2})},
        .typical = {{1, 2}, {1, 2}}, .draw = draws::extreme_quotient});
  both({.name = "rcp_approx", .reference = ref::reciprocal,
        .f32 = with_exact_limits({from_ptx({.ulp = 1})}), .typical = {{1, 2}}});
  both({.name = "sqrt_approx", .reference = ref::sqrt, .f32 = {from_ptx({.relative = 0x1p-23})},
        .typical = {{1, 4}}, .landmarks = landmarks::squares_and_cubes});
  both({.name = "rsqrt_approx", .reference = ref::rsqrt,
        .f32 = {from_ptx({.relative = std::exp2(-22.9)})},
        .typical = {{1, 4}}, .landmarks = landmarks::squares_and_cubes});
  both({.name = "sin_approx", .reference = ref::sin, .f32 = fast_bounds::ptx_sine(),
        .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  both({.name = "cos_approx", .reference = ref::cos, .f32 = fast_bounds::ptx_sine(),
        .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  both({.name = "lg2_approx", .reference = ref::log2, .f32 = fast_bounds::ptx_log2(),
        .typical = {{0.25, 4}}, .draw = draws::near_unit});
  both({.name = "ex2_approx", .reference = ref::exp2,
        .f32 = with_exact_limits({from_ptx({.steps = 2})}),
        .typical = {{-151, 129}}, .landmarks = landmarks::integers, .draw = draws::near_unit});
  add(cases, {.name = "tanh_approx", .reference = ref::tanh,
              .f32 = with_exact_limits({from_ptx({}, {{{.high = FLT_MIN - FLT_TRUE_MIN}, 0, true}}),
                                        from_ptx({.relative = 0x1p-11})}),
              .typical = {{-10, 10}}, .draw = draws::near_unit}).cuda->least_architecture = 75;
}
// clang-format on

BitModel fixed_bits() {
  constexpr Bits kUpperWord = 0xffffffff00000000;
  constexpr Bits kCanonicalNan = 0x7fffffff00000000;
  return bit_model([](Bits x) { return kF64.is_nan(x & kUpperWord) ? kCanonicalNan : 0; });
}

// These read the upper word of an f64 and write only that, so some NaNs read as infinities.
void add_upper_word_form(Cases& cases, std::string_view name, Reference reference) {
  const Clause bound{.tolerance = {.relative = 0x1p-19 + 0x1p-22},
                     .source = "ours: the f32 form's bound, and two cuts to 20 fraction bits"};
  Case& value =
      add(cases, {.name = name, .reference = reference, .f64 = {bound}, .typical = {{1, 4}}});
  value.references[0].latitude = [](const Point& at) {
    return std::isnan(at[0]) ? Latitude::any_result : Latitude::none;
  };

  Case bits = value;
  bits.id += "_bits";
  bits.signature.results = {kUnsignedLong};
  bits.references = {{.bits = fixed_bits()}};
  bits.cuda->callable = "ulpgate::fixed_bits<" + bits.cuda->callable + ">";
  bits.cuda->bound = {from_ptx({})};
  cases.push_back(std::move(bits));
}

void add_f64_approximations(Cases& cases) {
  add_upper_word_form(cases, "rcp_approx_ftz", ref::reciprocal);
  add_upper_word_form(cases, "rsqrt_approx_ftz", ref::rsqrt);
  add(cases, {.name = "rsqrt_approx",
              .reference = ref::rsqrt,
              .f64 = steps(1, "ours: the guide's bound for rsqrt, which is this one instruction"),
              .typical = {{1, 4}},
              .landmarks = landmarks::squares_and_cubes});
}

void add_narrow(Cases& cases, const Type& type, std::string_view name, Reference reference,
                const Bound& bound) {
  Case& scalar = add(cases, {.name = name,
                             .shape = {.arguments = {&type}, .results = {&type}},
                             .reference = reference,
                             .f32 = with_exact_limits(bound),
                             .typical = {{-16, 16}}});
  scalar.cuda->least_architecture = type.format == &kBf16 ? 90 : 75;

  Case packed = scalar;
  packed.id += "_x2";
  packed.signature.results.push_back(type);
  packed.references.push_back(scalar.references[0]);
  packed.cuda->callable = "ulpgate::in_each_lane<" + scalar.cuda->callable + "x2>";
  cases.push_back(std::move(packed));
}

void add_narrow_approximations(Cases& cases) {
  add_narrow(cases, kHalfBits, "tanh_approx", ref::tanh,
             {from_ptx({.absolute = std::exp2(-10.987)})});
  add_narrow(cases, kBrainBits, "tanh_approx", ref::tanh, {from_ptx({.absolute = 0x1p-8})});
  const Clause subnormal{.tolerance = {.absolute = std::exp2(-9.9 - 14)},
                         .where = {{{.high = -14}}},
                         .source = "ours: the manual's bound at the least normal result"};
  add_narrow(cases, kHalfBits, "ex2_approx", ref::exp2,
             {subnormal, from_ptx({.relative = std::exp2(-9.9)})});
  add_narrow(cases, kBrainBits, "ex2_approx_ftz", ref::exp2, {from_ptx({.relative = 0x1p-7})});
}

void add_exact_forms(Cases& cases, const rounded::Operation& operation) {
  const auto form = [&](const rounded::Direction& direction, std::string_view modifiers) -> Case& {
    Family family = operation.family(direction.rounding);
    family.name = operation.name;
    family.f32 = {from_ptx({})};
    Case& added = add(cases, family, "_" + std::string(direction.ptx) + std::string(modifiers));
    added.rounding = direction.rounding;
    return added;
  };
  for (const rounded::Direction& direction : rounded::kDirections) form(direction, "_ftz");
  if (!operation.is_multiply_add) return;
  for (const std::string_view modifiers : {"_sat", "_ftz_sat"}) {
    Function& reference = form(rounded::kDirections[0], modifiers).references[0];
    reference = ref::saturated(reference);
  }
}

void add_extremum(Cases& cases, std::string_view name, Reference reference) {
  add(cases, {.name = name,
              .shape = kBinary,
              .reference = reference,
              .f32 = {from_ptx({})},
              .draw = draws::nearly_equal});
}

}  // namespace
}  // namespace ptx

void add_ptx_suite(std::vector<Case>& cases) {
  ptx::add_f32_approximations(cases);
  ptx::add_f64_approximations(cases);
  ptx::add_narrow_approximations(cases);
  for (const rounded::Operation& operation : rounded::operations()) {
    ptx::add_exact_forms(cases, operation);
  }
  ptx::add_extremum(cases, "min_ftz", ref::minimum_number);
  ptx::add_extremum(cases, "max_ftz", ref::maximum_number);
}

}  // namespace ulpgate
