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

PointwiseJudge::PointwiseJudge(const Referee& referee, Tally& tally)
    : referee_(referee),
      tally_(tally),
      one_tolerance_(std::ranges::all_of(referee.bound(), [](const Clause& clause) {
        return !clause.formula && clause.where.empty();
      })) {
  Values subnormals;
  subnormals.fill(1);
  flushes_ = referee.flushed(subnormals) != subnormals;
}

void PointwiseJudge::add(const Run& inputs, std::uint64_t first_index, std::size_t bin,
                         const ResultBytes& got) {
  const auto arguments = referee_.arguments();
  const auto results = referee_.results();
  for (std::size_t done = 0; done < inputs.count;) {
    const std::size_t count = std::min(inputs.count - done, kEstimateBatch - count_);
    if (count_ == 0) first_index_ = first_index + done;
    std::fill_n(&bins_[count_], count, bin);
    for (std::size_t a = 0; a < arguments.size(); ++a) {
      const Bits stride = a == inputs.axis ? inputs.stride : 0;
      double value = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Bits bits = inputs_[a][count_ + i] = inputs.first[a] + (done + i) * stride;
        if (i == 0 || stride != 0) value = to_double(*arguments[a], bits);
        columns_[a][count_ + i] = value;
      }
    }
    for (std::size_t r = 0; r < results.size(); ++r) {
      const std::size_t bytes = results[r].format->bytes();
      for (std::size_t i = 0; i < count; ++i)
        got_[r][count_ + i] = element(got[r], bytes, done + i);
    }
    done += count;
    count_ += count;
    if (count_ == kEstimateBatch) judge_batch();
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
  const BatchErrors errors = errors_of(referee_.results(), out.data(), got_.data());

  Point point{};
  Tolerance tolerance;
  Records records;
  for (std::size_t i = 0; i < count_; ++i) {
    for (std::size_t a = 0; a < arguments; ++a) point[a] = columns_[a][i];
    if (i == 0 || !one_tolerance_) tolerance = tolerance_at(referee_.bound(), point);
    if (i == 0 || bins_[i] != bins_[i - 1]) records = records_in(bins_[i], first_index_ + i);
    const bool settled =
        errors.ulp[i] < records.ulp && errors.normwise[i] < records.normwise &&
        (errors.normwise[i] <= tolerance.normwise || errors.ulp[i] <= tolerance.ulp ||
         static_cast<double>(errors.steps[i]) <= tolerance.steps) &&
        (first_index_ + i) % kAuditPeriod != 0;
    if (tolerance.unmeasured && tolerance.any_result && records.normwise > 0) {
      tally_.count(bins_[i], 0);
    } else if (settled && !tolerance.unmeasured && !is_flushed(i)) {
      tally_.count(bins_[i], errors.steps[i]);
    } else {
      const std::array estimates{out[0][i], out[results - 1][i]};
      judge_one(entry_at(i), point, std::span(estimates).first(results));
    }
  }
  count_ = 0;
  if (contenders_.size() >= kMostContenders) rank_contenders();
}

PointwiseJudge::Records PointwiseJudge::records_in(std::size_t bin, std::uint64_t index) const {
  const std::optional<Judged>& largest = tally_.largest();
  if (!largest) return {};
  const double tie = index > largest->index ? kUlpResolution / 2 : -kUlpResolution / 2;
  return {std::min(tally_.max_ulp() + kUlpResolution / 2, binned_ulp_limit(tally_.bins()[bin].ulp)),
          largest->assessment.error() + tie};
}

bool PointwiseJudge::is_flushed(std::size_t i) const {
  if (!flushes_) return false;
  const Values inputs = entry_at(i).judged.inputs;
  return referee_.flushed(inputs) != inputs;
}

PointwiseJudge::Entry PointwiseJudge::entry_at(std::size_t i) const {
  Entry entry{{first_index_ + i}, bins_[i]};
  for (std::size_t a = 0; a < kMaxScalars; ++a) entry.judged.inputs[a] = inputs_[a][i];
  for (std::size_t r = 0; r < kMaxEstimated; ++r) entry.judged.got[r] = got_[r][i];
  return entry;
}

void PointwiseJudge::judge_one(Entry entry, const Point& point,
                               std::span<const Estimate> estimates) {
  auto& [judged, bin] = entry;
  const auto certain = referee_.assess(judged.inputs, point, judged.got, estimates);
  judged.assessment = certain ? *certain : referee_.assess(judged.inputs, judged.got);
  tally_.count(bin, judged);
  if (!certain) {
    tally_.rank(bin, judged);
  } else if (judged.index % kAuditPeriod == 0) {
    audit(entry);
  } else if (tally_.could_rank(bin, judged.index, *certain)) {
    contenders_.push_back(std::move(entry));
  }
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
