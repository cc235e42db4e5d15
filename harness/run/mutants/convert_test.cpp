#include "harness/run/mutants/testing/mutants.h"

namespace ulpgate {
namespace {

TEST(Mutants, WideConversionsAreCaught) {
  fixtures::expect_caught("convert.cu",
                          {{"convert/i32/f32_rz", "i32_rz_to_nearest", "i32_rz"},
                           {"convert/i64/f64_rz", "i64_rz_to_nearest", "i64_rz"},
                           {"convert/i64/f32_rn", "i64_rn_in_two_steps", "i64_rn"},
                           {"convert/f32/i32_rn", "f32_rn_ties_away", "f32_rn"},
                           {"convert/f64/i32_rz", "f64_rz_nan_to_zero", "f64_rz", Mode::literal},
                           {"convert/f64/i32_rz", "f64_rz_wrapping", "f64_rz"},
                           {"convert/f32/i64_rz", "f32_rz_nan_to_zero", "f32_rz"},
                           {"convert/u8/f64_cast", "u8_cast_as_signed", "u8_cast"},
                           {"convert/f64/u32_cast", "f64_cast_as_signed", "f64_cast"}});
}

TEST(Mutants, NarrowConversionsAreCaught) {
  fixtures::expect_caught("narrow.cu",
                          {{"convert/f32/f16_rz", "f16_rz_to_nearest", "f16_rz"},
                           {"convert/f32/e4m3_rn_satfinite", "e4m3_in_two_steps", "e4m3"},
                           {"convert/f16/e5m2_rn", "e5m2_saturating", "e5m2"}});
}

// Each of these compilations reads the toolkit's large headers.
TEST(FullMutants, RareFaultsOfNarrowFormatsAreCaught) {
  fixtures::expect_caught("narrow.cu",
                          {{"convert/f64/f16_rn", "f16_of_f64_in_two_steps", "f16_of_f64"},
                           {"convert/f32/bf16_rz", "bf16_rz_losing_nans", "bf16_rz"},
                           {"convert/f32/bf16_rn", "bf16_rn_wrong_at_one_tie", "bf16_rn"},
                           {"math/f16/fma", "fused_through_f32", "fused"},
                           {"math/f16x2/floor", "floors_wrong_once_in_the_high_lane", "floors"},
                           {"math/f16/max", "greater_keeping_nans", "greater"}});
}

}  // namespace
}  // namespace ulpgate
