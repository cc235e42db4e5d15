// The complex cases of the regression suite.

#include "suites/regression.h"

namespace ulpgate::regression {
namespace {

using Cases = std::vector<Case>;

// In `of`, '#' stands for the complex type of each width, and '*' for its real one.
void add_in_both_widths(Cases& cases, Regression regression) {
  const std::string_view pattern = regression.of;
  for (const auto& [complex, real] : {std::pair{"c64", "f32"}, {"c128", "f64"}}) {
    std::string of;
    for (const char letter : pattern)
      of += letter == '#' ? complex : letter == '*' ? real : std::string{letter};
    regression.of = of;
    add(cases, regression);
  }
}

void add_zero_to_zero(Cases& cases, bool literal) {
  Regression zeros{
      .name = "reikna_pow_zero_zero",
      .inputs = {{0.0, 0.0, 0.0}, {-0.0, 0.0, 0.0}, {0.0, -0.0, -0.0}, {-0.0, -0.0, -0.0}},
      .source = "Reikna's contract: pow(0, 0) is 1 for all types",
      .guards_against = "pow(0, 0) returning 0, as Reikna's once did",
      .literal = literal};
  for (const std::string_view types : {"i32_*", "*_i32", "*", "#_i32", "#_*"}) {
    const std::string of = "complex/" + std::string(types) + "/reikna_pow";
    zeros.of = of;
    add_in_both_widths(cases, zeros);
  }
  zeros.of = "complex/i32/reikna_pow";
  add(cases, zeros);
  zeros.of = "complex/i32/reikna_pow_widened";
  zeros.name = "reikna_pow_widened_zero_zero";
  add(cases, zeros);
  zeros.of = "complex/*/reikna_pow_to_complex";
  zeros.name = "reikna_pow_to_complex_zero_zero";
  add(cases, zeros);

  add_in_both_widths(
      cases, {.of = "complex/#/pow",
              .name = "pow_zero_zero",
              .inputs = {{0, 0, 0, 0}},
              .source = "ours: 1, as for real numbers; C++ leaves it to the implementation",
              .guards_against = "NaN from exp(w log z) with no case for zero (cupy/cupy#3449)",
              .literal = literal});
}

}  // namespace

// clang-format off
void add_complex(Cases& cases) {
  add_zero_to_zero(cases, false);
  add_zero_to_zero(cases, true);

  constexpr std::string_view kHalfPlane =
      "a phase from atan(y / x), which is wrong in the left half-plane (kokkos/kokkos#3865)";
  add_in_both_widths(cases, {.of = "complex/#/log", .name = "log_left_half_plane",
                             .inputs = {{-3, 1}, {-3, -1}}, .guards_against = kHalfPlane});
  add_in_both_widths(cases, {.of = "complex/#/pow", .name = "pow_left_half_plane",
                             .inputs = {{-3, 1, 3, 0}}, .guards_against = kHalfPlane});
  add(cases, {.of = "complex/c64/log", .name = "log_large_modulus", .inputs = {{5e19, 0}},
              .guards_against = "a modulus that is squared before its logarithm is taken, and "
                                "overflows (jax-ml/jax#19573)"});
  add_in_both_widths(cases, {.of = "complex/#/sqrt", .name = "sqrt_side_of_cut",
                             .inputs = {{-1, -0.0}, {-1, 0.0}},
                             .guards_against = "a side of the cut that is picked by comparing with "
                                               "zero, not by the sign bit (jax-ml/jax#39110)"});
  add(cases, {.of = "complex/c64/sqrt", .name = "sqrt_right_half_plane", .inputs = {{-1, 0}},
              .source = "C++17 [complex.transcendentals]: the root is in the right half-plane",
              .guards_against = "a negative real part, from the cosine of a rounded pi / 2"});
  add(cases, {.of = "complex/c64/tan", .name = "tan_near_pole", .inputs = {{1.5707, 0}},
              .guards_against = "an infinity near a pole, where cos 2x + cosh 2y cancels"});
  // The case's own bound allows for that cancellation.
  cases.back().cuda->bound = {{.tolerance = {.relative = 0x1p-10},
                               .source = "ours: what half an ulp in the argument would change"}};
  add_in_both_widths(cases, {.of = "complex/#/mul", .name = "mul_infinity",
                             .inputs = {{kInfinity, kInfinity, 1, 0}},
                             .source = "C17 G.5.1: an infinity times a finite number is an infinity",
                             .guards_against = "NaN in both parts, from the textbook formula alone"});
  add_in_both_widths(cases, {.of = "complex/#/div", .name = "div_zero_and_infinity",
                             .inputs = {{1, 1, 0, 0}, {1, 1, kInfinity, kInfinity}},
                             .source = "C17 G.5.1: z / 0 is an infinity, and z / infinity is a zero",
                             .guards_against = "NaN in both parts, from the textbook formula alone"});
}
// clang-format on

}  // namespace ulpgate::regression
