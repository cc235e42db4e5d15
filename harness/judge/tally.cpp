#include "harness/judge/tally.h"

#include <algorithm>
#include <bit>

namespace ulpgate {
namespace {

auto severity(const Judged& failure) { return severity(failure.assessment, failure.index); }

bool is_larger(const Assessment& assessment, std::uint64_t index,
               const std::optional<Judged>& than) {
  return assessment.special == Special::none &&
         (!than || std::pair(assessment.error(), ~index) >
                       std::pair(than->assessment.error(), ~than->index));
}

}  // namespace

Tally Tally::fork() const {
  Tally empty = *this;
  empty.counts_ = {};
  for (Bin& bin : empty.bins_) bin = {.ulp = bin.ulp};
  return empty;
}

void Tally::merge(const Tally& other) {
  const Counts& more = other.counts_;
  counts_.checked += more.checked;
  counts_.failed += more.failed;
  counts_.wrong_special += more.wrong_special;
  for (std::size_t i = 0; i < more.steps.size(); ++i) counts_.steps[i] += more.steps[i];
  for (std::size_t i = 0; i < more.expected.size(); ++i) counts_.expected[i] += more.expected[i];
  for (std::size_t i = 0; i < kBins; ++i) {
    const Bin& bin = other.bins_[i];
    bins_[i] = {bins_[i].checked + bin.checked, std::max(bins_[i].max_steps, bin.max_steps),
                bins_[i].digest + bin.digest,   std::max(bins_[i].ulp, bin.ulp),
                bins_[i].failed + bin.failed,   bins_[i].wrong_special + bin.wrong_special};
  }
  max_ulp_ = std::max(max_ulp_, other.max_ulp_);
  if (other.largest_) offer(*other.largest_);
  for (const Judged& failure : other.failures_) offer(failure);
}

void Tally::count(std::size_t bin, std::uint64_t steps, std::uint64_t inputs) {
  if (inputs == 0) return;
  counts_.checked += inputs;
  counts_.steps[class_of(steps)] += inputs;
  bins_[bin].checked += inputs;
  bins_[bin].max_steps = std::max(bins_[bin].max_steps, steps);
}

void Tally::count(std::size_t bin, const SiftSummary& settled) {
  for (std::size_t each = 0; each <= class_of(settled.steps); ++each) {
    const std::uint64_t most = each == 0 ? 0 : std::uint64_t{1} << (each - 1);
    count(bin, std::min(most, settled.steps), settled.by_class[each]);
  }
}

void Tally::count(std::size_t bin, const Assessment& assessment) {
  if (assessment.special == Special::none) {
    count(bin, assessment.steps);
  } else {
    ++counts_.checked;
    ++counts_.wrong_special;
    ++bins_[bin].checked;
    ++bins_[bin].wrong_special;
  }
  counts_.failed += assessment.failed ? 1 : 0;
  bins_[bin].failed += assessment.failed ? 1 : 0;
  for (std::uint64_t rest = assessment.covered_by; rest != 0; rest &= rest - 1) {
    ++counts_.expected[std::countr_zero(rest)];
  }
}

void Tally::count(std::size_t bin, const Judged& judged) {
  count(bin, judged.assessment);
  if (watcher && judged.assessment.failed && judged.assessment.covered_by == 0) watcher(judged);
}

Tally::Records Tally::records_in(std::size_t bin, std::uint64_t index) const {
  if (!largest_) return {};
  const double tie = index > largest_->index ? kUlpResolution / 2 : -kUlpResolution / 2;
  return {std::min(max_ulp_ + kUlpResolution / 2, binned_ulp_limit(bins_[bin].ulp)),
          largest_->assessment.error() + tie};
}

bool Tally::could_rank(std::size_t bin, std::uint64_t index, const Assessment& at_most) const {
  return is_larger(at_most, index, largest_) || at_most.ulp > max_ulp_ ||
         at_most.ulp > binned_ulp_limit(bins_[bin].ulp) ||
         (at_most.failed && (failures_.size() < kKeptFailures ||
                             severity(at_most, index) > severity(failures_.back())));
}

void Tally::rank(std::size_t bin, const Judged& judged) {
  bins_[bin].ulp = std::max(bins_[bin].ulp, binned_ulp(judged.assessment.ulp));
  max_ulp_ = std::max(max_ulp_, judged.assessment.ulp);
  offer(judged);
}

void Tally::offer(const Judged& judged) {
  if (is_larger(judged.assessment, judged.index, largest_)) largest_ = judged;
  if (!judged.assessment.failed) return;
  const auto place = std::ranges::partition_point(
      failures_, [&](const Judged& kept) { return severity(kept) > severity(judged); });
  if (place != failures_.end() && place->index == judged.index) return;
  failures_.insert(place, judged);
  if (failures_.size() > kKeptFailures) failures_.pop_back();
}

}  // namespace ulpgate
