// Judges results by a case's estimator, in batches, whether or not their inputs form runs.
#pragma once

#include "harness/judge/tally.h"

namespace ulpgate {

class PointwiseJudge {
 public:
  using ResultBytes = std::array<const std::byte*, kMaxScalars>;

  // Both outlive the judge.
  PointwiseJudge(const Referee& referee, Tally& tally) : referee_(referee), tally_(tally) {}

  // These throw RunError if the audit finds that the estimator and MPFR disagree.
  void add(const Run& inputs, std::uint64_t first_index, std::size_t bin, const ResultBytes& got);
  // The tally is complete only after this.
  void finish();

 private:
  struct Entry {
    Judged judged;
    std::size_t bin = 0;
  };

  void judge_batch();
  void rank_contenders();
  void audit(Entry& entry);

  const Referee& referee_;
  Tally& tally_;
  std::array<Entry, kEstimateBatch> batch_;
  std::array<std::array<double, kEstimateBatch>, kMaxScalars> columns_{};
  std::size_t count_ = 0;
  // Counted already, and with errors that might reach a maximum or the worst failures.
  std::vector<Entry> contenders_;
};

}  // namespace ulpgate
