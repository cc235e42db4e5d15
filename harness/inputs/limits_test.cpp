// A case's limits on an integer argument bind generated inputs and the user's alike.
#include <gtest/gtest.h>

#include <set>

#include "harness/inputs/plan.h"
#include "reference/errors.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

const Case& limited_case() {
  return *select(catalog(), std::vector<std::string>{"math/i32_f32/yn"}).at(0);
}

TEST(Limits, EveryGeneratedOrderIsWithinThem) {
  const Chunk chunk = Plan(limited_case(), Depth::quick, 0).chunk(0);
  std::set<double> orders;
  for (const auto& run : chunk.runs) {
    orders.insert({to_double(kI32, run.first[0]), to_double(kI32, run.at(run.count - 1)[0])});
  }
  EXPECT_EQ(*orders.begin(), -1);
  EXPECT_EQ(*orders.rbegin(), 128);
  EXPECT_EQ(orders.size(), 130);
}

TEST(Limits, AnInputOrRangePastThemIsRefused) {
  EXPECT_THROW(Plan(limited_case(), Depth::quick, 0, std::nullopt, std::vector{Values{129, 0}}),
               UsageError);
  EXPECT_THROW(
      Plan(limited_case(), Depth::quick, 0, KeyRange{sort_key(kI32, 0), sort_key(kI32, 129)}),
      UsageError);
}

}  // namespace
}  // namespace ulpgate
