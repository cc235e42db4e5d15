#include "harness/run/checkpoint.h"

#include <gtest/gtest.h>

#include "harness/run/testing/fixtures.h"
#include "harness/testing/scratch.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

struct Interruption {};

class Resume : public testing::Test {
 protected:
  Resume() {
    strict.cuda->bound = {{{.steps = 1}}};
    wrong_lanes.cuda->callable = "[](unsigned, int) { return 1U; }";
  }

  // Returns the record, or nothing if the run was stopped after that share of it.
  std::string run(bool resume, double stop_at = 2) {
    Checkpoint checkpoint({.resume = resume,
                           .resumed = [&](std::size_t done, std::size_t) { restored = done; },
                           .period = {},
                           .cache = Cache(folder.path())});
    const auto progress = [&](double share, const std::string&) {
      if (share > stop_at) throw Interruption{};
    };
    try {
      RunRecord record = run_cases(fixtures::cpu(), cases, options,
                                   {.progress = progress, .checkpoint = &checkpoint});
      checkpoint.discard();
      for (CaseRecord& each : record.cases) each.seconds = 0;
      return to_json(Report{record});
    } catch (const Interruption&) {
      return "";
    }
  }

  ScratchFolder folder;
  Case strict = fixtures::case_named("math/f32/atanh");
  Case wrong_lanes = fixtures::case_named("warp/i32/ballot");
  std::vector<const Case*> cases{&strict, &fixtures::case_named("math/f32/log")};
  RunOptions options{.depth = Depth::exhaustive, .threads = 1, .range = Range{"0.5", "0.75"}};
  std::size_t restored = 0;
};

TEST_F(Resume, GivesTheUninterruptedRecord) {
  const std::string whole = run(false);
  for (const double share : {0.2, 0.8}) {
    ASSERT_EQ(run(false, share), "");
    EXPECT_EQ(run(true), whole);
    EXPECT_GT(restored, 0U);
  }
}

TEST_F(Resume, KeepsTheTablesOfLanes) {
  cases = {&wrong_lanes, cases[1]};
  options = {.threads = 1};
  const std::string whole = run(false);
  ASSERT_NE(whole.find("\"lanes\""), std::string::npos);
  ASSERT_EQ(run(false, 0.99), "");
  EXPECT_EQ(run(true), whole);
  EXPECT_GT(restored, 0U);
}

TEST_F(Resume, StartsAgainIfTheKernelOrTheSeedChanged) {
  ASSERT_EQ(run(false, 0.8), "");
  options.seed = 1;
  run(true);
  EXPECT_EQ(restored, 0U);
  options.seed = 0;
  strict.cuda->callable = "[](float x) { return -atanhf(-x); }";
  run(true);
  EXPECT_EQ(restored, 0U);
}

TEST_F(Resume, AFinishedRunLeavesNothingToResume) {
  run(false);
  run(true);
  EXPECT_EQ(restored, 0U);
}

}  // namespace
}  // namespace ulpgate
