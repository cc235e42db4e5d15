// Turns a chunk of keys into launches of whole blocks, and judges those as they come back.
#pragma once

#include <deque>

#include "harness/inputs/chunk.h"
#include "harness/judge/group_judge.h"

namespace ulpgate {

class GroupWork {
 public:
  // The first three arguments outlive the work. judge_blocks() explains the last.
  GroupWork(const Referee& referee, const Chunk& chunk, Tally& tally, bool tabulate_all);

  bool done() const { return !next_; }
  // Overwrites `launch` with the next blocks that share a shape and a parameter.
  void cut(std::size_t limit, Launch& launch);
  // Each launch goes to one of these, in the order they were cut.
  void judge(const ResultColumns& results);
  std::vector<DealtBlock> take_launched();
  std::uint64_t planned() const { return planned_; }  // The threads to be judged, of those cut.

 private:
  void deal_next();

  const Referee& referee_;
  const Chunk& chunk_;
  Tally& tally_;
  bool tabulate_all_;
  std::size_t run_ = 0;
  std::size_t offset_ = 0;  // Into the run.
  std::uint64_t index_;
  std::optional<DealtBlock> next_;
  std::deque<std::vector<DealtBlock>> launched_;
  std::uint64_t planned_ = 0;
};

}  // namespace ulpgate
