#include "reference/real.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr std::array kSmallFormats{&kF16, &kBf16, &kE5m2, &kE4m3, &kE3m2, &kE2m3, &kE2m1};
constexpr double kInf = INFINITY;

TEST(Format, HasItsPublishedLimits) {
  for (const auto& [format, least, largest] : {std::tuple{&kF64, 0x1p-1074, 0x1.fffffffffffffp1023},
                                               {&kF32, 0x1p-149, 0x1.fffffep127},
                                               {&kF16, 0x1p-24, 65504},
                                               {&kBf16, 0x1p-133, 0x1.fep127},
                                               {&kE5m2, 0x1p-16, 57344},
                                               {&kE4m3, 0x1p-9, 448},
                                               {&kE3m2, 0.0625, 28},
                                               {&kE2m3, 0.125, 7.5},
                                               {&kE2m1, 0.5, 6}}) {
    EXPECT_EQ(to_double(*format, 1), least) << format->name;
    EXPECT_EQ(to_double(*format, format->largest_finite()), largest) << format->name;
    EXPECT_EQ(format->least_exponent(), std::ilogb(least));
    EXPECT_EQ(format->exponent_limit(), std::ilogb(largest) + 1);
  }
}

TEST(Real, EverySmallEncodingSurvivesDecoding) {
  for (const Format* format : kSmallFormats) {
    for (Bits bits = 0; bits <= format->mask(); ++bits) {
      const Bits back = encode(*format, decode(*format, bits), Rounding::upward);
      ASSERT_TRUE(format->is_nan(bits) ? format->is_nan(back) : back == bits) << bits;
    }
  }
}

TEST(Real, MidpointsGoToEvenOrInTheGivenDirection) {
  for (const Format* format : kSmallFormats) {
    for (Bits below = 0; below < format->largest_finite(); ++below) {
      const double tie = (to_double(*format, below) + to_double(*format, below + 1)) / 2;
      ASSERT_EQ(from_double(*format, tie), below + below % 2);
      ASSERT_EQ(from_double(*format, std::nextafter(tie, 0.0)), below);
      ASSERT_EQ(from_double(*format, std::nextafter(tie, kInf)), below + 1);
      ASSERT_EQ(from_double(*format, tie, Rounding::toward_zero), below);
      ASSERT_EQ(from_double(*format, -tie, Rounding::upward), format->sign_bit() | below);
      ASSERT_EQ(from_double(*format, -tie, Rounding::downward), format->sign_bit() | (below + 1));
    }
  }
}

TEST(Real, NarrowsAsTheHostDoes) {
  Random random(1);
  for (int i = 0; i < 100000; ++i) {
    const double x = std::ldexp(random.uniform(-2, 2), random.between(-155, 130));
    ASSERT_EQ(from_double(kF32, x), std::bit_cast<std::uint32_t>(static_cast<float>(x))) << x;
    const Bits integer = random.bits() >> random.below(64);
    ASSERT_EQ(to_double(kU64, integer), static_cast<double>(integer));
    ASSERT_EQ(to_double(kI64, -integer), static_cast<double>(static_cast<std::int64_t>(-integer)));
  }
}

TEST(Real, OverflowFollowsTheRoundingAndTheFormat) {
  EXPECT_EQ(from_double(kF16, 65520), kF16.infinity());
  EXPECT_EQ(from_double(kF16, 65519), kF16.largest_finite());
  EXPECT_EQ(from_double(kF16, 1e9, Rounding::downward), kF16.largest_finite());
  EXPECT_EQ(from_double(kE4m3, kInf), kE4m3.largest_finite());
  EXPECT_EQ(from_double(kE4m3, 470), kE4m3.largest_finite());
  EXPECT_EQ(from_double(kF32, 1e-300, Rounding::upward), 1);
}

TEST(Real, IntegersRoundAndSaturate) {
  EXPECT_EQ(from_double(kI32, -2.5), 0xfffffffe);
  EXPECT_EQ(from_double(kI32, 0.25, Rounding::upward), 1);
  EXPECT_EQ(from_double(kI32, 3e9), 0x7fffffff);
  EXPECT_EQ(from_double(kI64, -0x1p63), kI64.sign_bit());
  EXPECT_EQ(from_double(kU64, 0x1p64), kU64.mask());
  EXPECT_EQ(from_double(kU8, -1), 0);
  EXPECT_EQ(from_double(kI8, NAN), 0);
  EXPECT_EQ(from_double(kBool, 1), 1);
}

TEST(Real, NeighboursCrossZeroAndStopAtTheEnds) {
  EXPECT_EQ(neighbour(kF32, 0, -1), kF32.sign_bit());
  EXPECT_EQ(neighbour(kF32, 1, -3), kF32.sign_bit() | 1);
  EXPECT_EQ(neighbour(kF32, kF32.largest_finite(), 5), kF32.infinity());
  EXPECT_EQ(neighbour(kF64, 0, INT64_MIN), kF64.sign_bit() | kF64.infinity());
  EXPECT_EQ(neighbour(kF32, kF32.quiet_nan(), 1), kF32.quiet_nan());
  EXPECT_EQ(neighbour(kI8, 0, -1), 0xff);
  EXPECT_EQ(neighbour(kI8, 0x7e, 9), 0x7f);
  EXPECT_EQ(neighbour(kU64, 2, -9), 0);
}

TEST(Real, SortKeysOrderByValue) {
  for (const Format* format : {&kE2m1, &kE3m2, &kI8, &kU8}) {
    for (Bits key = 1; key <= format->mask(); ++key) {
      const Bits bits = from_sort_key(*format, key);
      ASSERT_EQ(sort_key(*format, bits), key);
      ASSERT_LE(to_double(*format, from_sort_key(*format, key - 1)), to_double(*format, bits));
    }
  }
}

}  // namespace
}  // namespace ulpgate
