// Consecutive inputs of one span with their results, and MPFR's word on one of them.
#pragma once

#include "harness/judge/tally.h"

namespace ulpgate {

struct Block {
  Run inputs;
  std::uint64_t index = 0;  // Of the first.
  std::size_t bin = 0;
  std::span<const ResultRules> results;
  std::array<const std::byte*, kMaxScalars> got{};

  std::size_t count() const { return inputs.count; }
  Block part(std::size_t first, std::size_t count) const;
  Values got_at(std::size_t i) const;
  Judged unassessed(std::size_t i) const { return {index + i, inputs.at(i), got_at(i)}; }
};

// Counts and ranks the input.
void ask_mpfr(const Referee& referee, const Block& block, std::size_t i, Tally& tally);

// Replaces a fast path's assessment with MPFR's. Throws RunError if that has larger errors, or
// differs in anything else but `want`.
void audit(const Referee& referee, Judged& judged);

}  // namespace ulpgate
