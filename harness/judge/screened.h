// Judges the blocks of a span by its screens. What they leave goes to the case's estimator, if it
// has one, and else to MPFR.
#pragma once

#include <memory>
#include <vector>

#include "harness/judge/pointwise.h"

namespace ulpgate {

class ScreenedJudge {
 public:
  // Both outlive the judge.
  ScreenedJudge(const Referee& referee, Tally& tally);

  bool crosses_binades() const { return crosses_binades_; }  // Whether a span may.
  void start(const Run& span, std::uint64_t index);
  // These throw RunError if the audit finds that a screen and MPFR disagree.
  void judge(const Block& block);  // The span's next inputs.
  void finish();                   // The tally is complete only after this.

 private:
  bool suits_screens(const Run& span) const;
  void judge_within_pieces(const Block& block);
  bool settle_at_a_glance(const Block& block, const Tolerance& tolerance);
  std::optional<Glance> glance_at(const Block& block, const Tolerance& tolerance);
  void sift(const Block& block, const std::optional<Tolerance>& tolerance);
  void hold_each_to_its_bound(const Block& block);
  void rank_settled(const Block& block, const SiftSummary& summary);
  void settle_the_rest(const Block& block, std::size_t unsettled);
  void settle(const Block& block, std::size_t i);
  void judge_unscreened(const Block& block);
  std::optional<std::size_t> take_audit(const Block& block);
  void audit_sifted(const Block& block, std::size_t i);
  void audit_and_rank(const Block& block, std::size_t i, const Assessment& claim);

  const Referee& referee_;
  Tally& tally_;
  BlockInputs inputs_;
  std::vector<std::unique_ptr<Screen>> screens_;  // One for each result.
  Sifted sifted_;
  std::unique_ptr<PointwiseJudge> pointwise_;
  bool crosses_binades_ = false;

  bool is_screened_ = false;       // The span.
  std::uint64_t first_index_ = 0;  // The span's.
  std::uint64_t next_audit_ = 0;
};

}  // namespace ulpgate
