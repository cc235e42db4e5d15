// Properties of storing and merging records, on random ones.
#include "reports/record.h"

#include <gtest/gtest.h>

#include "reference/errors.h"
#include "reference/number_text.h"
#include "reference/random.h"
#include "reports/json.h"
#include "reports/merge.h"

namespace ulpgate {
namespace {

Witness random_witness(Random& random, std::uint64_t index) {
  const auto value = [&] { return std::vector{exact_text(kF64, random.bits())}; };
  const std::uint64_t steps = random.below(3);
  return {value(), value(), value(), index, steps, steps + 0.25 * random.between(0, 1), steps == 2};
}

// Each witness stands for one result.
RunRecord record_of(std::span<const Witness> results, unsigned shard = 1, unsigned shards = 1) {
  CaseRecord record{.id = "a/b/c", .mode = "default", .verdict = Verdict::pass};
  record.argument_formats = record.result_formats = {"f64"};
  for (const Witness& result : results) {
    ++record.checked;
    record.failed += result.failed;
    record.incorrectly_rounded += result.steps > 0;
    record.digest += Random(result.index).bits();
    record.max_steps = std::max(record.max_steps, result.steps);
    record.max_ulp = std::max(record.max_ulp, result.ulp);
    record.steps_histogram.resize(record.max_steps + 1);
    ++record.steps_histogram[result.steps];
    if (result.failed) record.verdict = Verdict::fail;
    if (!record.worst || result.ulp > record.worst->ulp) record.worst = result;
  }
  return {{.device = "cpu", .seed = ~std::uint64_t{0}, .shard = shard, .shards = shards}, {record}};
}

std::vector<Witness> random_results(Random& random) {
  std::vector<Witness> results(random.between(1, 8));
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = random_witness(random, i);
  return results;
}

TEST(Record, MergedShardsEqualTheWholeRun) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<Witness> results = random_results(random);
    std::vector<std::vector<Witness>> parts(3);
    for (const Witness& result : results) parts[random.below(3)].push_back(result);
    std::vector<NamedRecord> shards;
    for (const unsigned i : {2, 3, 1}) {
      shards.push_back({"", parse_record(to_json({record_of(parts[i - 1], i, 3)}), "")});
    }
    ASSERT_EQ(to_json({merge_shards(shards)}), to_json({record_of(results)}));
  }
}

TEST(Record, ShardsShareOneExpectation) {
  const auto merged = [](Verdict first, Verdict second, std::uint64_t failed_in_each) {
    std::vector<NamedRecord> shards{{"", record_of({}, 1, 2)}, {"", record_of({}, 2, 2)}};
    shards[0].record.cases[0].verdict = first;
    shards[1].record.cases[0].verdict = second;
    for (NamedRecord& shard : shards)
      shard.record.cases[0].allowances = {{"f:1", "r", failed_in_each, 4, true}};
    return merge_shards(shards).cases[0].verdict;
  };
  EXPECT_EQ(merged(Verdict::xfail, Verdict::xfail, 2), Verdict::xfail);
  EXPECT_EQ(merged(Verdict::xfail, Verdict::xfail, 3), Verdict::fail);
  EXPECT_EQ(merged(Verdict::pass, Verdict::pass, 0), Verdict::xpass);
  EXPECT_EQ(merged(Verdict::error, Verdict::xfail, 3), Verdict::error);
}

TEST(Record, ADamagedOneIsRefusedWithItsLineOrCanBeReported) {
  Random random(4);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = to_json({record_of(random_results(random))});
    text[random.below(text.size())] = static_cast<char>(random.between(' ', '~'));
    RunRecord run;
    try {
      run = parse_record(text, "f");
    } catch (const UsageError& error) {
      ASSERT_TRUE(std::string_view(error.what()).starts_with("f:")) << error.what();
      ++refused;
      continue;
    }
    ASSERT_NE(to_junit({run}).find("</testsuites>"), std::string::npos);
  }
  EXPECT_GT(refused, 0);
}

TEST(Record, NothingPassesByNotRunning) {
  const CaseRecord skipped{.verdict = Verdict::skip};
  const CaseRecord unsure{.verdict = Verdict::inconclusive};
  EXPECT_EQ(status_of(std::vector<CaseRecord>{}), Status::could_not_run);
  EXPECT_EQ(status_of(std::vector{skipped}), Status::could_not_run);
  EXPECT_EQ(status_of(std::vector{skipped, unsure}), Status::conforms);
}

}  // namespace
}  // namespace ulpgate
