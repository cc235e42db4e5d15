// The regression suite: exact inputs at which toolchains have really gone wrong.
#include "suites/regression.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "suites/cuda_bounds.h"
#include "suites/suites.h"

namespace ulpgate::regression {
namespace {

using Cases = std::vector<Case>;

void add_to_case(Cases& cases, std::string_view of, const Regression& regression) {
  const auto base = std::ranges::find(cases, of, &Case::id);
  if (base == cases.end()) throw std::logic_error("no case " + std::string(of));
  Case made = *base;
  const std::size_t types = of.find('/');
  made.id = "regression" + std::string(of.substr(types, of.rfind('/') + 1 - types));
  made.id.append(regression.name).append(regression.literal ? "_literal" : "");
  // A mode that brings the fault back must show it.
  std::erase_if(made.cuda->bound, [](const Clause& clause) { return !clause.modes.empty(); });
  if (!regression.source.empty()) made.cuda->bound = steps(0, regression.source);
  made.guards_against = regression.guards_against;
  made.inputs = {.always_literal = regression.literal};
  const std::vector<const Format*> formats = made.signature.argument_formats();
  for (const Point& point : regression.inputs) {
    Values values{};
    for (std::size_t i = 0; i < formats.size(); ++i) values[i] = from_double(*formats[i], point[i]);
    if (std::ranges::count(made.inputs.only, values) == 0) made.inputs.only.push_back(values);
  }
  cases.push_back(std::move(made));
}

// clang-format off
void add_powers(Cases& cases) {
  for (const std::string_view of : {"math/*/pow", "math/*_i32/pow"}) {
    for (const bool literal : {false, true}) {
      add(cases, {.of = of, .name = "pow_zero_zero",
                  .inputs = {{0.0, 0.0}, {-0.0, 0.0}, {0.0, -0.0}, {-0.0, -0.0}},
                  .source = "C17 F.10.4.4: pow(x, 0) is 1 for any x",
                  .guards_against = "pow(0, 0) returning 0, as Reikna's once did, or NaN, as "
                                    "exp2(y * log2(x)) does (apache/mxnet#9555)",
                  .literal = literal});
    }
  }
  add(cases, {.of = "math/*/pow", .name = "pow_negative_base",
              .inputs = {{-1, 1}, {-1, 2}, {-2, 3}, {-2, -2}},
              .guards_against = "NaN for a negative base with a whole exponent, from its logarithm "
                                "(torch/DEPRECEATED-torch7-distro#132)"});
  add(cases, {.of = "math/f32_i32/pow", .name = "pow_subnormal", .inputs = {{-14.715557, -33}},
              .guards_against = "a product that overflows before its reciprocal is taken "
                                "(pocl/pocl#2307)"});
  constexpr std::string_view kFlushingLibrary =
      "a flushing library linked where subnormals are expected (pytorch/pytorch#125557)";
  add(cases, {.of = "math/f32/pow", .name = "pow_subnormal", .inputs = {{2, -127}},
              .guards_against = kFlushingLibrary});
  add(cases, {.of = "math/f32/exp2", .name = "exp2_subnormal", .inputs = {{-127}},
              .guards_against = kFlushingLibrary});
}

void add_arithmetic(Cases& cases) {
  add(cases, {.of = "math/*/neg", .name = "neg_zero", .inputs = {{0.0}, {-0.0}},
              .guards_against = "negation as a subtraction from +0 (triton-lang/triton#10270)"});
  add(cases, {.of = "math/*/fmax", .name = "fmax_nan", .inputs = {{1, NAN}, {NAN, 1}},
              .guards_against = "a maximum that propagates NaN (NVIDIA/numba-cuda-mlir#230)"});
  add(cases, {.of = "math/*/fmod", .name = "fmod_truncates", .inputs = {{6.8, 1}, {-6.8, 1}},
              .guards_against = "fmod bound to remainder (JuliaGPU/CUDA.jl#1040)"});
  add(cases, {.of = "math/*/rint", .name = "rint_ties", .inputs = {{2.5}, {-2.5}, {0.5}, {3.5}},
              .guards_against = "a constant folder that breaks ties away from zero "
                                "(llvm/llvm-project#151563)",
              .literal = true});
  add(cases, {.of = "ptx/f32/mul_rn_ftz", .name = "mul_flushes", .inputs = {{-0x1p-126, 0.25}},
              .guards_against = "an instruction's .ftz being ignored (vosen/ZLUDA#335)"});
  constexpr float kLarge = 1134139801600;
  constexpr float kScale = 0.180336877703666687F;
  add(cases, {.of = "rounded/f32/mul_add_rn", .name = "product_not_fused",
              .inputs = {{kLarge, kScale, -(kLarge * kScale)}},
              .guards_against = "one of two equal products being fused into their difference "
                                "(pytorch/pytorch#122260)"});
}

void add_integers(Cases& cases) {
  add(cases, {.of = "integer/u32/ffs", .name = "ffs_one_based", .inputs = {{1}, {0}, {0x1p31}},
              .guards_against = "ffs counting trailing zeros (numba/numba#6919)"});
  for (const std::string name : {"popc", "clz", "ffs"}) {
    add(cases, {.of = "integer/u64/" + name, .name = name + "_wide",
                .inputs = {{1}, {0x1p32}, {0x1p63}},
                .guards_against = "a count of 64 bits left at that width, and so read as 0 "
                                  "(Rust-GPU/rust-cuda#401)"});
  }
  add(cases, {.of = "integer/u32/byte_perm", .name = "byte_perm_nibbles",
              .inputs = {{0x33221100, 0x77665544, 0x7654}},
              .guards_against = "a selector read by bytes (CHIP-SPV/chipStar#1183)"});
  add(cases, {.of = "integer/i32/max_abs", .name = "max_abs_negates", .inputs = {{-13, 6}},
              .guards_against = "a maximum of three that drops the negation "
                                "(triton-lang/triton#11032)"});
}

void add_conversions(Cases& cases) {
  add(cases, {.of = "convert/f32/f16_rz", .name = "f16_toward_zero", .inputs = {{0x1.b0fffep-13}},
              .guards_against = "__float2half_rz rounding to nearest "
                                "(ROCm/legacy-rocm-build#1846)"});
  add(cases, {.of = "convert/f32/e4m3_rn_satfinite", .name = "e4m3_rounded_once",
              .inputs = {{1.0625001}},
              .guards_against = "narrowing in two steps, which makes a tie of a value past one "
                                "(triton-lang/triton#11753)"});
  add(cases, {.of = "convert/f16/e5m2_rn", .name = "e5m2_keeps_infinity",
              .inputs = {{kInfinity}, {-kInfinity}},
              .guards_against = "saturation where infinities must survive "
                                "(triton-lang/triton#5927)"});
  for (const auto& [of, name] : {std::pair{"convert/f64/i32_rz", "i32_of_nan"},
                                 {"convert/f32/i64_rz", "i64_of_nan"}}) {
    add(cases, {.of = of, .name = name, .inputs = {{NAN}, {1e30}, {-1e30}},
                .guards_against = "a constant folder that makes 0 of NaN, or does not saturate "
                                  "(llvm/llvm-project#159530)",
                .literal = true});
  }
  for (const char* of : {"convert/i32/f32_rz", "convert/i64/f32_rz"}) {
    add(cases, {.of = of, .name = "f32_toward_zero", .inputs = {{16777219}, {-16777219}},
                .guards_against = "a conversion toward zero that rounds to nearest "
                                  "(llvm/llvm-project#106600)"});
  }
  constexpr std::string_view kSigned =
      "a signed conversion for an unsigned type (NVIDIA/numba-cuda-mlir#290)";
  add(cases, {.of = "convert/u8/f64_cast", .name = "f64_of_unsigned", .inputs = {{200}},
              .guards_against = kSigned});
  add(cases, {.of = "convert/f64/u32_cast", .name = "u32_is_unsigned", .inputs = {{3e9}},
              .guards_against = kSigned});
  add(cases, {.of = "reinterpret/f32/flip_sign", .name = "flip_sign_keeps_nan", .inputs = {{NAN}},
              .guards_against = "a flip of the sign bit rewritten as a negation, which need not "
                                "keep a NaN's bits (llvm/llvm-project#121513)"});
}
// clang-format on

}  // namespace

void add(Cases& cases, const Regression& regression) {
  const std::size_t gap = regression.of.find('*');
  if (gap == std::string_view::npos) return add_to_case(cases, regression.of, regression);
  for (const char* format : {"f32", "f64"}) {
    add_to_case(cases, std::string(regression.of).replace(gap, 1, format), regression);
  }
}

}  // namespace ulpgate::regression

void ulpgate::add_regression_suite(std::vector<Case>& cases) {
  regression::add_powers(cases);
  regression::add_arithmetic(cases);
  regression::add_integers(cases);
  regression::add_conversions(cases);
  regression::add_annex_f(cases);
  regression::add_complex(cases);
}
