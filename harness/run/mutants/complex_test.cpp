#include "harness/run/mutants/testing/mutants.h"

namespace ulpgate {
namespace {

TEST(Mutants, OrdinaryCasesFindEachComplexFault) {
  fixtures::expect_caught("complex.cu",
                          {{"complex/c64/log", "log_by_atan", "sound_log"},
                           {"complex/c64/log", "log_of_square", "sound_log"},
                           {"complex/c64/sqrt", "sqrt_blind_to_minus_zero", "sound_sqrt"},
                           {"complex/c128/pow", "pow_without_zero_case", "sound_pow"}});
}

// Each of them compiles libcu++'s header.
TEST(FullMutants, OrdinaryCasesFindOtherComplexFaults) {
  fixtures::expect_caught(
      "complex.cu", {{"complex/c128/pow", "pow_by_atan", "sound_pow"},
                     {"complex/c128/pow", "pow_blind_to_minus_zero", "sound_pow"},
                     {"complex/c64/mul", "mul_dropping_nans", "sound_mul"},
                     {"complex/c64/div", "div_by_zero_is_zero", "sound_div"},
                     {"complex/c64/div", "div_unscaled", "sound_div"},
                     {"complex/f32/reikna_pow", "reikna_pow_of_zero_is_zero", "sound_reikna_pow"}});
}

}  // namespace
}  // namespace ulpgate
