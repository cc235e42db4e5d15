// The math suite: CUDA's library functions, with the bounds that NVIDIA documents.
#include "reference/functions/functions.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/family.h"
#include "suites/landmarks.h"
#include "suites/suites.h"

namespace ulpgate {
namespace {

using Cases = std::vector<Case>;

void add(Cases& cases, const Family& family) { add_family(cases, "math", family); }

// clang-format off
void add_exponentials(Cases& cases) {
  add(cases, {.name = "exp", .reference = ref::exp, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-105, 90}}, .typical_f64 = {{-746, 710}}, .draw = draws::near_unit});
  add(cases, {.name = "exp2", .reference = ref::exp2, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-151, 129}}, .typical_f64 = {{-1076, 1025}},
              .landmarks = landmarks::integers, .draw = draws::near_unit});
  add(cases, {.name = "exp10", .reference = ref::exp10, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-46, 39}}, .typical_f64 = {{-325, 309}},
              .landmarks = landmarks::integers, .draw = draws::near_unit});
  add(cases, {.name = "expm1", .reference = ref::expm1, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-20, 90}}, .typical_f64 = {{-40, 710}}, .draw = draws::near_unit});
  add(cases, {.name = "log", .reference = ref::log, .f32 = steps(1), .f64 = steps(1),
              .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add(cases, {.name = "log2", .reference = ref::log2, .f32 = steps(1), .f64 = steps(1),
              .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add(cases, {.name = "log10", .reference = ref::log10, .f32 = steps(2), .f64 = steps(1),
              .typical = {{0.25, 4}},
              .landmarks = landmarks::powers_of_ten, .draw = draws::near_unit});
  add(cases, {.name = "log1p", .reference = ref::log1p, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-1, 3}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "pow", .shape = kBinary, .reference = ref::pow,
              .f32 = changed(9, 4), .f64 = steps(2), .typical = {{0, 16}, {-32, 32}},
              .landmarks = landmarks::exact_powers, .draw = draws::power});
}

void add_circular(Cases& cases) {
  add(cases, {.name = "sin", .reference = ref::sin, .f32 = steps(2), .f64 = steps(2),
              .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "cos", .reference = ref::cos, .f32 = steps(2), .f64 = steps(2),
              .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "tan", .reference = ref::tan, .f32 = steps(4), .f64 = steps(2),
              .typical = {{-7, 7}}, .landmarks = landmarks::radians, .draw = draws::angle});
  add(cases, {.name = "sinpi", .reference = ref::sinpi, .f32 = changed(2, 1), .f64 = steps(2),
              .typical = {{-2, 2}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "cospi", .reference = ref::cospi, .f32 = changed(2, 1), .f64 = steps(2),
              .typical = {{-2, 2}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "asin", .reference = ref::asin, .f32 = changed(4, 2), .f64 = steps(2),
              .typical = {{-1, 1}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "acos", .reference = ref::acos, .f32 = changed(3, 2), .f64 = steps(2),
              .typical = {{-1, 1}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "atan", .reference = ref::atan, .f32 = steps(2), .f64 = steps(2),
              .typical = {{-8, 8}}, .draw = draws::near_unit});
  add(cases, {.name = "atan2", .shape = kBinary, .reference = ref::atan2,
              .f32 = steps(3), .f64 = steps(2),
              .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
}

void add_hyperbolic(Cases& cases) {
  add(cases, {.name = "sinh", .reference = ref::sinh, .f32 = steps(3), .f64 = steps(2),
              .typical = {{-90, 90}}, .typical_f64 = {{-711, 711}}, .draw = draws::near_unit});
  add(cases, {.name = "cosh", .reference = ref::cosh, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-90, 90}}, .typical_f64 = {{-711, 711}}, .draw = draws::near_unit});
  add(cases, {.name = "tanh", .reference = ref::tanh, .f32 = steps(2), .f64 = steps(1),
              .typical = {{-10, 10}}, .typical_f64 = {{-20, 20}}, .draw = draws::near_unit});
  add(cases, {.name = "asinh", .reference = ref::asinh, .f32 = steps(3), .f64 = changed(2, 3),
              .typical = {{-8, 8}}, .draw = draws::near_unit});
  add(cases, {.name = "acosh", .reference = ref::acosh, .f32 = steps(4), .f64 = changed(2, 3),
              .typical = {{1, 8}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
  add(cases, {.name = "atanh", .reference = ref::atanh, .f32 = steps(3), .f64 = steps(2),
              .typical = {{-1, 1}}, .landmarks = landmarks::approaches, .draw = draws::near_unit});
}

void add_roots(Cases& cases) {
  add(cases, {.name = "sqrt", .reference = ref::sqrt, .f32 = steps(0), .f64 = steps(0),
              .typical = {{1, 4}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "rsqrt", .reference = ref::rsqrt, .f32 = steps(2), .f64 = steps(1),
              .typical = {{1, 4}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "cbrt", .reference = ref::cbrt, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-8, 8}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "rcbrt", .reference = ref::rcbrt, .f32 = steps(1), .f64 = steps(1),
              .typical = {{-8, 8}}, .landmarks = landmarks::squares_and_cubes});
  add(cases, {.name = "hypot", .shape = kBinary, .reference = ref::norm,
              .f32 = steps(3), .f64 = steps(2),
              .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
  add(cases, {.name = "rhypot", .shape = kBinary, .reference = ref::rnorm,
              .f32 = steps(2), .f64 = steps(1), .typical = {{-4, 4}, {-4, 4}},
              .landmarks = landmarks::right_triangles, .draw = draws::close_magnitudes});
}

void add_error_functions(Cases& cases) {
  add(cases, {.name = "erf", .reference = ref::erf, .f32 = steps(2), .f64 = steps(2),
              .typical = {{-4, 4}}, .typical_f64 = {{-6, 6}}, .draw = draws::near_unit});
  add(cases, {.name = "erfc", .reference = ref::erfc, .f32 = steps(4), .f64 = steps(5),
              .typical = {{-4, 11}}, .typical_f64 = {{-6, 28}}, .draw = draws::near_unit});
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
              .typical = {{-43, 36}}, .typical_f64 = {{-185, 172}},
              .landmarks = landmarks::gamma, .draw = draws::near_pole});
  add(cases, {.name = "lgamma", .reference = ref::lgamma,
              .f32 = lgamma_f32(), .f64 = lgamma_f64(),
              .typical = {{-32, 32}}, .landmarks = landmarks::gamma, .draw = draws::near_pole});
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
}

void add_roundings(Cases& cases) {
  add(cases, {.name = "ceil", .reference = ref::ceil, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "floor", .reference = ref::floor, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
  add(cases, {.name = "trunc", .reference = ref::trunc, .f32 = steps(0), .f64 = steps(0),
              .typical = {{-8, 8}}, .landmarks = landmarks::quarters, .draw = draws::near_half});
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
}

void add_manipulations(Cases& cases) {
  add(cases, {.name = "fabs", .reference = ref::fabs, .f32 = steps(0), .f64 = steps(0)});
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
  add(cases, {.name = "fdivide", .shape = kBinary, .reference = ref::divide, .f32 = steps(0),
              .typical = {{1, 2}, {1, 2}}, .draw = draws::extreme_quotient});
}
// clang-format on

}  // namespace

void add_math_suite(Cases& cases) {
  add_exponentials(cases);
  add_circular(cases);
  add_hyperbolic(cases);
  add_roots(cases);
  add_error_functions(cases);
  add_gamma_and_bessel(cases);
  add_roundings(cases);
  add_manipulations(cases);
}

}  // namespace ulpgate
