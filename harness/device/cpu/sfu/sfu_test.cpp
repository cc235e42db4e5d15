// The bounds are those of PTX ISA 9.2. The host's f64 functions are exact enough to judge them.
#include "harness/device/cpu/sfu/sfu.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "harness/device/cpu/sfu/profile.h"
#include "reference/random.h"

namespace ulpgate::sfu {
namespace {

using Words = std::vector<std::uint32_t>;
using O = Operation;
constexpr std::array kOperations{O::ex2,  O::lg2, O::rcp, O::rsqrt,
                                 O::sqrt, O::sin, O::cos, O::tanh};
constexpr std::uint32_t kSign = 0x80000000, kOne = 0x3f800000, kInf = 0x7f800000, kNan = 0x7fffffff;

const Profile* nominal() {
  static const auto profile = load_profile("nominal");
  return profile.get();
}

double value(std::uint32_t bits) { return std::bit_cast<float>(bits); }
double ulp(double exact) { return std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23); }

Words run(O operation, const Context& context, Words lanes) {
  approx_f32(operation, context, lanes.data(), lanes.data(), lanes.size());
  return lanes;
}

Words ramp(std::uint32_t first, std::uint32_t stride, std::size_t count) {
  Words lanes(count);
  for (std::size_t i = 0; i < count; ++i) lanes[i] = first + i * stride;
  return lanes;
}

// The error as a share of the documented bound; 0 where there is none.
double share_of_bound(O operation, std::uint32_t input, std::uint32_t result) {
  const double x = value(input);
  const auto error = [&](double exact) { return std::abs(value(result) - exact); };
  const auto sine_bound = [&] {
    const double turns = std::abs(x) / (2 * std::numbers::pi);
    return turns <= 1 ? std::exp2(-20.5) : turns <= 50 ? std::exp2(-14.7) : HUGE_VAL;
  };
  if (!std::isfinite(x) || x == 0) return 0;
  if (x < 0 && (operation == O::lg2 || operation == O::rsqrt || operation == O::sqrt)) {
    return result == kNan ? 0 : HUGE_VAL;
  }
  switch (operation) {
    case O::ex2:
      return std::abs(double(result) - std::bit_cast<std::uint32_t>(float(std::exp2(x)))) / 2;
    case O::lg2:
      return error(std::log2(x)) * 0x1p22 / (x > 0.5 && x < 2 ? 1 : std::abs(std::log2(x)));
    case O::rcp:
      return std::abs(x) <= 0x1p-128 ? (result & kNan) != kInf ? HUGE_VAL : 0
                                     : error(1 / x) / ulp(1 / x);
    case O::rsqrt:
      return error(1 / std::sqrt(x)) * std::sqrt(x) * std::exp2(22.9);
    case O::sqrt:
      return error(std::sqrt(x)) / std::sqrt(x) * 0x1p23;
    case O::sin:
      return error(std::sin(x)) / sine_bound();
    case O::cos:
      return error(std::cos(x)) / sine_bound();
    case O::tanh:
      break;
  }
  return error(std::tanh(x)) / std::abs(std::tanh(x)) * 0x1p11;
}

double worse(double a, double b) { return std::isnan(b) ? HUGE_VAL : std::max(a, b); }

double worst_share(O operation, const Context& context, const Words& inputs) {
  const Words results = run(operation, context, inputs);
  double worst = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    worst = worse(worst, share_of_bound(operation, inputs[i], results[i]));
  }
  return worst;
}

double worst_quotient_ulps(bool full, const Context& context) {
  const Words a = ramp(1, 0x9e3779b1, 1 << 17);
  const Words b = ramp(1, 32771, a.size());
  Words results(a.size());
  divide_f32(full, context, a.data(), b.data(), results.data(), a.size());
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double exact = value(a[i]) / value(b[i]);
    const double divisor = std::abs(value(b[i]));
    if (!(std::abs(exact) < 0x1.ffffp127) || exact == 0) continue;
    if (!full && (divisor < 0x1p-126 || divisor > 0x1p126)) continue;
    worst = worse(worst, std::abs(value(results[i]) - exact) / ulp(exact));
  }
  return worst;
}

double value_16(bool bfloat, std::uint32_t bits) {
  if (bfloat) return value(bits << 16);
  if ((bits & 0x7c00) == 0x7c00) return value((bits << 16 & kSign) | kInf | (bits & 0x3ff));
  return value((bits << 16 & kSign) | (bits & 0x7fff) << 13) * 0x1p112;
}

double worst_share_16(O operation, bool bfloat, std::uint64_t nudge) {
  std::vector<std::uint16_t> lanes(1 << 16);
  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = i;
  const Context context{nominal(), bfloat && operation == O::ex2, nudge};
  approx_16(operation, bfloat, context, lanes.data(), lanes.data(), lanes.size());
  double worst = 0;
  for (std::uint32_t i = 0; i < lanes.size(); ++i) {
    const double x = value_16(bfloat, i);
    const double y = value_16(bfloat, lanes[i]);
    if (std::isnan(x)) {
      EXPECT_EQ(lanes[i], 0x7fff);
    } else if (operation == O::tanh) {
      worst = worse(worst, std::abs(y - std::tanh(x)) * std::exp2(bfloat ? 8 : 10.987));
    } else if (x >= (bfloat ? 128 : 16)) {
      EXPECT_EQ(y, HUGE_VAL);
    } else if (x < (bfloat ? -126 : -14)) {
      const double subnormal_bound = std::max(0x1p-24, std::exp2(x - 9.9));
      EXPECT_NEAR(y, bfloat ? 0 : std::exp2(x), bfloat ? 0 : subnormal_bound);
    } else {
      worst = worse(worst, std::abs(y / std::exp2(x) - 1) * std::exp2(bfloat ? 7 : 9.9));
    }
  }
  return worst;
}

std::uint64_t run_f64(O operation, bool ftz, std::uint64_t bits, std::uint64_t nudge = 0) {
  approx_f64(operation, {nominal(), ftz, nudge}, &bits, &bits, 1);
  return bits;
}

TEST(Sfu, NominalMeetsTheBounds) {
  for (const O operation : kOperations) {
    EXPECT_LE(worst_share(operation, {nominal()}, ramp(1, 32771, 1 << 17)), 1) << int(operation);
    EXPECT_LE(worst_share(operation, {nominal()}, ramp(0x3f000000, 257, 1 << 17)), 1)
        << int(operation);
  }
  for (const bool flag : {false, true}) {
    EXPECT_LE(worst_quotient_ulps(flag, {nominal()}), 2);
    EXPECT_LE(worst_share_16(O::ex2, flag, 0), 1);
    EXPECT_LE(worst_share_16(O::tanh, flag, 0), 1);
  }
}

// Every position of every table, and every input of the binades where a bound is tightest.
TEST(FullSfu, NominalMeetsTheBoundsOnWholeBinades) {
  const auto check = [](O operation, std::initializer_list<float> binades) {
    for (const float first : binades) {
      const Words inputs = ramp(std::bit_cast<std::uint32_t>(first), 1, 1 << 23);
      EXPECT_LE(worst_share(operation, {nominal()}, inputs), 1) << int(operation) << ' ' << first;
    }
  };
  check(O::ex2, {0.5F, 1, -0.25F, -0.5F, -1, -64, -128});
  check(O::lg2, {0, 0.25F, 0.5F, 1, 2});
  check(O::rcp, {0, 1, 0x1p126F});
  for (const O root : {O::rsqrt, O::sqrt}) check(root, {1, 2});
  for (const O sine : {O::sin, O::cos}) check(sine, {0.5F, 1, 2, 4, 128, 256});
  EXPECT_LE(worst_share(O::tanh, {nominal()}, ramp(0x3b000000, 7, 1 << 24)), 1);
}

TEST(Sfu, TheBoundsCatchAShiftedTable) {
  for (const O operation : kOperations) {
    Profile profile = *nominal();
    const Table& table = table_of(operation);
    profile.rows[table.first_row + 20].c0 += 1 << (operation == O::tanh ? 30 : 20);
    EXPECT_GT(worst_share(operation, {&profile}, ramp(0x3e800000, 4099, 1 << 13)), 1);
  }
}

TEST(Sfu, SpecialValues) {
  const Words inputs{0, kSign, 1, kSign | 1, kInf, kSign | kInf, 0xff800001};
  const std::uint32_t low = kSign | kInf;
  const std::array<Words, 8> flushed{{{kOne, kOne, kOne, kOne, kInf, 0, kNan},
                                      {low, low, low, low, kInf, kNan, kNan},
                                      {kInf, low, kInf, low, 0, kSign, kNan},
                                      {kInf, low, kInf, low, 0, kNan, kNan},
                                      {0, kSign, 0, kSign, kInf, kNan, kNan},
                                      {0, kSign, 0, kSign, kNan, kNan, kNan},
                                      {kOne, kOne, kOne, kOne, kNan, kNan, kNan},
                                      {0, kSign, 1, kSign | 1, kOne, kSign | kOne, kNan}}};
  for (const O operation : kOperations) {
    for (const std::uint64_t nudge : {0, 1, 2, 3}) {
      EXPECT_EQ(run(operation, {nominal(), true, nudge}, inputs), flushed[int(operation)]);
    }
  }
  for (const O operation : {O::rcp, O::rsqrt, O::sqrt}) {
    EXPECT_EQ(run(operation, {nominal()}, {kOne}), Words{kOne});
  }
  EXPECT_EQ(run(O::lg2, {nominal()}, {kOne}), Words{0});
  EXPECT_EQ(run(O::ex2, {nominal(), true}, {0xc3000000, 0xc2fc0000}), (Words{0, 0x00800000}));
  EXPECT_EQ(run(O::ex2, {nominal(), false}, {0xc3000000}), Words{0x00200000});
}

TEST(Sfu, ApproximateDivisionGivesUpOnHugeDivisors) {
  const Words a{kOne, kInf, 0x00400000};
  const Words b{0xff000000, 0x7f000000, 0x3f000000};
  Words results(3);
  divide_f32(false, {nominal()}, a.data(), b.data(), results.data(), 3);
  EXPECT_EQ(results, (Words{kSign, kNan, 0x00800000}));
  divide_f32(true, {nominal(), true}, a.data(), b.data(), results.data(), 3);
  EXPECT_EQ(results, (Words{kSign, kInf, 0}));
}

TEST(Sfu, DoubleForms) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const std::uint64_t bits = random.below(0x7fd0000000000000) >> (i % 8 == 0 ? 12 : 0);
    const auto result = [&](O operation, bool ftz) {
      return std::bit_cast<double>(run_f64(operation, ftz, bits));
    };
    const auto x = std::bit_cast<double>(bits);
    ASSERT_NEAR(result(O::rsqrt, false) * std::sqrt(x), 1, 0x1p-51) << x;
    if (!std::isnormal(x)) continue;
    const auto high = std::bit_cast<double>(bits >> 32 << 32);
    ASSERT_NEAR(result(O::rcp, true) * high, 1, 0x1.2p-20) << x;
    ASSERT_NEAR(result(O::rsqrt, true) * std::sqrt(high), 1, 0x1.2p-20) << x;
    ASSERT_EQ(run_f64(O::rcp, true, bits) << 32, 0U);
  }
  EXPECT_EQ(run_f64(O::rcp, true, 0x800fffff00000000), 0xfff0000000000000);
  EXPECT_EQ(run_f64(O::rcp, true, 0xffe0000000000000), 0x8000000000000000);
  EXPECT_EQ(run_f64(O::rsqrt, true, 0xbff0000000000000), 0x7fffffff00000000);
  EXPECT_EQ(run_f64(O::rsqrt, false, 0x8000000000000001), 0xfff8000000000000);
  EXPECT_EQ(run_f64(O::rsqrt, false, 0x8000000000000000), 0xfff0000000000000);
  EXPECT_EQ(run_f64(O::rsqrt, false, 0x7ff0000000000000), 0U);
}

// One lane alone takes none of the shortcuts that neighbouring lanes allow.
TEST(Sfu, ALanesResultDependsOnNeitherNeighboursNorInstructionSet) {
  Words inputs;
  for (const std::uint32_t stride : {0U, 1U, 5U, ~2U, 1021U, 0x9e3779b1U}) {
    const Words part = ramp(0x3f81ffa0, stride, 301);
    inputs.insert(inputs.end(), part.begin(), part.end());
  }
  for (const O operation : kOperations) {
    for (const bool ftz : {false, true}) {
      Words alone;
      for (const std::uint32_t x : inputs)
        alone.push_back(run(operation, {nominal(), ftz}, {x})[0]);
      for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(run(operation, {nominal(), ftz}, inputs), alone) << hwy::TargetName(target);
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(SfuNudge, ReachesTheBoundsAndStaysWithinThem) {
  const Context nudged{nominal(), false, 7};
  const auto expect_at_bound = [](double share) {
    EXPECT_GT(share, 0.95);
    EXPECT_LE(share, 1 + 1e-7);
  };
  for (const O operation : kOperations) {
    SCOPED_TRACE(int(operation));
    expect_at_bound(worst_share(operation, nudged, ramp(1, 262147, 1 << 14)));
  }
  for (const bool flag : {false, true}) {
    expect_at_bound(worst_quotient_ulps(flag, nudged) / 2);
    expect_at_bound(worst_share_16(O::ex2, flag, 7));
    expect_at_bound(worst_share_16(O::tanh, flag, 7));
  }
}

TEST(SfuNudge, FollowsTheSeedAndOftenLeavesALaneAlone) {
  const Words inputs(1000, 0x3f400000);
  const Words nudged = run(O::tanh, {nominal(), false, 1}, inputs);
  EXPECT_EQ(nudged, run(O::tanh, {nominal(), false, 1}, inputs));
  EXPECT_NE(nudged, run(O::tanh, {nominal(), false, 2}, inputs));
  const auto [least, greatest] = std::minmax_element(nudged.begin(), nudged.end());
  for (const std::uint32_t likely : {*least, *greatest, run(O::tanh, {nominal()}, inputs)[0]}) {
    EXPECT_NEAR(std::count(nudged.begin(), nudged.end(), likely), 250, 60);
  }
}

TEST(SfuNudge, MovesDoubleFormsByOneUnit) {
  const std::uint64_t three = 0x4008000000000000;
  std::set<std::uint64_t> seen;
  for (int seed = 1; seed < 50; ++seed) seen.insert(run_f64(O::rcp, true, three, seed) >> 32);
  EXPECT_EQ(seen, (std::set<std::uint64_t>{0x3fd55554, 0x3fd55555, 0x3fd55556}));
}

}  // namespace
}  // namespace ulpgate::sfu
