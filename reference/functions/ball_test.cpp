#include "reference/functions/ball.h"

#include <gtest/gtest.h>

#include <cmath>

#include "reference/errors.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

// A chain that uses every operation, and cancels when a and b are close.
Ball chain(double a, double b, int precision) {
  const Ball x = Ball(a, precision) / 3;
  const Ball y = Ball(b, precision) / 3;
  const Ball difference = exp(x) - exp(y) + (sqrt(x) - sqrt(y)) * Ball::pi(precision);
  return (difference * 7 + log(x / y)) / (1 - x * y);
}

TEST(Ball, HoldsTheTrueValue) {
  Random random(3);
  int informative = 0;
  for (int i = 0; i < 2000; ++i) {
    const double a = random.uniform(0.1, 9);
    const double b = a + std::ldexp(random.uniform(1, 2), -random.between(0, 45));
    const Ball rough = chain(a, b, random.between(20, 100));
    if (!(rough.error() < 1)) continue;
    const Ball miss = (chain(a, b, 400) - rough) / rough;
    EXPECT_LE(std::abs(miss.estimate()), rough.error()) << a << ' ' << b;
    informative += rough.error() < 0x1p-10 ? 1 : 0;
  }
  EXPECT_GT(informative, 1000);
}

TEST(Ball, KeepsItsErrorThroughTotalCancellation) {
  const Ball third = Ball(1.0, 64) / 3;
  const Ball sum = (third - Ball(1.0, 64) / 3) + Ball(0x1p-60, 64);
  EXPECT_GT(sum.error(), 0x1p-7);
  EXPECT_EQ((Ball(3.0, 64) - 3).error(), 0);
}

TEST(Refine, RaisesThePrecisionUntilTheResultIsSettled) {
  Mp out(53);
  int attempts = 0;
  const int ternary = refine(out, [&](int precision) {
    ++attempts;
    return exp(Ball(-0x1p-200, precision));
  });
  EXPECT_LT(ternary, 0);
  EXPECT_EQ(mpfr_get_d(out, MPFR_RNDN), 1 - 0x1p-53);
  EXPECT_GT(attempts, 2);
}

TEST(Refine, GivesUpRatherThanGuess) {
  Mp out(53);
  EXPECT_THROW(refine(out, [](int precision) { return Ball(1.0, precision) / 3 * 3; }), RunError);
}

}  // namespace
}  // namespace ulpgate
