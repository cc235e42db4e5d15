// The fast suite: the approximate f32 intrinsics, such as __expf.
#include "reference/functions/functions.h"
#include "reference/functions/instructions.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/family.h"
#include "suites/fast_bounds.h"
#include "suites/landmarks.h"
#include "suites/suites.h"

namespace ulpgate {

void add_fast_suite(std::vector<Case>& cases) {
  const auto add = [&](Family family) {
    const std::string callable = "__" + std::string(family.name) + "f";
    family.cuda = callable;
    add_family(cases, "fast", family);
  };
  // clang-format off
  add({.name = "exp", .reference = ref::exp, .f32 = fast_bounds::exp(),
       .typical = {{-105, 90}}, .draw = draws::near_unit});
  add({.name = "exp10", .reference = ref::exp10, .f32 = fast_bounds::exp10(),
       .typical = {{-46, 39}}, .landmarks = landmarks::integers, .draw = draws::near_unit});
  add({.name = "log", .reference = ref::log, .f32 = fast_bounds::log(),
       .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add({.name = "log2", .reference = ref::log2, .f32 = fast_bounds::log2(),
       .typical = {{0.25, 4}}, .draw = draws::near_unit});
  add({.name = "log10", .reference = ref::log10, .f32 = fast_bounds::log10(),
       .typical = {{0.25, 4}}, .landmarks = landmarks::powers_of_ten, .draw = draws::near_unit});
  add({.name = "pow", .shape = kBinary, .reference = ref::pow, .f32 = fast_bounds::pow(),
       .typical = {{0, 16}, {-32, 32}},
       .landmarks = landmarks::exact_powers, .draw = draws::power});
  add({.name = "sin", .reference = ref::sin, .f32 = fast_bounds::sin(),
       .typical = {{-4, 4}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  add({.name = "cos", .reference = ref::cos, .f32 = fast_bounds::cos(),
       .typical = {{-4, 4}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  add({.name = "sincos", .shape = {.results = {&kReal, &kReal}, .returns_void = true},
       .reference = ref::sin, .second_reference = ref::cos, .f32 = fast_bounds::cos(),
       .typical = {{-4, 4}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  add({.name = "tan", .reference = ref::tan, .f32 = fast_bounds::tan(),
       .typical = {{-4, 4}}, .landmarks = landmarks::radians, .draw = draws::modest_angle});
  add({.name = "fdivide", .shape = kBinary, .reference = ref::divide_by_flushed_reciprocal,
       .f32 = fast_bounds::divide(),
       .typical = {{1, 2}, {1, 2}}, .draw = draws::extreme_quotient});
  add({.name = "saturate", .reference = ref::saturate,
       .f32 = steps(0, "CUDA Math API, __saturatef"),
       .typical = {{-1, 2}}, .draw = draws::near_unit});
  add({.name = "tanh", .reference = ref::tanh, .least_toolkit = {12, 8}, .f32 = fast_bounds::tanh(),
       .typical = {{-10, 10}}, .draw = draws::near_unit});
  // clang-format on
  cases.back().cuda->subnormals_under_ftz = Subnormals::kept;
}

}  // namespace ulpgate
