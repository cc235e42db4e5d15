// The math suite's approximate functions, with the bounds that NVIDIA documents.
#include "suites/math.h"
#include "reference/functions/functions.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/hard_roundings.h"
#include "suites/landmarks.h"
#include "suites/suites.h"

namespace ulpgate::math {
namespace {

constexpr Shape kSineAndCosine{.results = {&kReal, &kReal}, .returns_void = true};
constexpr Shape kOrderAndReal{.arguments = {&kInt, &kReal}};
// The device's loops are as long as the order. A negative one gives NaN.
constexpr Interval kOrders{-1, ref::kGreatestOrder};
constexpr std::string_view kOneProduct =
    "IEEE 754: one multiplication by a rounded constant, as in Numba";

// clang-format off
void add_exponentials(Cases& cases) {
  add(cases, {.name = "exp", .reference = ref::exp, .f32 = steps(2), .f64 = steps(1),
              .of_integers = true, .typical = {{-105, 90}}, .typical_f64 = {{-746, 710}},
              .draw = draws::near_unit});
  add(cases, {.name = "exp2", .reference = ref::exp2, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-151, 129}}, .typical_f64 = {{-1076, 1025}},
              .landmarks = landmarks::integers, .draw = draws::near_unit});
  add(cases, {.name = "exp10", .reference = ref::exp10, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-46, 39}}, .typical_f64 = {{-325, 309}},
              .landmarks = landmarks::integers, .draw = draws::near_unit});
  add(cases, {.name = "expm1", .reference = ref::expm1, .f32 = steps(1), .f64 = steps(1),
              .of_integers = true, .typical = {{-20, 90}}, .typical_f64 = {{-40, 710}},
              .draw = draws::near_unit});
  add(cases, {.name = "log", .reference = ref::log, .f32 = steps(1), .f64 = steps(1),
              .of_integers = true, .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add(cases, {.name = "log2", .reference = ref::log2, .f32 = steps(1), .f64 = steps(1),
              .of_integers = true, .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add(cases, {.name = "log10", .reference = ref::log10, .f32 = steps(2), .f64 = steps(1),
              .of_integers = true, .typical = {{0.25, 4}},
              .landmarks = landmarks::powers_of_ten, .draw = draws::near_unit});
  add(cases, {.name = "log1p", .reference = ref::log1p, .f32 = steps(1), .f64 = steps(1),
              .of_integers = true, .typical = {{-1, 3}},
              .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "pow", .shape = kBinary, .reference = ref::pow,
              .f32 = changed(9, 4), .f64 = steps(2), .typical = {{0, 16}, {-32, 32}},
              .landmarks = landmarks::exact_powers, .draw = draws::power});
  // Earlier NVRTC declares this overload, but does not define it.
  add(cases, {.name = "pow", .shape = kRealAndInt, .reference = ref::pown,
              .cuda = "pow", .least_toolkit = {12, 2},
              .f32 = repeated_multiplication(kF32), .f64 = repeated_multiplication(kF64),
              .typical = {{-16, 16}, {-40, 40}},
              .landmarks = landmarks::exact_powers, .draw = draws::whole_power});
}

void add_circular(Cases& cases) {
  add(cases, {.name = "sin", .reference = ref::sin, .f32 = steps(2), .f64 = steps(2),
              .of_integers = true, .typical = {{-7, 7}},
              .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "cos", .reference = ref::cos, .f32 = steps(2), .f64 = steps(2),
              .of_integers = true, .typical = {{-7, 7}},
              .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "tan", .reference = ref::tan, .f32 = steps(4), .f64 = steps(2),
              .of_integers = true, .typical = {{-7, 7}},
              .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "sinpi", .reference = ref::sinpi, .f32 = changed(2, 1), .f64 = steps(2),
              .typical = {{-2, 2}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "cospi", .reference = ref::cospi, .f32 = changed(2, 1), .f64 = steps(2),
              .typical = {{-2, 2}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "asin", .reference = ref::asin, .f32 = changed(4, 2), .f64 = steps(2),
              .of_integers = true, .typical = {{-1, 1}},
              .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "acos", .reference = ref::acos, .f32 = changed(3, 2), .f64 = steps(2),
              .of_integers = true, .typical = {{-1, 1}},
              .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "atan", .reference = ref::atan, .f32 = steps(2), .f64 = steps(2),
              .of_integers = true, .typical = {{-8, 8}}, .draw = draws::near_unit});
  add(cases, {.name = "atan2", .shape = kBinary, .reference = ref::atan2,
              .f32 = steps(3), .f64 = steps(2),
              .of_integers = true, .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
  add(cases, {.name = "sincos", .shape = kSineAndCosine,
              .reference = ref::sin, .second_reference = ref::cos,
              .f32 = steps(2, kGuide130), .f64 = steps(2, kGuide130),
              .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "sincospi", .shape = kSineAndCosine,
              .reference = ref::sinpi, .second_reference = ref::cospi,
              .f32 = changed(2, 1), .f64 = steps(2),
              .typical = {{-2, 2}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "degrees", .reference = ref::degrees, .cuda = "ulpgate::degrees",
              .f32 = steps(0, kOneProduct), .f64 = steps(0, kOneProduct),
              .of_integers = true, .typical = {{-7, 7}}});
  add(cases, {.name = "radians", .reference = ref::radians, .cuda = "ulpgate::radians",
              .f32 = steps(0, kOneProduct), .f64 = steps(0, kOneProduct),
              .of_integers = true, .typical = {{-360, 360}}});
}

void add_hyperbolic(Cases& cases) {
  add(cases, {.name = "sinh", .reference = ref::sinh, .f32 = steps(3), .f64 = steps(2),
              .of_integers = true, .typical = {{-90, 90}}, .typical_f64 = {{-711, 711}},
              .draw = draws::near_unit});
  add(cases, {.name = "cosh", .reference = ref::cosh, .f32 = steps(2), .f64 = steps(1),
              .of_integers = true, .typical = {{-90, 90}}, .typical_f64 = {{-711, 711}},
              .draw = draws::near_unit});
  add(cases, {.name = "tanh", .reference = ref::tanh, .f32 = steps(2), .f64 = steps(1),
              .of_integers = true, .typical = {{-10, 10}}, .typical_f64 = {{-20, 20}},
              .draw = draws::near_unit});
  add(cases, {.name = "asinh", .reference = ref::asinh, .f32 = steps(3), .f64 = changed(2, 3),
              .of_integers = true, .typical = {{-8, 8}}, .draw = draws::near_unit});
  add(cases, {.name = "acosh", .reference = ref::acosh, .f32 = steps(4), .f64 = changed(2, 3),
              .of_integers = true, .typical = {{1, 8}},
              .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "atanh", .reference = ref::atanh, .f32 = steps(3), .f64 = steps(2),
              .of_integers = true, .typical = {{-1, 1}},
              .landmarks = landmarks::approaches, .draw = draws::near_unit});
}

void add_roots(Cases& cases) {
  add(cases, {.name = "sqrt", .reference = ref::sqrt, .f32 = steps(0), .f64 = steps(0),
              .of_integers = true, .typical = {{1, 4}},
              .landmarks = landmarks::squares_and_cubes, .draw = hard_roundings::square_root});
  add(cases, {.name = "rsqrt", .reference = ref::rsqrt, .f32 = steps(2), .f64 = steps(1),
              .typical = {{1, 4}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "cbrt", .reference = ref::cbrt, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-8, 8}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "rcbrt", .reference = ref::rcbrt, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-8, 8}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "hypot", .shape = kBinary, .reference = ref::norm,
              .f32 = steps(3), .f64 = steps(2),
              .of_integers = true, .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
  add(cases, {.name = "rhypot", .shape = kBinary, .reference = ref::rnorm,
              .f32 = steps(2), .f64 = steps(1), .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
  add(cases, {.name = "norm3d", .shape = kTernary, .reference = ref::norm,
              .f32 = steps(3), .f64 = steps(2), .draw = draws::close_magnitudes});
  add(cases, {.name = "norm4d", .shape = kQuaternary, .reference = ref::norm,
              .f32 = steps(3), .f64 = steps(2), .draw = draws::close_magnitudes});
  add(cases, {.name = "rnorm3d", .shape = kTernary, .reference = ref::rnorm,
              .f32 = steps(2), .f64 = steps(1), .draw = draws::close_magnitudes});
  add(cases, {.name = "rnorm4d", .shape = kQuaternary, .reference = ref::rnorm,
              .f32 = steps(2), .f64 = steps(1), .draw = draws::close_magnitudes});
  add(cases, {.name = "norm", .shape = kQuaternary, .reference = ref::norm,
              .cuda = "ulpgate::norm{}", .f32 = norm_of_four(), .f64 = norm_of_four(),
              .draw = draws::close_magnitudes});
  add(cases, {.name = "rnorm", .shape = kQuaternary, .reference = ref::rnorm,
              .cuda = "ulpgate::rnorm{}", .f32 = norm_of_four(), .f64 = norm_of_four(),
              .draw = draws::close_magnitudes});
}

void add_error_functions(Cases& cases) {
  add(cases, {.name = "erf", .reference = ref::erf, .f32 = steps(2), .f64 = steps(2),
              .of_integers = true, .typical = {{-4, 4}}, .typical_f64 = {{-6, 6}},
              .draw = draws::near_unit});
  add(cases, {.name = "erfc", .reference = ref::erfc, .f32 = steps(4), .f64 = steps(5),
              .of_integers = true, .typical = {{-4, 11}}, .typical_f64 = {{-6, 28}},
              .draw = draws::near_unit});
  add(cases, {.name = "erfcx", .reference = ref::erfcx, .f32 = steps(4), .f64 = steps(4),
              .typical = {{-10, 16}}, .typical_f64 = {{-27, 64}}, .draw = draws::near_unit});
  add(cases, {.name = "normcdf", .reference = ref::normcdf, .f32 = steps(5), .f64 = steps(5),
              .typical = {{-15, 6}}, .typical_f64 = {{-39, 9}}, .draw = draws::near_unit});
  add(cases, {.name = "erfinv", .reference = ref::erfinv, .f32 = steps(2), .f64 = steps(5),
              .typical = {{-1, 1}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "erfcinv", .reference = ref::erfcinv, .f32 = steps(4), .f64 = steps(6),
              .typical = {{0, 2}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "normcdfinv", .reference = ref::normcdfinv, .f32 = steps(5), .f64 = steps(8),
              .typical = {{0, 1}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
}

void add_gamma_and_bessel(Cases& cases) {
  add(cases, {.name = "tgamma", .reference = ref::tgamma,
              .f32 = changed(11, 5), .f64 = changed(8, 10),
              .of_integers = true, .typical = {{-43, 36}}, .typical_f64 = {{-185, 172}},
              .landmarks = landmarks::gamma, .draw = draws::near_pole});
  add(cases, {.name = "lgamma", .reference = ref::lgamma,
              .f32 = lgamma_f32(), .f64 = lgamma_f64(),
              .of_integers = true, .typical = {{-32, 32}},
              .landmarks = landmarks::gamma, .draw = draws::near_pole});
  add(cases, {.name = "j0", .reference = ref::j0, .f32 = bessel(9, 2.2e-6), .f64 = bessel(7, 5e-12),
              .typical = {{-12, 12}}, .landmarks = landmarks::bessel_zeros, .draw = draws::angle});
  add(cases, {.name = "j1", .reference = ref::j1, .f32 = bessel(9, 2.2e-6), .f64 = bessel(7, 5e-12),
              .typical = {{-12, 12}}, .landmarks = landmarks::bessel_zeros, .draw = draws::angle});
  add(cases, {.name = "y0", .reference = ref::y0, .f32 = bessel(9, 2.2e-6), .f64 = bessel(7, 5e-12),
              .typical = {{0, 12}}, .landmarks = landmarks::bessel_zeros, .draw = draws::angle});
  add(cases, {.name = "y1", .reference = ref::y1, .f32 = bessel(9, 2.2e-6), .f64 = bessel(7, 5e-12),
              .typical = {{0, 12}}, .landmarks = landmarks::bessel_zeros, .draw = draws::angle});
  add(cases, {.name = "cyl_bessel_i0", .reference = ref::cyl_bessel_i0,
              .f32 = steps(6), .f64 = steps(6),
              .typical = {{-93, 93}}, .typical_f64 = {{-715, 715}}, .draw = draws::angle});
  add(cases, {.name = "cyl_bessel_i1", .reference = ref::cyl_bessel_i1,
              .f32 = steps(6), .f64 = steps(6),
              .typical = {{-93, 93}}, .typical_f64 = {{-715, 715}}, .draw = draws::angle});
  add(cases, {.name = "jn", .shape = kOrderAndReal, .reference = ref::jn,
              .f32 = jn_absolute(2.2e-6), .f64 = jn_absolute(5e-12),
              .limits = {kOrders}, .typical = {kOrders, {-200, 200}},
              .draw = draws::order_and_argument});
  add(cases, {.name = "yn", .shape = kOrderAndReal, .reference = ref::yn,
              .f32 = yn_f32(), .f64 = yn_f64(),
              .limits = {kOrders}, .typical = {kOrders, {0, 300}},
              .draw = draws::order_and_argument});
}
// clang-format on

}  // namespace
}  // namespace ulpgate::math

void ulpgate::add_math_suite(std::vector<Case>& cases) {
  math::add_exponentials(cases);
  math::add_circular(cases);
  math::add_hyperbolic(cases);
  math::add_roots(cases);
  math::add_error_functions(cases);
  math::add_gamma_and_bessel(cases);
  math::add_exact_operations(cases);
}
