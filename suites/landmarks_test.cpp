#include "suites/landmarks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "suites/draws.h"

namespace ulpgate {
namespace {

bool holds(const std::vector<Point>& points, double value) {
  return std::ranges::any_of(points, [&](const Point& point) {
    return std::abs(point[0] - value) <= 0x1p-51 * std::abs(value);
  });
}

// The two values are from Muller, "Elementary Functions", on range reduction.
TEST(Landmarks, ContinuedFractionsFindTheHardestReductions) {
  EXPECT_EQ(landmarks::hardest_reductions(kF64).front(), std::ldexp(6381956970095103.0, 797));
  EXPECT_EQ(landmarks::hardest_reductions(kF32).front(), std::ldexp(16367173.0, 72));
}

TEST(Landmarks, HoldTheKnownZeros) {
  const std::vector<Point> bessel = landmarks::bessel_zeros(kF64);
  for (const double zero : {2.404825557695773, 3.8317059702075125, 0.8935769662791675,
                            2.197141326031017, 18.071063967910924}) {
    EXPECT_TRUE(holds(bessel, zero)) << zero;
  }
  EXPECT_TRUE(holds(landmarks::gamma(kF64), -2.4570247382208006));
  EXPECT_TRUE(holds(landmarks::gamma(kF64), -2.7476826467274127));
}

TEST(Draws, PowersReachBothEndsOfTheRange) {
  Random random(1);
  int subnormal = 0;
  int nearly_overflowing = 0;
  int negative = 0;
  for (int i = 0; i < 1000; ++i) {
    const Point point = draws::power(random, kF32);
    const double power = std::pow(point[0], point[1]);
    subnormal += power > 0x1p-149 && power < 0x1p-126 ? 1 : 0;
    nearly_overflowing += power > 0x1p125 && power < 0x1p128 ? 1 : 0;
    negative += power < 0 ? 1 : 0;
  }
  EXPECT_GT(subnormal, 100);
  EXPECT_GT(nearly_overflowing, 100);
  EXPECT_GT(negative, 50);
}

TEST(Draws, DividendsLandOnMultiplesAndTies) {
  Random random(1);
  int multiples = 0;
  int ties = 0;
  for (int i = 0; i < 1000; ++i) {
    const Point point = draws::near_multiple(random, kF64);
    const double rest = std::abs(std::fmod(point[0], point[1]));
    multiples += rest == 0 ? 1 : 0;
    ties += 2 * rest == std::abs(point[1]) ? 1 : 0;
  }
  EXPECT_GT(multiples, 15);
  EXPECT_GT(ties, 15);
}

}  // namespace
}  // namespace ulpgate
