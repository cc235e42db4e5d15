#include "reports/expectation.h"

#include <gtest/gtest.h>

#include "reference/errors.h"
#include "reference/random.h"

namespace ulpgate {
namespace {

constexpr const char* kHead = "[[expect]]\nselector = 'a'\nreason = 'r'\n";

constexpr const char* kFull = R"(# A comment.
[[expect]]
selector = ["math/f32/exp", "logf"]
reason = "why"
mode = "default"
device = "cuda"
toolkit = "12.4..13.0"
driver = "580.."
architecture = "..90"
depth = "deep"
where = [{low = 1, high = 2.5}, {argument = 2, high = 3, magnitude = true}]
max_ulp = 2.5
wrong_special = true
max_failed = 7
)";

std::string error_of(const std::string& text) {
  try {
    parse_expectations(text, "f.toml");
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST(Expectation, ReadsEveryKey) {
  const Expectation entry = parse_expectations(kFull, "f.toml").at(0);
  EXPECT_EQ(entry.origin, "f.toml:2");
  EXPECT_EQ(entry.selectors.at(1), "logf");
  EXPECT_EQ(entry.depth, Depth::deep);
  EXPECT_EQ(entry.limit.ulp, 2.5);
  EXPECT_EQ(entry.max_failed, 7U);
  EXPECT_TRUE(entry.wrong_special);
  EXPECT_TRUE(contains(entry.where, {2.5, -3}));
  EXPECT_FALSE(contains(entry.where, {2.5, -4}));
  EXPECT_FALSE(contains(entry.where, {0.5, 0}));
}

TEST(Expectation, AppliesOnlyWithinItsScope) {
  const Expectation entry = parse_expectations(kFull, "f.toml").at(0);
  const Version driver{580, 65, 6};
  EXPECT_TRUE(applies(entry, Mode::standard, "cuda", {13, 0, 88}, driver, 90));
  EXPECT_TRUE(applies(entry, Mode::standard, "cuda", {12, 4, 0}, driver, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cuda", {13, 1, 0}, driver, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cuda", {12, 3, 99}, driver, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cpu", {13, 0, 88}, driver, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cuda", {13, 0, 88}, Version{575}, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cuda", {13, 0, 88}, std::nullopt, 90));
  EXPECT_FALSE(applies(entry, Mode::standard, "cuda", {13, 0, 88}, driver, 100));
}

TEST(Expectation, NamesTheLineOfEachMistake) {
  for (const auto& [rest, start] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "f.toml:1: the entry must say how bad"},
           {"max_failed = 3", "f.toml:1: the entry must say how bad"},
           {"wrong_special = true", "f.toml:1: 'wrong_special' would cover every input"},
           {"max_step = 3", "f.toml:4: unknown key 'max_step'"},
           {"max_steps = inf", "f.toml:4: 'max_steps' must be finite"},
           {"max_steps = nan", "f.toml:4: 'max_steps' must be a number"},
           {"max_steps = '3'", "f.toml:4: 'max_steps' must be a number"},
           {"max_steps = 3\nmax_ulp = 3", "f.toml:5: an entry limits the error in one measure"},
           {"toolkit = 13.0", "f.toml:4: 'toolkit' must be text"},
           {"toolkit = '13..12'", "f.toml:4: '13..12' is empty"},
           {"device = 'gpu'", "f.toml:4: unknown device 'gpu'"},
           {"where = {}", "f.toml:4: 'where' leaves out no number"},
           {"where = {low = 2, high = 1}", "f.toml:4: 'low' is above 'high'"},
           {"where = {low = 2, argument = 9}", "f.toml:4: 'argument' is at most 8"},
           {"max_steps = ", "f.toml:4: "}}) {
    const std::string error = error_of(std::string(kHead) + rest);
    EXPECT_TRUE(error.starts_with(start)) << rest << " gave " << error;
  }
}

TEST(Expectation, AnEndlessKeyIsRefused) {
  std::string key = "\n";
  for (int i = 0; i < 200'000; ++i) key += "a.";
  EXPECT_EQ(error_of(key + "a = 1"), "f.toml:2: the line has more than 100 dots");
}

TEST(Expectation, DamagedTextIsReadOrRefusedWithItsLine) {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text = kFull;
    text[random.below(text.size())] = static_cast<char>(random.below(256));
    if (i % 2 == 0) text.resize(random.below(text.size()));
    const std::string error = error_of(text);
    EXPECT_TRUE(error.empty() || error.starts_with("f.toml:")) << error;
  }
}

}  // namespace
}  // namespace ulpgate
