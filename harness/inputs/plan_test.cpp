#include "harness/inputs/plan.h"

#include <gtest/gtest.h>

#include <bitset>
#include <cmath>
#include <numbers>
#include <set>

#include "harness/inputs/specials.h"
#include "harness/run/testing/fixtures.h"

namespace ulpgate {
namespace {

using fixtures::case_named;

std::vector<Values> inputs_of(const Chunk& chunk) {
  std::vector<Values> inputs;
  for (const Run& run : chunk.runs) {
    for (std::size_t i = 0; i < run.count; ++i) inputs.push_back(run.at(i));
  }
  return inputs;
}

std::set<Values> quick_inputs(const std::string& id) {
  const std::vector<Values> inputs = inputs_of(Plan(case_named(id), Depth::quick, 0).chunk(0));
  return {inputs.begin(), inputs.end()};
}

KeyRange f32_range(double low, double high) {
  return {sort_key(kF32, from_double(kF32, low)), sort_key(kF32, from_double(kF32, high))};
}

// Checks too that the chunks follow one another, and that no run leaves its format.
std::uint64_t size_of(const Plan& plan, const Format& format) {
  std::uint64_t size = 0;
  for (std::size_t number = 0; number < plan.chunk_count(); ++number) {
    const Chunk chunk = plan.chunk(number);
    EXPECT_EQ(chunk.first_index, size);
    for (const Run& run : chunk.runs) {
      EXPECT_LE(run.count - 1, (format.mask() - run.first[run.axis]) / run.stride);
    }
    size += chunk.count;
  }
  return size;
}

TEST(Plan, QuickHasEveryPairOfSpecialValues) {
  const std::set<Values> inputs = quick_inputs("math/f64/pow");
  EXPECT_GE(inputs.size(), 1U << 15);
  for (const Bits x : special_values(kF64)) {
    for (const Bits y : special_values(kF64)) ASSERT_TRUE(inputs.contains({x, y}));
  }
}

TEST(Plan, QuickHasThresholdsEdgesAndTiesWithTheirNeighbours) {
  const auto expect_around = [](const std::string& id, double centre) {
    const std::set<Values> inputs = quick_inputs(id);
    for (const int steps : {-1, 0, 1}) {
      EXPECT_TRUE(inputs.contains({neighbour(kF32, from_double(kF32, centre), steps)}))
          << id << " at " << centre;
    }
  };
  for (const int exponent : {128, -126, -150}) {
    expect_around("math/f32/exp", exponent * std::numbers::ln2);
  }
  expect_around("math/f32/tan", 3 * std::numbers::pi / 2);
  expect_around("math/f32/log", 0x1p-140);
  expect_around("math/f32/rint", 0x1p22 + 0.5);
}

TEST(Plan, QuickHasEveryMidpointOfANarrowFormatWithItsNeighbours) {
  const std::set<Values> inputs = quick_inputs("convert/f32/f16_rn");
  for (Bits below = 0; below < kF16.largest_finite(); ++below) {
    const Bits midpoint =
        from_double(kF32, (to_double(kF16, below) + to_double(kF16, below + 1)) / 2);
    for (const Bits each : {midpoint - 1, midpoint, midpoint + 1, midpoint | kF32.sign_bit()}) {
      ASSERT_TRUE(inputs.contains({each})) << below;
    }
  }
}

TEST(Plan, QuickGivesEachPackedLaneEveryValue) {
  std::array<std::bitset<1 << 16>, 2> seen;
  for (const Values& values :
       inputs_of(Plan(case_named("math/f16x2/exp"), Depth::quick, 0).chunk(0))) {
    for (const std::size_t lane : {0, 1}) seen[lane].set(values[lane]);
  }
  EXPECT_TRUE(seen[0].all() && seen[1].all());
}

TEST(Plan, ExhaustiveGivesEachPackedLaneEveryPair) {
  const Plan plan(case_named("math/bf16x2/add"), Depth::exhaustive, 0);
  std::array<std::bitset<1 << 16>, 2> second_arguments;
  for (std::size_t number = 256; number < plan.chunk_count(); ++number) {
    for (const ulpgate::Run& run : plan.chunk(number).runs) {
      ASSERT_TRUE(run.first[run.axis] == 0 && run.stride == 1 && run.count == 1 << 16);
      second_arguments.at(run.axis).set(run.first[2 + run.axis]);
    }
  }
  EXPECT_TRUE(second_arguments[0].all() && second_arguments[1].all());
}

TEST(Plan, DepthsHaveTheirStatedSizes) {
  for (const std::string id : {"math/f32/exp", "math/f32/pow", "math/f64/log"}) {
    const Case& subject = case_named(id);
    const Format& format = *subject.signature.arguments[0].format;
    EXPECT_EQ(size_of(Plan(subject, Depth::deep, 0), format), 1U << 28) << id;
    const Plan exhaustive(subject, Depth::exhaustive, 0);
    EXPECT_EQ(exhaustive.chunk_count() * exhaustive.chunk(1).count, 1ULL << 32) << id;
    EXPECT_EQ(exhaustive.coverage(), id == "math/f32/exp" ? "exhaustive" : "sampled");
  }
}

TEST(Plan, ExhaustiveTriesEachInputOnce) {
  const Plan whole(case_named("math/f32/exp"), Depth::exhaustive, 0);
  for (std::size_t number = 0; number < whole.chunk_count(); ++number) {
    const Chunk chunk = whole.chunk(number);
    ASSERT_EQ(chunk.runs.size(), 1U);
    ASSERT_EQ(chunk.runs[0].first[0], chunk.first_index);
    ASSERT_EQ(chunk.runs[0].stride, 1U);
  }
  EXPECT_EQ(size_of(whole, kF32), 1ULL << 32);

  const Plan part(case_named("math/f32/exp"), Depth::quick, 0, f32_range(-0x1p-148, 0x1p-149));
  EXPECT_EQ(part.coverage(), "exhaustive");
  EXPECT_EQ(inputs_of(part.chunk(0)),
            (std::vector<Values>{{0}, {1}, {0x80000000}, {0x80000001}, {0x80000002}}));
}

TEST(Plan, InputsDependOnTheSeedAndDeepBeginsWithQuick) {
  const Case& subject = case_named("math/f64/atan2");
  const std::vector<Values> quick = inputs_of(Plan(subject, Depth::quick, 5).chunk(0));
  EXPECT_NE(quick, inputs_of(Plan(subject, Depth::quick, 6).chunk(0)));
  std::vector<Values> deep = inputs_of(Plan(subject, Depth::deep, 5).chunk(0));
  deep.resize(quick.size());
  EXPECT_EQ(quick, deep);
}

TEST(Plan, KeepsToRandomRanges) {
  Random random(2);
  for (int trial = 0; trial < 12; ++trial) {
    const double low = std::ldexp(random.uniform(-1, 1), random.between(-130, 100));
    const KeyRange range = f32_range(low, low + std::ldexp(std::abs(low), random.between(-26, 9)));
    for (const Values& values :
         inputs_of(Plan(case_named("math/f32/hypot"), Depth::quick, trial, range).chunk(0))) {
      ASSERT_TRUE(range.holds(sort_key(kF32, values[0]))) << low;
    }
  }
}

TEST(Segments, KeepToOneBinadeAndAreEvenlySpaced) {
  for (const Format* format : {&kF16, &kE4m3, &kI16, &kU8}) {
    std::size_t covered = 0;
    for (ulpgate::Run rest{.count = format->mask() + 1}; rest.count > 0;) {
      const ulpgate::Run segment = first_segment(rest, *format);
      const Real first = decode(*format, segment.first[0]);
      const Real last = decode(*format, segment.at(segment.count - 1)[0]);
      EXPECT_EQ(std::tuple(first.kind, first.negative, first.exponent),
                std::tuple(last.kind, last.negative, last.exponent));
      rest = rest.part(segment.count, rest.count - segment.count);
      ++covered;
    }
    EXPECT_LT(covered, 90U);
  }
}

}  // namespace
}  // namespace ulpgate
