#include "reference/measure.h"

#include <gtest/gtest.h>

#include <cmath>

#include "reference/mp.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

Real real(double value) { return decode(kF64, from_double(kF64, value)); }

Measurement f32(double got, double exact, Subnormals subnormals = Subnormals::kept) {
  return measure({&kF32, Rounding::nearest, subnormals}, from_double(kF32, got), real(exact));
}

TEST(Measure, CountsUlpInTheExactValuesBinadeAndStepsFromItsRounding) {
  const Measurement above = f32(1 + 0x1p-23, 1 - 0x1p-26);
  EXPECT_EQ(above.steps, 1U);
  EXPECT_EQ(above.ulp, 2.25);
  const Measurement below = f32(1 - 0x1p-23, 1 + 0x1p-25);
  EXPECT_EQ(below.steps, 2U);
  EXPECT_EQ(below.ulp, 1.25);
  EXPECT_TRUE(conforms(above, {.steps = 1}));
  EXPECT_FALSE(conforms(above, {.ulp = 2}));
  EXPECT_FALSE(conforms(below, {.steps = 1}));
  EXPECT_TRUE(conforms(below, {.ulp = 1.25}));
}

TEST(Measure, CountsStepsThroughZero) {
  EXPECT_EQ(f32(-0x1p-149, 0x1p-148).steps, 3U);
  EXPECT_EQ(f32(-0x1p-149, 0x1p-148).ulp, 3);
  EXPECT_EQ(f32(-0.0, 0x1p-149).steps, 1U);
}

TEST(Measure, JudgesSpecialValuesApartFromAnyBound) {
  const double nan = std::nan("");
  for (const auto& [got, exact, special] : {std::tuple{nan, 1.0, Special::nan},
                                            {1, nan, Special::nan},
                                            {0x1.fffffep127, kInfinity, Special::infinity},
                                            {-kInfinity, kInfinity, Special::infinity},
                                            {0x1.fffffep127, 1e300, Special::infinity},
                                            {0.0, -0.0, Special::zero_sign},
                                            {0.0, -1e-300, Special::zero_sign}}) {
    EXPECT_EQ(f32(got, exact).special, special) << got << " for " << exact;
    EXPECT_FALSE(conforms(f32(got, exact), kUnbounded));
  }
  EXPECT_TRUE(conforms(f32(-nan, nan), {}));
  EXPECT_TRUE(conforms(f32(kInfinity, 1e300), {}));
}

TEST(Measure, TakesAnOverflowAsTheStepAfterTheLargestValue) {
  const Measurement early = f32(kInfinity, 0x1.fffffep127);
  EXPECT_EQ(early.steps, 1U);
  EXPECT_EQ(early.ulp, 1);
  EXPECT_TRUE(conforms(early, {.steps = 1}));
  EXPECT_EQ(f32(0x1.fffffep127, 0x1p128).steps, 1U);
  EXPECT_FALSE(conforms(f32(kInfinity, 1), kUnbounded));
}

TEST(Measure, DoesNotRoundAnErrorDownToItsBound) {
  Real just_past_a_tie = real(1 + 0x1p-24);
  just_past_a_tie.significand |= 1;
  EXPECT_FALSE(conforms(measure({&kF32}, from_double(kF32, 1), just_past_a_tie), {.ulp = 0.5}));
  EXPECT_TRUE(conforms(f32(1 + 0x1p-23, 1 + 0x1p-24), {.ulp = 0.5}));
}

TEST(Measure, AppliesAbsoluteAndRelativeBounds) {
  EXPECT_TRUE(conforms(f32(0x1p-30, -0x1p-30), {.absolute = 0x1p-29}));
  EXPECT_FALSE(conforms(f32(0x1p-30, -0x1p-30), {.absolute = 0x1.fp-30}));
  EXPECT_TRUE(conforms(f32(5, 4), {.relative = 0.25}));
  EXPECT_FALSE(conforms(f32(5, 4), {.relative = 0.24}));
  EXPECT_FALSE(conforms(f32(0x1p-149, 0), {.relative = 1e30}));
}

TEST(Measure, FollowsTheSubnormalPolicy) {
  EXPECT_FALSE(conforms(f32(0, 0x1p-127), {.steps = 2}));
  EXPECT_TRUE(conforms(f32(0, 0x1p-127, Subnormals::may_flush), {}));
  EXPECT_TRUE(conforms(f32(0x1p-127, 0x1p-127, Subnormals::may_flush), {}));
  EXPECT_EQ(f32(0x1p-127, 0x1p-127, Subnormals::flushed).special, Special::subnormal);
  EXPECT_EQ(f32(0, -0x1p-127, Subnormals::flushed).special, Special::zero_sign);
  EXPECT_EQ(f32(0, 0x1p-126, Subnormals::flushed).steps, 1U);
  for (const double got : {0.0, 0x1p-126}) {
    EXPECT_TRUE(conforms(f32(got, 0x1.ffffffp-127, Subnormals::flushed), {}));
  }
}

TEST(Measure, AgreesWithMpfrOnRandomPairs) {
  Random random(1);
  for (const Format* format : {&kF16, &kF32, &kF64}) {
    for (int i = 0; i < 5000; ++i) {
      const Bits near = random.below(format->largest_finite());
      const Bits got = neighbour(*format, near, random.between(-99, 99) << random.below(24));
      Real exact = decode(*format, near + 1);
      exact.significand += Uint128{random.bits()} << (64 - format->precision);
      if (!format->is_finite(got) || got == 0) continue;
      Mp error(3000);
      Mp value(128);
      assign(error, exact);
      assign(value, decode(*format, got));
      mpfr_sub(error, error, value, MPFR_RNDN);
      const int unit = std::max(exact.exponent - format->precision, format->least_exponent());
      mpfr_mul_2si(error, error, -unit, MPFR_RNDN);
      const Measurement measured = measure({format}, got, exact);
      if (measured.special != Special::none) continue;
      ASSERT_EQ(measured.ulp, std::abs(mpfr_get_d(error, MPFR_RNDA)));
    }
  }
}

}  // namespace
}  // namespace ulpgate
