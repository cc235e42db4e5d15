#include "harness/judge/pointwise.h"

#include <algorithm>

#include "reference/screen/block_inputs.h"

namespace ulpgate {
namespace {

// The more that wait to be ranked together, the fewer of them MPFR has to see.
constexpr std::size_t kMostContenders = 2048;
constexpr std::uint64_t kAuditPeriod = 8191;

}  // namespace

PointwiseJudge::PointwiseJudge(const Referee& referee, Tally& tally)
    : referee_(referee), tally_(tally) {
  Values subnormals;
  subnormals.fill(1);
  flushes_ = referee.flushed(subnormals) != subnormals;
}

void PointwiseJudge::add(const Block& block) {
  const bool shares = block.count() > 1 && !referee_.has_two_readings(block.inputs.first);
  const auto common = shares ? referee_.tolerance_over(block.inputs) : std::nullopt;
  if (common && is_only_counted(block, *common)) return tally_.count(block.bin, 0, block.count());
  append(block, common);
}

bool PointwiseJudge::is_only_counted(const Block& block, const Tolerance& common) const {
  if (!common.unmeasured || !tally_.records_in(block.bin, block.index).stand(0, 0)) return false;
  for (std::size_t i = 0; i < block.count() && !common.any_result; ++i) {
    if (!referee_.is_only_counted(common, block.got_at(i))) return false;
  }
  return true;
}

void PointwiseJudge::append(const Block& block, const std::optional<Tolerance>& common) {
  const auto arguments = referee_.arguments();
  const auto& [inputs, first_index, bin, results, got] = block;
  for (std::size_t done = 0; done < inputs.count;) {
    const std::size_t count = std::min(inputs.count - done, kEstimateBatch - count_);
    std::fill_n(&bins_[count_], count, bin);
    write_encodings(first_index + done, 1, count, &indices_[count_]);
    for (std::size_t a = 0; a < arguments.size(); ++a) {
      const Bits stride = a == inputs.axis ? inputs.stride : 0;
      const Bits first = inputs.first[a] + done * stride;
      write_encodings(first, stride, count, &inputs_[a][count_]);
      write_numbers(*arguments[a], first, stride, count, &columns_[a][count_]);
    }
    for (std::size_t r = 0; r < results.size(); ++r) {
      const std::size_t bytes = results[r].format->bytes();
      for (std::size_t i = 0; i < count; ++i)
        got_[r][count_ + i] = element(got[r], bytes, done + i);
    }
    for (std::size_t i = count_; i < count_ + count; ++i) {
      tolerances_[i] = common ? *common : tolerance_at(referee_.bound(), point_at(i));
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
  const std::size_t results = referee_.results().size();
  std::array<Estimates, kMaxEstimated> out;
  BatchErrors errors;
  if (!std::ranges::all_of(std::span(tolerances_).first(count_), &Tolerance::unmeasured)) {
    DoubleColumns in{};
    for (std::size_t a = 0; a < referee_.arguments().size(); ++a) in[a] = columns_[a].data();
    referee_.subject().estimator(in, out.data());
    errors = errors_of(referee_.results(), out.data(), got_.data());
  }

  Tally::Records records;
  for (std::size_t i = 0; i < count_; ++i) {
    const Tolerance& tolerance = tolerances_[i];
    if (i == 0 || bins_[i] != bins_[i - 1]) records = tally_.records_in(bins_[i], indices_[i]);
    if (tolerance.unmeasured) {
      if (tolerance.any_result && records.stand(0, 0)) {
        tally_.count(bins_[i], 0);
      } else {
        judge_one(i, {});
      }
      continue;
    }
    const bool settled =
        records.stand(errors.ulp[i], errors.normwise[i]) &&
        (errors.normwise[i] <= tolerance.normwise || errors.ulp[i] <= tolerance.ulp ||
         static_cast<double>(errors.steps[i]) <= tolerance.steps) &&
        indices_[i] % kAuditPeriod != 0;
    if (settled && !is_flushed(i)) {
      tally_.count(bins_[i], errors.steps[i]);
    } else {
      const std::array estimates{out[0][i], out[results - 1][i]};
      judge_one(i, std::span(estimates).first(results));
    }
  }
  count_ = 0;
  if (contenders_.size() >= kMostContenders) rank_contenders();
}

Point PointwiseJudge::point_at(std::size_t i) const {
  Point point{};
  for (std::size_t a = 0; a < referee_.arguments().size(); ++a) point[a] = columns_[a][i];
  return point;
}

bool PointwiseJudge::is_flushed(std::size_t i) const {
  if (!flushes_) return false;
  const Values inputs = entry_at(i).judged.inputs;
  return referee_.flushed(inputs) != inputs;
}

PointwiseJudge::Entry PointwiseJudge::entry_at(std::size_t i) const {
  Entry entry{{indices_[i]}, bins_[i]};
  for (std::size_t a = 0; a < kMaxScalars; ++a) entry.judged.inputs[a] = inputs_[a][i];
  for (std::size_t r = 0; r < kMaxEstimated; ++r) entry.judged.got[r] = got_[r][i];
  return entry;
}

void PointwiseJudge::judge_one(std::size_t i, std::span<const Estimate> estimates) {
  Entry entry = entry_at(i);
  auto& [judged, bin] = entry;
  const auto certain = referee_.assess(judged.inputs, point_at(i), judged.got, estimates);
  judged.assessment = certain ? *certain : referee_.assess(judged.inputs, judged.got);
  tally_.count(bin, judged);
  if (!certain) {
    tally_.rank(bin, judged);
  } else if (judged.index % kAuditPeriod == 0) {
    audit_and_rank(entry);
  } else if (tally_.could_rank(bin, judged.index, *certain)) {
    contenders_.push_back(std::move(entry));
  }
}

// The greatest in each respect go first, and most others then no longer matter.
void PointwiseJudge::rank_contenders() {
  const auto rank = [&](Entry* entry) {
    if (entry != nullptr &&
        tally_.could_rank(entry->bin, entry->judged.index, entry->judged.assessment)) {
      audit_and_rank(*entry);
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

void PointwiseJudge::audit_and_rank(Entry& entry) {
  audit(referee_, entry.judged);
  tally_.rank(entry.bin, entry.judged);
}

}  // namespace ulpgate
