// Where lanes wait for each other: warp-wide .sync instructions, and barriers.
#pragma once

#include <array>

#include "harness/device/cpu/machine/arithmetic.h"

namespace ulpgate::ptx {

// As on Volta and later, lanes meet whenever they wait at the same kind of instruction with the
// same member mask, wherever in the program each of them is. Lanes that have exited are not
// awaited.
class Rendezvous {
 public:
  explicit Rendezvous(Arithmetic& arithmetic) : arithmetic_(arithmetic) {}

  void reset();
  void arrive(const Step& step, Path& path);
  // Completes every meeting that has all its members.
  void resolve(const LaneSet& alive);
  // Takes out those of `lanes` that may go on.
  LaneSet release(const LaneSet& lanes);
  Value result(const Path& path, Width width);
  Value predicate(const Path& path) { return arithmetic_.predicate(predicates_, path); }
  // Says why a lane that waits can never go on.
  [[noreturn]] void fail_deadlock(const LaneSet& alive) const;

 private:
  struct Arrival {
    const Step* step;
    u32 mask;  // Or the barrier's number.
    u32 b;
    u32 c;
    u64 value;
    u64 result;
  };
  static constexpr unsigned kBarriers = 16;

  u32 partners_of(unsigned lane) const;
  void resolve_warp(unsigned warp, u32 alive);
  void exchange(unsigned warp, u32 members);
  void resolve_barrier(unsigned number, const LaneSet& alive);
  void finish(unsigned lane, u64 result, bool predicate);

  Arithmetic& arithmetic_;
  std::array<Arrival, kBatchLanes> arrivals_;
  LaneSet in_warp_sync_;
  LaneSet finished_;
  LaneSet predicates_;
  std::array<LaneSet, kBarriers> at_barrier_;
  std::array<LaneSet, kBarriers> passed_by_;  // By bar.arrive, which does not wait.
  u32 busy_barriers_ = 0;
};

}  // namespace ulpgate::ptx
