#include "harness/judge/pointwise.h"

#include <fmt/format.h>

#include <algorithm>

#include "reference/errors.h"
#include "reference/number_text.h"

namespace ulpgate {
namespace {

// The more that wait to be ranked together, the fewer of them MPFR has to see.
constexpr std::size_t kMostContenders = 2048;
constexpr std::uint64_t kAuditPeriod = 8191;

}  // namespace

void PointwiseJudge::add(const Run& inputs, std::uint64_t first_index, std::size_t bin,
                         const ResultBytes& got) {
  const auto arguments = referee_.arguments();
  const auto results = referee_.results();
  Point point = to_point(arguments, inputs.first);
  for (std::size_t i = 0; i < inputs.count; ++i) {
    Entry& entry = batch_[count_];
    entry.bin = bin;
    entry.judged.index = first_index + i;
    entry.judged.inputs = inputs.first;
    const Bits moved = entry.judged.inputs[inputs.axis] =
        inputs.first[inputs.axis] + i * inputs.stride;
    point[inputs.axis] = to_double(*arguments[inputs.axis], moved);
    for (std::size_t a = 0; a < arguments.size(); ++a) columns_[a][count_] = point[a];
    for (std::size_t r = 0; r < results.size(); ++r) {
      entry.judged.got[r] = element(got[r], results[r].format->bytes(), i);
    }
    if (++count_ == kEstimateBatch) judge_batch();
  }
}

void PointwiseJudge::finish() {
  if (count_ > 0) judge_batch();
  rank_contenders();
}

void PointwiseJudge::judge_batch() {
  const std::size_t arguments = referee_.arguments().size();
  const std::size_t results = referee_.results().size();
  DoubleColumns in{};
  for (std::size_t a = 0; a < arguments; ++a) in[a] = columns_[a].data();
  std::array<Estimates, kMaxEstimated> out;
  referee_.subject().estimator(in, out.data());

  Point point{};
  std::array<Estimate, kMaxEstimated> estimates;
  for (std::size_t i = 0; i < count_; ++i) {
    auto& [judged, bin] = batch_[i];
    for (std::size_t a = 0; a < arguments; ++a) point[a] = columns_[a][i];
    for (std::size_t r = 0; r < results; ++r) estimates[r] = out[r][i];
    const std::optional<Assessment> certain =
        referee_.assess(judged.inputs, point, judged.got, std::span(estimates).first(results));
    if (!certain) {
      judged.assessment = referee_.assess(judged.inputs, judged.got);
      tally_.count(bin, judged);
      tally_.rank(bin, judged);
      continue;
    }
    judged.assessment = *certain;
    tally_.count(bin, judged);
    const bool audited = judged.index % kAuditPeriod == 0;
    if (!audited && !tally_.could_rank(bin, judged.index, *certain)) continue;
    audited ? audit(batch_[i]) : contenders_.push_back(batch_[i]);
  }
  count_ = 0;
  if (contenders_.size() >= kMostContenders) rank_contenders();
}

// The greatest in each respect go first, and most others then no longer matter.
void PointwiseJudge::rank_contenders() {
  const auto rank = [&](Entry* entry) {
    if (entry != nullptr &&
        tally_.could_rank(entry->bin, entry->judged.index, entry->judged.assessment)) {
      audit(*entry);
    }
  };
  Entry* largest = nullptr;
  std::array<Entry*, kBins> largest_in_bin{};
  std::vector<Entry*> failures;
  for (Entry& entry : contenders_) {
    const Assessment& its = entry.judged.assessment;
    Entry*& leader = largest_in_bin[entry.bin];
    if (leader == nullptr || its.ulp > leader->judged.assessment.ulp) leader = &entry;
    if (largest == nullptr || its.error() > largest->judged.assessment.error()) largest = &entry;
    if (its.failed) failures.push_back(&entry);
  }
  std::ranges::sort(failures, std::greater{}, [](const Entry* failure) {
    return severity(failure->judged.assessment, failure->judged.index);
  });
  rank(largest);
  std::ranges::for_each(largest_in_bin, rank);
  std::ranges::for_each(failures, rank);
  for (Entry& entry : contenders_) rank(&entry);
  contenders_.clear();
}

void PointwiseJudge::audit(Entry& entry) {
  Judged& judged = entry.judged;
  const Assessment claim = judged.assessment;
  const Assessment& truth = judged.assessment = referee_.assess(judged.inputs, judged.got);
  if (truth.failed != claim.failed || truth.covered_by != claim.covered_by ||
      truth.special != claim.special || truth.steps != claim.steps || truth.ulp > claim.ulp ||
      truth.normwise > claim.normwise) {
    std::vector<std::string> inputs;
    for (const Format* format : referee_.arguments()) {
      inputs.push_back(exact_text(*format, judged.inputs[inputs.size()]));
    }
    throw RunError(
        fmt::format("the estimate and MPFR disagree at ({}). This is a fault in ulpgate; --judge "
                    "mpfr avoids it",
                    fmt::join(inputs, ", ")));
  }
  tally_.rank(entry.bin, judged);
}

}  // namespace ulpgate
