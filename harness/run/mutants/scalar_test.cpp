#include "harness/run/mutants/testing/mutants.h"

namespace ulpgate {
namespace {

TEST(ScalarMutants, OfLibraryFunctionsAreCaught) {
  fixtures::expect_caught("scalar.cu",
                          {{"math/f32/pow", "pow_without_zero_case", "sound_pow"},
                           {"math/f32/pow", "pow_without_negative_case", "sound_pow"},
                           {"math/f32_i32/pow", "pown_reciprocal_last", "sound_pown"},
                           {"math/f32/neg", "neg_by_subtraction", "sound_neg"},
                           {"math/f64/fmax", "fmax_keeping_nan", "sound_fmax"},
                           {"math/f64/fmod", "fmod_as_remainder", "sound_fmod"},
                           {"math/f32/exp2", "exp2_flushing", "sound_exp2"},
                           {"fast/f32/exp", "fast_exp_with_short_constant", "sound_fast_exp"}});
}

TEST(ScalarMutants, OfRoundingAndFlushingAreCaught) {
  fixtures::expect_caught("scalar.cu",
                          {{"ptx/f32/mul_rn_ftz", "mul_keeping_subnormals", "sound_mul_ftz"},
                           {"ptx/f32/mul_rn_ftz", "mul_flushing_only_arguments", "sound_mul_ftz"},
                           {"rounded/f32/mul_add_rn", "mul_add_fused", "sound_mul_add"},
                           {"rounded/f32/add_rz", "add_rz_through_double", "sound_add_rz"},
                           {"rounded/f32/fma_rn", "fma_rounded_twice", "sound_fma"},
                           {"rounded/f64/div_rn", "div_with_short_correction", "sound_div"},
                           {"rounded/f64/sqrt_rn", "sqrt_with_short_correction", "sound_sqrt"}});
}

TEST(ScalarMutants, WhereABoundOfOursIsWidestAreCaught) {
  fixtures::expect_caught(
      "scalar.cu",
      {{"math/f32/mul_add", "mul_add_skipping_zero_product", "sound_mul_add"},
       {"math/f32/mul_add", "mul_add_losing_infinite_addend", "mul_add_fused"},
       {"math/f32/mul_add", "mul_add_losing_infinite_addend", "sound_mul_add", Mode::ftz},
       {"math/f32_i32/pow", "pown_of_rounded_exponent", "sound_pown"},
       {"math/f32_i32/pow", "pown_negating_least_int", "sound_pown"},
       {"math/f32_i32/pow", "pown_unsigned_for_huge_exponents", "sound_pown"},
       {"math/f32_i32/pow", "pown_inexact_for_two", "sound_pown"}});
}

TEST(ScalarMutants, ThatRoundTwiceIntoSubnormalsAreCaught) {
  fixtures::expect_caught("scalar.cu",
                          {{"math/f64_i32/ldexp", "ldexp_in_two_steps", "sound_ldexp"},
                           {"math/f64_i32/scalbn", "ldexp_in_two_steps", "sound_ldexp"},
                           {"math/f64/mul", "product_scaled_last", "sound_product"},
                           {"math/f64/div", "quotient_scaled_last", "sound_div"}});
}

TEST(ScalarMutants, OfIntegersAreCaught) {
  fixtures::expect_caught("scalar.cu",
                          {{"integer/i64/llmax", "llmax_through_double", "sound_llmax"},
                           {"integer/u32/ffs", "ffs_from_zero", "sound_ffs"},
                           {"integer/u64/popc", "popc_of_low_word", "sound_popc"},
                           {"integer/u32/byte_perm", "byte_perm_by_bytes", "sound_byte_perm"},
                           {"integer/i32/max_abs", "max_abs_without_negation", "sound_max_abs"},
                           {"integer/u32/vaddss4", "vaddss4_wrong_in_one_lane", "sound_vaddss4"}});
}

TEST(ScalarMutants, OfOneModeAreCaughtInIt) {
  fixtures::expect_caught(
      "scalar.cu",
      {{"math/f32/rint", "rint_folded_away_from_zero", "sound_rint", Mode::literal},
       {"math/f32/mul_add", "mul_add_fused", "sound_mul_add", Mode::no_fma},
       {"rounded/f32/mul_rn", "mul_keeping_subnormals", "sound_mul", Mode::ftz},
       {"math/f32/exp", "fast_exp_with_short_constant", "sound_fast_exp", Mode::fast_math}});
}

TEST(ScalarMutants, OfTheFolderHideFromLoadedArguments) {
  fixtures::expect_caught("scalar.cu",
                          {{"math/f32/rint", "rint_as_round", "rint_folded_away_from_zero"}});
}

}  // namespace
}  // namespace ulpgate
