#include "reference/mp.h"

#include <gtest/gtest.h>

#include <cmath>

#include "reference/double_double.h"
#include "reference/function.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

TEST(Mp, ArgumentsAreExact) {
  constexpr std::array kFormats{&kF32, &kF64, &kI64, &kU64, &kF16, &kF32, &kF32};
  const MpArguments in(
      kFormats, {0x3fc00000, 1, kI64.sign_bit(), kU64.mask(), 0xfc00, 0x80000000, 0xffc00000});
  EXPECT_EQ(mpfr_get_d(in[0], MPFR_RNDN), 1.5);
  EXPECT_EQ(mpfr_get_d(in[1], MPFR_RNDN), 0x1p-1074);
  EXPECT_EQ(mpfr_cmp_si(in[2], INT64_MIN), 0);
  EXPECT_EQ(mpfr_cmp_ui(in[3], UINT64_MAX), 0);
  EXPECT_EQ(mpfr_get_d(in[4], MPFR_RNDN), -INFINITY);
  EXPECT_TRUE(mpfr_zero_p(in[5]) && mpfr_signbit(in[5]));
  EXPECT_TRUE(mpfr_nan_p(in[6]) && mpfr_signbit(in[6]));
}

TEST(Mp, RealsSurviveTheRoundTrip) {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const Real value{
        .significand = (Uint128{random.bits() | 1ULL << 63} << 64 | random.bits()) >> 1 << 1,
        .exponent = random.between(-5000, 5000),
        .negative = i % 2 == 0};
    Mp number(127);
    assign(number, value);
    ASSERT_TRUE(to_real(number, false) == value);
  }
}

TEST(Mp, AnInexactValueIsNeverATie) {
  Mp tie(63);
  mpfr_set_d(tie, 1 + 0x1p-24, MPFR_RNDN);
  EXPECT_EQ(encode(kF32, to_real(tie, false)), 0x3f800000);
  EXPECT_EQ(encode(kF32, to_real(tie, true)), 0x3f800001);
}

TEST(Evaluate, GivesASaturatedRangeOneValue) {
  const auto exp_of = [](double x) {
    constexpr std::array kFormats{&kF32};
    return evaluate(
        [](mpfr_ptr out, const MpArguments& in) { return mpfr_exp(out, in[0], MPFR_RNDZ); },
        MpArguments(kFormats, {from_double(kF32, x)}), kF32);
  };
  EXPECT_TRUE(exp_of(100) == exp_of(1e30));
  EXPECT_TRUE(exp_of(-200) == exp_of(-1e30));
  EXPECT_EQ(encode(kF32, exp_of(1e30), Rounding::toward_zero), kF32.largest_finite());
  EXPECT_EQ(encode(kF32, exp_of(-1e30), Rounding::upward), 1);
  EXPECT_EQ(encode(kF32, exp_of(1)), 0x402df854);
}

TEST(DoubleDouble, KeepsAHundredBits) {
  Random random(1);
  const auto draw = [&] {
    return exact_sum(random.uniform(1, 2), random.uniform(-1, 1) * 0x1p-53);
  };
  const auto set = [](mpfr_ptr out, DoubleDouble value) {
    mpfr_set_d(out, value.high, MPFR_RNDN);
    mpfr_add_d(out, out, value.low, MPFR_RNDN);
  };
  Mp x(300);
  Mp y(300);
  Mp want(300);
  Mp miss(300);
  for (int i = 0; i < 2000; ++i) {
    const DoubleDouble a = draw();
    const DoubleDouble b = draw();
    set(x, a);
    set(y, b);
    for (const auto& [got, operation] : {std::pair{a + b, &mpfr_add},
                                         {a - b, &mpfr_sub},
                                         {a * b, &mpfr_mul},
                                         {a / b, &mpfr_div}}) {
      operation(want, x, y, MPFR_RNDN);
      set(miss, got);
      mpfr_sub(miss, miss, want, MPFR_RNDN);
      ASSERT_LT(std::abs(mpfr_get_d(miss, MPFR_RNDN)), 0x1p-101);
      ASSERT_EQ(got.high + got.low, got.high);
    }
  }
}

}  // namespace
}  // namespace ulpgate
