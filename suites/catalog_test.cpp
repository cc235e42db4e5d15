#include "suites/catalog.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "reference/errors.h"

namespace ulpgate {
namespace {

using Ids = std::vector<std::string>;

Ids selected(const Ids& selectors) {
  Ids ids;
  for (const Case* found : select(catalog(), selectors)) ids.push_back(found->id);
  return ids;
}

std::string refusal(const Ids& selectors) {
  try {
    selected(selectors);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

std::string bound_of(const std::string& id, const Version& toolkit) {
  return describe(resolve(select(catalog(), Ids{id}).at(0)->cuda->bound, toolkit, Mode::standard));
}

TEST(Catalog, IsSortedWithoutDuplicates) {
  EXPECT_GE(catalog().size(), 120);
  for (std::size_t i = 1; i < catalog().size(); ++i)
    EXPECT_LT(catalog()[i - 1].id, catalog()[i].id);
}

TEST(Catalog, EveryCaseIsComplete) {
  for (const Case& each : catalog()) {
    SCOPED_TRACE(each.id);
    EXPECT_EQ(std::ranges::count(each.id, '/'), 2);
    EXPECT_EQ(each.references.size(), each.group ? 0 : each.signature.result_formats().size());
    for (const Function& reference : each.references) {
      EXPECT_TRUE(reference.bits ||
                  (reference.precise && (reference.smooth || reference.exact || each.estimator)));
    }
    ASSERT_TRUE(each.cuda);
    for (const Clause& clause : each.cuda->bound) EXPECT_FALSE(clause.source.empty());
    for (const int major : {11, 12, 13, 14}) {
      const Bound bound = resolve(each.cuda->bound, {major}, Mode::standard);
      ASSERT_FALSE(bound.empty());
      EXPECT_TRUE(bound.back().where.empty());
    }
    EXPECT_EQ(each.id.starts_with("regression/"), !each.guards_against.empty());
  }
}

TEST(Catalog, BoundsFollowTheToolkit) {
  EXPECT_EQ(bound_of("math/f32/pow", {11, 8}), "9 steps");
  EXPECT_EQ(bound_of("math/f32/pow", {12, 4}), "9 steps");
  EXPECT_EQ(bound_of("math/f32/pow", {13, 0}), "4 steps");
  EXPECT_EQ(bound_of("math/f64/tgamma", {11, 8}), "8 steps");
  EXPECT_EQ(bound_of("math/f64/tgamma", {12, 0}), "10 steps");
  EXPECT_EQ(bound_of("math/f64/lgamma", {11, 8}),
            "unbounded for -11.0001 <= x <= -2.2637, else 4 steps");
  EXPECT_EQ(bound_of("math/f32/j0", {13, 0}), "absolute 2.2e-06 for |x| >= 8, else 9 steps");
}

TEST(Select, IdsAndSpellingsMatchExactly) {
  EXPECT_EQ(selected({"math/f32/log"}), Ids{"math/f32/log"});
  EXPECT_EQ(selected({"expf"}), Ids{"math/f32/exp"});
  EXPECT_EQ(selected({"erf"}), Ids{"math/f64/erf"});
  EXPECT_EQ(selected({"erff"}), Ids{"math/f32/erf"});
}

TEST(Select, LeadingComponentsAreWhole) {
  const Ids ids = selected({"math/f32"});
  EXPECT_GE(ids.size(), 60);
  for (const std::string& id : ids) EXPECT_TRUE(id.starts_with("math/f32/")) << id;
  EXPECT_EQ(selected({"math/f32/"}), ids);
  EXPECT_NE(refusal({"math/f3"}), "accepted");
  EXPECT_NE(refusal({""}), "accepted");
}

TEST(Select, GlobsCrossSlashes) {
  EXPECT_EQ(selected({"math/f32/log?"}), Ids({"math/f32/log2", "math/f32/logb"}));
  EXPECT_EQ(selected({"*/rcbrt"}), Ids({"math/f32/rcbrt", "math/f64/rcbrt"}));
  EXPECT_EQ(selected({"math/f[6]4/j[01]"}), Ids({"math/f64/j0", "math/f64/j1"}));
}

TEST(Select, KeepsCatalogOrderAndEachCaseOnce) {
  EXPECT_EQ(selected({"sinf", "cosf", "math/f32/sin"}), Ids({"math/f32/cos", "math/f32/sin"}));
  EXPECT_EQ(selected({}).size(), catalog().size());
}

TEST(Select, SuggestsTheNearestIds) {
  EXPECT_TRUE(
      refusal({"sinf", "math/f32/epx"})
          .starts_with("no case matches 'math/f32/epx'; the nearest ids are math/f32/exp,"));
  EXPECT_NE(refusal({"tgamaf"}).find("are math/f32/tgamma,"), std::string::npos);
  EXPECT_NE(refusal({"f64/erfcx"}).find("are math/f64/erfcx,"), std::string::npos);
  EXPECT_LT(refusal({std::string(100000, 'x')}).size(), 300);
}

}  // namespace
}  // namespace ulpgate
