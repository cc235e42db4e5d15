#include "reference/screen/logarithm.h"

#include <gtest/gtest.h>

#include "reference/mp.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

TEST(Logarithm, KeepsToItsStatedError) {
  Random random(1);
  double largest = 0;
  for (int i = 0; i < 20000; ++i) {
    const double high = std::ldexp(random.uniform(1, 2), random.between(-64, 63));
    const DoubleDouble x = exact_sum(high, high * random.uniform(-0x1p-54, 0x1p-54));
    const DoubleDouble got = Logarithm::table().of_magnitude(i % 2 == 0 ? x : -x);
    Mp error(200);
    mpfr_set_d(error, x.high, MPFR_RNDN);
    mpfr_add_d(error, error, x.low, MPFR_RNDN);
    mpfr_log(error, error, MPFR_RNDN);
    for (const double part : {got.high, got.low}) mpfr_sub_d(error, error, part, MPFR_RNDN);
    largest = std::max(largest, std::abs(mpfr_get_d(error, MPFR_RNDA)));
  }
  EXPECT_LT(largest, Logarithm::kError / 8);
}

}  // namespace
}  // namespace ulpgate
