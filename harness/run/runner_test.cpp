#include "harness/run/runner.h"

#include <gmock/gmock.h>

#include <cmath>

#include "harness/run/testing/fixtures.h"
#include "reports/json.h"
#include "reports/merge.h"

namespace ulpgate {
namespace {

using fixtures::case_named;
using fixtures::cpu;
using testing::HasSubstr;

CaseRecord run_one(const Case& subject, const RunOptions& options = {}) {
  return run_cases(cpu(), std::array{&subject}, options).cases.at(0);
}

Case with_callable(const std::string& id, const std::string& callable) {
  Case subject = case_named(id);
  subject.cuda->callable = callable;
  return subject;
}

std::string without_times(RunRecord record) {
  for (CaseRecord& each : record.cases) each.seconds = 0;
  return to_json(Report{record});
}

void expect_conformance_in_every_mode(const std::vector<std::string>& selectors) {
  const RunOptions options{
      .modes = {Mode::ftz, Mode::fast_math, Mode::no_fma, Mode::unoptimized, Mode::literal}};
  const RunRecord record = run_cases(cpu(), select(catalog(), selectors), options);
  for (const CaseRecord& each : record.cases) {
    // These must round correctly, which takes the card's own SFU coefficients.
    const bool needs_a_card = testing::Value(
        each.id, testing::MatchesRegex("math/(f16(x2)?/(exp10|log|sqrt)|bf16(x2)?/exp)"));
    if (needs_a_card && each.verdict == Verdict::inconclusive) continue;
    EXPECT_THAT(name_of(each.verdict), testing::AnyOf("pass", "xfail", "skip"))
        << each.id << " in mode " << each.mode << ' ' << each.reason;
  }
}

// Each of these has a bound, a policy, a limit or an expectation that depends on the mode.
TEST(Modes, HoldTheirOwnBounds) {
  expect_conformance_in_every_mode({"math/f32/exp", "math/f32/div", "math/f32/mul_add",
                                    "math/f32_i32/pow", "math/i32_f32/jn", "math/f64/log",
                                    "rounded/f32/fma*_rz", "ptx/f32/rcp_approx",
                                    "regression/f32/pow_zero_zero*"});
}

TEST(FullModes, HoldTheirOwnBounds) {
  expect_conformance_in_every_mode({"math", "fast", "rounded", "integer", "ptx", "regression"});
}

// V. Innocente's sweeps of a Tesla V100 (VinInn/ctest, cuda/fullCheckAll.log).
TEST(Sweep, LogfEqualsAV100) {
  const CaseRecord record = run_one(case_named("math/f32/log"), {.depth = Depth::exhaustive});
  EXPECT_EQ(record.verdict, Verdict::pass);
  EXPECT_EQ(record.checked, 1ULL << 32);
  EXPECT_EQ(record.incorrectly_rounded, 72516687U);
  EXPECT_EQ(std::ceil(record.max_ulp * 1000), 865);
  EXPECT_EQ(record.worst.value().inputs[0], "0x1.476956p-1");
}

TEST(FullSweep, SinfEqualsAV100) {
  const CaseRecord record = run_one(case_named("math/f32/sin"), {.depth = Depth::exhaustive});
  EXPECT_EQ(record.incorrectly_rounded, 426015576U);
  EXPECT_EQ(std::ceil(record.max_ulp * 100), 150);
  EXPECT_EQ(record.worst.value().inputs[0], "0x1.8f5c76p+21");
}

// Gladman, Innocente, Mather, Ozaki and Zimmermann, "Accuracy of Mathematical Functions in Single,
// Double, Double Extended, and Quadruple Precision": a T4's maxima, rounded up to three digits.
TEST(FullSweep, FunctionsWithoutTheSfuReachTheirPublishedMaxima) {
  for (const auto& [name, published] : {std::pair{"cos", 1.52},
                                        {"cospi", 0.966},
                                        {"log10", 2.09},
                                        {"log1p", 0.887},
                                        {"log2", 0.919},
                                        {"sinpi", 0.967}}) {
    const CaseRecord record =
        run_one(case_named(std::string("math/f32/") + name), {.depth = Depth::exhaustive});
    EXPECT_FALSE(record.nominal_sfu) << name;
    EXPECT_LE(record.max_ulp, published) << name;
    EXPECT_GT(record.max_ulp, published - (published < 1 ? 0.001 : 0.01)) << name;
  }
}

TEST(Runner, ThreadsAndShardsChangeNothing) {
  Case failing = case_named("math/f32/atanh");
  failing.cuda->bound = {{{.steps = 1}}};
  const std::array cases{&std::as_const(failing), &case_named("math/f32/log"),
                         &case_named("regression/f32/pow_zero_zero")};
  RunOptions options{.depth = Depth::exhaustive, .threads = 1, .range = Range{"0.5", "0.75"}};
  const std::string alone = without_times(run_cases(cpu(), cases, options));
  options.threads = 5;
  EXPECT_EQ(without_times(run_cases(cpu(), cases, options)), alone);

  std::vector<NamedRecord> shards;
  options.shards = 7;
  for (options.shard = 1; options.shard <= options.shards; ++options.shard) {
    shards.push_back({"shard", run_cases(cpu(), cases, options)});
  }
  EXPECT_EQ(without_times(merge_shards(shards)), alone);
}

TEST(Runner, AKernelThatFailsCostsOnlyItsOwnCase) {
  const Case uncompilable = with_callable("math/f32/exp", "no_such_function");
  const Case trapping = with_callable("math/f32/sin", "[](float x) { __trap(); return x; }");
  const RunRecord record =
      run_cases(cpu(), std::array{&uncompilable, &trapping, &case_named("math/f32/log")}, {});
  EXPECT_EQ(record.cases[0].verdict, Verdict::error);
  EXPECT_THAT(record.cases[0].reason, HasSubstr("no_such_function"));
  EXPECT_EQ(record.cases[1].verdict, Verdict::error);
  EXPECT_EQ(record.cases[2].verdict, Verdict::pass);
}

TEST(Runner, AnUnwrittenResultIsAnErrorEvenWhereAnyValueConforms) {
  Case subject = with_callable("math/f32/fabs",
                               "[](float x) { if (x == 3) asm volatile(\"exit;\"); return x; }");
  subject.references[0].latitude = [](const Point&) { return Latitude::any_result; };
  const CaseRecord record = run_one(subject);
  EXPECT_EQ(record.verdict, Verdict::error);
  EXPECT_THAT(record.reason, HasSubstr("did not write"));
}

TEST(Runner, AResultMayEqualThePoison) {
  const CaseRecord record =
      run_one(case_named("math/f32/copysign"), {.listed_inputs = [](const Case&) {
                return std::vector<Values>{{0xa5a5a5a5, 0x80000000}, {0x5a5a5a5a, 0}};
              }});
  EXPECT_EQ(record.verdict, Verdict::pass);
}

TEST(Runner, ANominalSfuExcusesOnlyWhatItsToleranceExplains) {
  const auto nominal = open_device({.device = "cpu", .sfu = "nominal"});
  const auto run = [&](const Case& subject) {
    return run_cases(*nominal, std::array{&subject}, {}).cases.at(0);
  };
  Case tight = case_named("math/f32/exp2");
  tight.cuda->bound = {{{.steps = 0}}};
  tight.inputs.only.clear();
  for (int i = 1; i < 200; ++i) tight.inputs.only.push_back({from_double(kF32, i / 201.0)});
  EXPECT_TRUE(run(tight).nominal_sfu);
  EXPECT_EQ(run(tight).verdict, Verdict::inconclusive);

  tight.cuda->callable = "[](float x) { return exp2f(x) * (1 + 0x1p-20f); }";
  EXPECT_EQ(run(tight).verdict, Verdict::fail);
}

TEST(Runner, LargerErrorsThatTheSfuExplainsHideNoOther) {
  const auto nominal = open_device({.device = "cpu", .sfu = "nominal"});
  const auto verdict = [&](const std::string& elsewhere) {
    const Case subject =
        with_callable("math/f32/sin",
                      "[](float x) { return x > 0.1f && x < 3 ? __sinf(x) : " + elsewhere + "; }");
    return run_cases(*nominal, std::array{&subject}, {}).cases.at(0).verdict;
  };
  EXPECT_EQ(verdict("sinf(x)"), Verdict::inconclusive);
  EXPECT_EQ(verdict("x == 1024 ? __int_as_float(__float_as_int(sinf(x)) + 4) : sinf(x)"),
            Verdict::fail);
}

TEST(Runner, SkipsWhatTheArchitectureLacks) {
  Case subject = with_callable("math/f32/exp", "no_such_function");
  subject.cuda->least_architecture = 999;
  EXPECT_EQ(run_one(subject).verdict, Verdict::skip);
  EXPECT_THAT(run_one(subject).reason, HasSubstr("sm_999"));
}

}  // namespace
}  // namespace ulpgate
