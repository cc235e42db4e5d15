// Judges a chunk's results as they arrive: by the screen where it is certain, else by MPFR.
#pragma once

#include <memory>
#include <vector>

#include "harness/device/device.h"
#include "harness/inputs/chunk.h"
#include "harness/judge/pointwise.h"
#include "harness/judge/tally.h"

namespace ulpgate {

class Judge {
 public:
  // The first three arguments outlive the judge.
  Judge(const Referee& referee, const Chunk& chunk, Tally& tally, bool screen);

  // The results of the chunk's next `count` inputs; a multiple of kBlock, except at its end,
  // if the digest is not to depend on the counts. They are in the tally when it returns.
  // Throws RunError if the audit finds that the screen and MPFR disagree.
  void judge(const ResultColumns& results, std::size_t count);

 private:
  // Inputs within one span, and their results.
  struct Block {
    std::size_t offset = 0;  // In the span.
    std::size_t count = 0;
    std::uint64_t index = 0;
    std::array<const std::byte*, kMaxScalars> got{};
  };

  void next_span();
  Run extended(const Run& segment) const;
  bool suits_screens() const;
  Run inputs_of(const Block& block) const { return span_.part(block.offset, block.count); }
  Block part_of(const Block& block, std::size_t first, std::size_t count) const;
  void add_digest(const Block& block);
  void screen(const Block& block);
  void screen_within_pieces(const Block& block);
  bool settle_at_a_glance(const Block& block, const Tolerance& tolerance);
  std::optional<Glance> glance_at(const Block& block, const Tolerance& tolerance);
  void sift(const Block& block, const std::optional<Tolerance>& tolerance);
  void hold_each_to_its_bound(const Block& block);
  std::optional<std::size_t> take_audit(const Block& block);
  void rank_settled(const Block& block, const SiftSummary& summary);
  void audit(const Block& block, std::size_t i);
  void audit(Judged judged, std::uint64_t steps, double ulp, double normwise);
  void settle_the_rest(const Block& block, std::size_t unsettled);
  void settle(const Block& block, std::size_t i);
  void judge_unscreened(const Block& block);
  Judged unassessed(const Block& block, std::size_t i) const;
  void ask_mpfr(Judged judged);

  const Referee& referee_;
  const Chunk& chunk_;
  Tally& tally_;
  std::unique_ptr<BlockInputs> inputs_;
  std::vector<std::unique_ptr<Screen>> screens_;  // One for each result, or none.
  std::unique_ptr<Sifted> sifted_;
  std::unique_ptr<PointwiseJudge> pointwise_;  // For what they leave, if the case has an estimator.
  bool joins_segments_ = false;

  std::size_t judged_ = 0;  // Of the chunk's inputs.
  std::size_t next_run_ = 0;
  Run rest_of_run_{.count = 0};
  Run span_{.count = 0};    // Within one bin.
  std::size_t offset_ = 0;  // Into the span.
  std::size_t bin_ = 0;
  bool screened_ = false;
  std::size_t next_audit_ = 0;
};

}  // namespace ulpgate
