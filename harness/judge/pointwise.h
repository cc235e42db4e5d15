// Judges results by a case's estimator, in batches, whether or not their inputs form runs.
#pragma once

#include "harness/judge/tally.h"
#include "reference/screen/gap.h"

namespace ulpgate {

class PointwiseJudge {
 public:
  using ResultBytes = std::array<const std::byte*, kMaxScalars>;

  // Both outlive the judge.
  PointwiseJudge(const Referee& referee, Tally& tally);

  // These throw RunError if the audit finds that the estimator and MPFR disagree.
  void add(const Run& inputs, std::uint64_t first_index, std::size_t bin, const ResultBytes& got);
  // The tally is complete only after this.
  void finish();

 private:
  struct Entry {
    Judged judged;
    std::size_t bin = 0;
  };

  // A conforming result whose errors are below both changes no maximum.
  struct Records {
    double ulp = 0;
    double normwise = 0;
  };

  void judge_batch();
  Records records_in(std::size_t bin, std::uint64_t index) const;
  bool is_flushed(std::size_t i) const;
  Entry entry_at(std::size_t i) const;
  void judge_one(Entry entry, const Point& point, std::span<const Estimate> estimates);
  void rank_contenders();
  void audit(Entry& entry);

  const Referee& referee_;
  Tally& tally_;
  bool flushes_ = false;
  bool one_tolerance_;

  // The batch. Its indices are consecutive.
  std::uint64_t first_index_ = 0;
  std::array<std::size_t, kEstimateBatch> bins_{};
  std::array<BatchOfBits, kMaxScalars> inputs_{};
  std::array<BatchOfBits, kMaxEstimated> got_{};
  std::array<std::array<double, kEstimateBatch>, kMaxScalars> columns_{};
  std::size_t count_ = 0;
  // Counted already, and with errors that might reach a maximum or the worst failures.
  std::vector<Entry> contenders_;
};

}  // namespace ulpgate
