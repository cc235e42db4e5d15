// The math suite's operations that have one right result.
#include "reference/functions/functions.h"
#include "reference/functions/instructions.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/hard_roundings.h"
#include "suites/landmarks.h"
#include "suites/math.h"

namespace ulpgate::math {
namespace {

constexpr Shape kTest{.results = {&kBoolean}};
constexpr Shape kComparison{.arguments = {&kReal, &kReal}, .results = {&kBoolean}};
constexpr std::string_view kIeee = "IEEE 754";
constexpr std::string_view kAsFmin = "CUDA Math API: min and max behave as fmin and fmax";

// clang-format off
void add_roundings(Cases& cases) {
  add(cases, {.name = "ceil", .reference = ref::ceil, .f32 = steps(0), .f64 = steps(0),
              .of_integers = true, .typical = {{-8, 8}},
              .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "floor", .reference = ref::floor, .f32 = steps(0), .f64 = steps(0),
              .of_integers = true, .typical = {{-8, 8}},
              .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "trunc", .reference = ref::trunc, .f32 = steps(0), .f64 = steps(0),
              .of_integers = true, .typical = {{-8, 8}},
              .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "round", .reference = ref::round, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "rint", .reference = ref::rint, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "nearbyint", .reference = ref::rint, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "fmod", .shape = kBinary, .reference = ref::fmod,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-100, 100}, {-4, 4}}, .draw = draws::near_multiple});
  add(cases, {.name = "remainder", .shape = kBinary, .reference = ref::remainder,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-100, 100}, {-4, 4}}, .draw = draws::near_multiple});
  add(cases, {.name = "lrint", .shape = {.results = {&kLong}}, .reference = ref::llrint,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "llrint", .shape = {.results = {&kLong}}, .reference = ref::llrint,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "lround", .shape = {.results = {&kLong}}, .reference = ref::llround,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "llround", .shape = {.results = {&kLong}}, .reference = ref::llround,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "modf", .shape = {.results = {&kReal, &kReal}},
              .reference = ref::modf_fraction, .second_reference = ref::trunc,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "remquo",
              .shape = {.arguments = {&kReal, &kReal}, .results = {&kReal, &kInt}},
              .reference = ref::remainder, .second_reference = ref::remquo_quotient,
              .cuda = "ulpgate::remquo{}", .f32 = steps(0), .f64 = steps(0),
              .typical = {{-100, 100}, {-4, 4}}, .draw = draws::near_multiple});
}

void add_manipulations(Cases& cases) {
  add(cases, {.name = "fabs", .reference = ref::fabs, .f32 = steps(0), .f64 = steps(0),
              .of_integers = true});
  add(cases, {.name = "logb", .reference = ref::logb, .f32 = steps(0), .f64 = steps(0)});
  add(cases, {.name = "copysign", .shape = kBinary, .reference = ref::copysign,
              .f32 = steps(0), .f64 = steps(0)});
  add(cases, {.name = "nextafter", .shape = kBinary, .reference = ref::nextafter,
              .f32 = steps(0), .f64 = steps(0), .draw = draws::nearly_equal});
  add(cases, {.name = "fdim", .shape = kBinary, .reference = ref::fdim,
              .f32 = steps(0), .f64 = steps(0), .draw = draws::nearly_equal});
  add(cases, {.name = "fmin", .shape = kBinary, .reference = ref::fmin,
              .f32 = steps(0), .f64 = steps(0), .draw = draws::nearly_equal});
  add(cases, {.name = "fmax", .shape = kBinary, .reference = ref::fmax,
              .f32 = steps(0), .f64 = steps(0), .draw = draws::nearly_equal});
  add(cases, {.name = "min", .shape = kBinary, .reference = ref::fmin, .cuda = "min",
              .f32 = steps(0, kAsFmin), .f64 = steps(0, kAsFmin), .draw = draws::nearly_equal});
  add(cases, {.name = "max", .shape = kBinary, .reference = ref::fmax, .cuda = "max",
              .f32 = steps(0, kAsFmin), .f64 = steps(0, kAsFmin), .draw = draws::nearly_equal});
  add(cases, {.name = "ilogb", .shape = {.results = {&kInt}}, .reference = ref::ilogb,
              .f32 = steps(0), .f64 = steps(0)});
  add(cases, {.name = "frexp", .shape = {.results = {&kReal, &kInt}},
              .reference = ref::frexp_fraction, .second_reference = ref::frexp_exponent,
              .f32 = steps(0), .f64 = steps(0)});
  add(cases, {.name = "ldexp", .shape = kRealAndInt, .reference = ref::ldexp,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-4, 4}, {-160, 160}}, .draw = hard_roundings::scaling});
  add(cases, {.name = "scalbn", .shape = kRealAndInt, .reference = ref::ldexp,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-4, 4}, {-160, 160}}, .draw = hard_roundings::scaling});
  add(cases, {.name = "scalbln", .shape = {.arguments = {&kReal, &kLong}}, .reference = ref::ldexp,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-4, 4}, {-160, 160}}, .draw = hard_roundings::scaling});
}

void add_arithmetic(Cases& cases) {
  add(cases, {.name = "add", .shape = kBinary, .reference = ref::add,
              .cuda = "ulpgate::add", .f32 = steps(0), .f64 = steps(0),
              .typical = {{-2, 2}, {-2, 2}}, .draw = hard_roundings::sum});
  add(cases, {.name = "sub", .shape = kBinary, .reference = ref::subtract,
              .cuda = "ulpgate::subtract", .f32 = steps(0), .f64 = steps(0),
              .typical = {{-2, 2}, {-2, 2}}, .draw = hard_roundings::sum});
  add(cases, {.name = "mul", .shape = kBinary, .reference = ref::multiply,
              .cuda = "ulpgate::multiply", .f32 = steps(0), .f64 = steps(0),
              .typical = {{-2, 2}, {-2, 2}}, .draw = hard_roundings::product});
  add(cases, {.name = "div", .shape = kBinary, .reference = ref::divide,
              .cuda = "ulpgate::divide", .f32 = steps(0), .f64 = steps(0),
              .typical = {{-2, 2}, {-2, 2}}, .draw = hard_roundings::quotient});
  add(cases, {.name = "fdivide", .shape = kBinary, .reference = ref::divide,
              .f32 = steps(0), .f64 = steps(0, "ours: undocumented, so held to the operator's bound"),
              .typical = {{1, 2}, {1, 2}}, .draw = hard_roundings::quotient});
  add(cases, {.name = "rcp", .reference = ref::reciprocal, .cuda = "ulpgate::reciprocal",
              .f32 = steps(0), .f64 = steps(0), .typical = {{1, 2}},
              .draw = hard_roundings::reciprocal});
  add(cases, {.name = "neg", .reference = ref::negate, .cuda = "ulpgate::negate",
              .f32 = steps(0, kIeee), .f64 = steps(0, kIeee)});
  add(cases, {.name = "fma", .shape = kTernary, .reference = ref::fma,
              .f32 = steps(0), .f64 = steps(0),
              .typical = {{-2, 2}, {-2, 2}, {-2, 2}}, .draw = hard_roundings::fused});
  add(cases, {.name = "mul_add", .shape = kTernary, .reference = ref::unfused_multiply_add,
              .cuda = "ulpgate::mul_add",
              .f32 = fused_unless_forbidden(kF32), .f64 = fused_unless_forbidden(kF64),
              .typical = {{-2, 2}, {-2, 2}, {-2, 2}}, .draw = draws::cancelling_addend});
}

void add_tests(Cases& cases) {
  add(cases, {.name = "isnan", .shape = kTest, .reference = ref::is_nan, .cuda = "isnan",
              .f32 = steps(0, kIeee), .f64 = steps(0, kIeee), .of_integers = true});
  add(cases, {.name = "isinf", .shape = kTest, .reference = ref::is_infinite, .cuda = "isinf",
              .f32 = steps(0, kIeee), .f64 = steps(0, kIeee), .of_integers = true});
  add(cases, {.name = "isfinite", .shape = kTest, .reference = ref::is_finite, .cuda = "isfinite",
              .f32 = steps(0, kIeee), .f64 = steps(0, kIeee), .of_integers = true});
  add(cases, {.name = "signbit", .shape = kTest, .reference = ref::sign_bit, .cuda = "signbit",
              .f32 = steps(0, kIeee), .f64 = steps(0, kIeee)});
  add(cases, {.name = "equal", .shape = kComparison, .reference = ref::equal,
              .cuda = "ulpgate::equal", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
  add(cases, {.name = "not_equal", .shape = kComparison, .reference = ref::not_equal,
              .cuda = "ulpgate::not_equal", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
  add(cases, {.name = "less", .shape = kComparison, .reference = ref::less,
              .cuda = "ulpgate::less", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
  add(cases, {.name = "less_equal", .shape = kComparison, .reference = ref::less_equal,
              .cuda = "ulpgate::less_equal", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
  add(cases, {.name = "greater", .shape = kComparison, .reference = ref::greater,
              .cuda = "ulpgate::greater", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
  add(cases, {.name = "greater_equal", .shape = kComparison, .reference = ref::greater_equal,
              .cuda = "ulpgate::greater_equal", .f32 = steps(0, kIeee), .f64 = steps(0, kIeee),
              .draw = draws::nearly_equal});
}
// clang-format on

}  // namespace

void add_exact_operations(Cases& cases) {
  add_roundings(cases);
  add_manipulations(cases);
  add_arithmetic(cases);
  add_tests(cases);
}

}  // namespace ulpgate::math
