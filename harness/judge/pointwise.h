// Judges results by a case's estimator, in batches, whether or not their inputs form runs.
#pragma once

#include "harness/judge/block.h"
#include "reference/screen/gap.h"

namespace ulpgate {

class PointwiseJudge {
 public:
  // Both outlive the judge.
  PointwiseJudge(const Referee& referee, Tally& tally);

  // The inputs are part of a segment, and come after all earlier ones.
  // These throw RunError if the audit finds that the estimator and MPFR disagree.
  void add(const Block& block);
  // The tally is complete only after this.
  void finish();

 private:
  struct Entry {
    Judged judged;
    std::size_t bin = 0;
  };

  bool is_only_counted(const Block& block, const Tolerance& common) const;
  void append(const Block& block, const std::optional<Tolerance>& common);
  void judge_batch();
  Point point_at(std::size_t i) const;
  bool is_flushed(std::size_t i) const;
  Entry entry_at(std::size_t i) const;
  void judge_one(std::size_t i, std::span<const Estimate> estimates);
  void rank_contenders();
  void audit_and_rank(Entry& entry);

  const Referee& referee_;
  Tally& tally_;
  bool flushes_ = false;

  // The batch.
  std::array<std::uint64_t, kEstimateBatch> indices_{};
  std::array<Tolerance, kEstimateBatch> tolerances_;  // No looser than each input's own.
  std::array<std::size_t, kEstimateBatch> bins_{};
  std::array<BatchOfBits, kMaxScalars> inputs_{};
  std::array<BatchOfBits, kMaxEstimated> got_{};
  std::array<std::array<double, kEstimateBatch>, kMaxScalars> columns_{};
  std::size_t count_ = 0;
  // Counted already, and with errors that might reach a maximum or the worst failures.
  std::vector<Entry> contenders_;
};

}  // namespace ulpgate
