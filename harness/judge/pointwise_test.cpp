#include <gtest/gtest.h>

#include "harness/inputs/sampler.h"
#include "harness/run/runner.h"
#include "harness/run/testing/fixtures.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

using fixtures::case_named;

Values floats(double first, double second) {
  return {from_double(kF32, first), from_double(kF32, second)};
}

TEST(Normwise, CountsInUlpOfTheLargerPart) {
  const Referee referee(case_named("complex/c64/conj"), {{{.normwise = 3}}});
  const Values z = floats(1, -0x1p-40);
  const Assessment within = referee.assess(z, floats(1, 0x1p-22));
  EXPECT_FALSE(within.failed);
  EXPECT_NEAR(within.error(), 2, 1e-4);
  EXPECT_NEAR(within.ulp, 0x1p41, 0x1p24);
  EXPECT_TRUE(referee.assess(z, floats(1, 0x1p-21)).failed);
  EXPECT_TRUE(referee.assess(z, floats(1 + 0x1p-21, 0x1p-40)).failed);
  EXPECT_EQ(referee.assess(floats(1, 0), floats(1, 0)).special, Special::zero_sign);
}

TEST(Normwise, AnExpectedSignOfZeroHidesNoNan) {
  const Expectation known{.wrong_zero_sign = true};
  const Referee referee(case_named("complex/c64/conj"), {}, {}, {&known});
  EXPECT_EQ(referee.assess(floats(1, 0), floats(1, 0)).covered_by, 1U);
  EXPECT_EQ(referee.assess(floats(1, 0), {from_double(kF32, 1), kF32.quiet_nan()}).covered_by, 0U);
}

TEST(Pointwise, AuditCatchesAnEstimatorThatLies) {
  Case subject = case_named("complex/c64/neg");
  subject.references = case_named("complex/c64/conj").references;
  const CaseRecord record =
      run_cases(fixtures::cpu(), std::array<const Case*, 1>{&subject}, {}).cases.at(0);
  EXPECT_EQ(name_of(record.verdict), "error");
  EXPECT_NE(record.reason.find("disagree"), std::string::npos);
}

// With the shipped expectations, single inputs, and each policy for subnormals.
void expect_records_equal(const std::vector<std::string>& selectors, RunOptions options) {
  const auto record_of = [&](bool screen) {
    options.screen = screen;
    RunRecord run = run_cases(fixtures::cpu(), select(catalog(), selectors), options);
    run.environment = {};
    for (CaseRecord& record : run.cases) record.seconds = 0;
    return to_json(Report{run});
  };
  EXPECT_EQ(record_of(true), record_of(false));
}

TEST(Pointwise, RecordEqualsMpfrs) {
  const auto few = [](const Case& subject) {
    const Sampler sampler(subject, std::nullopt);
    Random random(5);
    std::vector<Values> inputs(2000);
    for (Values& values : inputs) values = sampler.draw(random);
    return inputs;
  };
  RunOptions options{.modes = {Mode::ftz}};
  options.listed_inputs = few;
  expect_records_equal({"complex/c*/asinh", "complex/c*/tanh", "complex/c*/cu_div"}, options);
}

TEST(FullPointwise, RecordEqualsMpfrs) { expect_records_equal({"complex"}, {}); }

}  // namespace
}  // namespace ulpgate
