#include "reference/bound.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ulpgate {
namespace {

Bound by_region() {
  return {{.tolerance = {.absolute = 1e-6},
           .where = {{.interval = {.low = 8}, .of_magnitude = true}},
           .source = "a"},
          {.tolerance = kUnbounded, .where = {{{-3, -2}}, {{5, 5}, 1}}, .source = "b"},
          {.tolerance = {.steps = 1, .ulp = 1.5}, .source = "a"}};
}

TEST(Bound, TheFirstClauseThatFitsApplies) {
  EXPECT_EQ(tolerance_at(by_region(), {-8}).absolute, 1e-6);
  EXPECT_EQ(tolerance_at(by_region(), {-2, 5}).steps, kInfinity);
  EXPECT_EQ(tolerance_at(by_region(), {-2, 4}).steps, 1);
  EXPECT_EQ(tolerance_at(by_region(), {NAN}).steps, 1);
  EXPECT_EQ(clause_at({by_region().front()}, {1}), nullptr);
}

TEST(Bound, AStretchGetsNoMoreThanAnyOfItsInputs) {
  EXPECT_EQ(tolerance_over(by_region(), {-8}, {-15}).value().absolute, 1e-6);
  EXPECT_EQ(tolerance_over(by_region(), {-2, 4}, {-3.5, 4}).value().steps, 1);
  EXPECT_FALSE(tolerance_over(by_region(), {-2, 5}, {-3.5, 5}));
  EXPECT_FALSE(tolerance_over(by_region(), {-2, 4}, {-2, 7}));

  Bound growing{{.formula = Formula{"x steps", [](const Point& at) { return Tolerance{at[0]}; }}}};
  EXPECT_EQ(tolerance_at(growing, {3}).steps, 3);
  EXPECT_FALSE(tolerance_over(growing, {3}, {2}));
  growing.front().formula->monotonic = true;
  EXPECT_EQ(tolerance_over(growing, {3}, {2}).value().steps, 2);
}

TEST(Bound, ResolvesByToolkit) {
  const Bound bound{{.tolerance = {.steps = 9}, .before = Version{12}},
                    {.tolerance = {.steps = 4}}};
  EXPECT_EQ(describe(resolve(bound, {11, 8, 89}, Mode::standard)), "9 steps");
  EXPECT_EQ(describe(resolve(bound, {12}, Mode::standard)), "4 steps");
}

TEST(Bound, DescribesItself) {
  EXPECT_EQ(describe(by_region()),
            "absolute 1e-06 for |x| >= 8, else unbounded for -3 <= x <= -2 and y = 5, "
            "else 1 step or 1.5 ulp");
  EXPECT_EQ(describe_sources(by_region()), "a; b");
}

}  // namespace
}  // namespace ulpgate
