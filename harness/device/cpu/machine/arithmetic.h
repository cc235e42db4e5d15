// Computes the steps that turn values into values, doing the least work that their shapes allow.
#pragma once

#include <optional>

#include "harness/device/cpu/executor.h"
#include "harness/device/cpu/machine/path.h"

namespace ulpgate::ptx {

// The blocks that run together: neighbours along x, each on whole warps.
struct Batch {
  std::array<unsigned, 3> first_block{};
  unsigned blocks = 1;
  unsigned block_threads = 1;
  unsigned block_lanes = kWarpLanes;
};

class Arithmetic {
 public:
  Arithmetic(const Dispatch& dispatch, const Batch& batch, Lanes::Pool& pool)
      : dispatch_(dispatch), batch_(batch), pool_(pool), loops_(host_loops()) {}

  Value loop(const Step& step, Path& path);
  Value logic(const Step& step, const Path& path);
  Value compare(const Step& step, Path& path);
  Value select(const Step& step, Path& path);
  Value lanewise(const Step& step, Path& path);
  Value scalar(const Step& step, Path& path);
  Value approximate(const Step& step, Path& path);
  Value special(const Step& step, const Path& path);

  Value fresh(Width width) { return Value::varying(pool_.take(), width); }
  // The operand, with lanes unless it is uniform.
  const Value& expanded(Path& path, Ref ref) {
    const Value& value = path[ref];
    if (value.shape == Value::Shape::affine) expand(path.reg(ref));
    return value;
  }
  // A copy that has lanes for the given warps, whatever its shape.
  Value with_lanes(const Value& value, u32 warps);
  // `yes` in the lanes of `which`, and `no` in the other lanes of `warps`.
  Value blend(const LaneSet& which, const Value& yes, const Value& no, u32 warps);
  Value predicate(const LaneSet& holds, const Path& path);
  // Whether the value is the same in all the path's lanes.
  bool agrees(const Value& value, const Path& path);
  // Whether its thread_step is the difference between neighbouring lanes throughout the batch.
  bool is_evenly_spaced(const Value& value) const;

 private:
  void expand(Value& value);
  LoopSource source(const Value& value, unsigned index);
  void gather_sources(const Step& step, Path& path, LoopCall& call);
  void run(const Step& step, const LoopCall& call) const;
  Value loop_over_lanes(const Step& step, const Path& path, LoopCall& call);
  bool sources_agree(const Step& step, Path& path);
  u64 greatest(const Value& value) const;
  bool is_small(const Value& value) const;
  bool stays_affine(const Step& step, const Path& path) const;
  std::optional<bool> affine_comparison(const Step& step, const Path& path) const;
  Value thread_index(unsigned axis);

  const Dispatch& dispatch_;
  const Batch& batch_;
  Lanes::Pool& pool_;
  const LoopTable& loops_;
  const Broadcast broadcast_ = host_broadcast();
  u64 nudges_ = 0;
  // One warp's worth of each uniform source, and of a uniform result.
  alignas(64) std::byte warp_[kMaxLoopSources + 1][kWarpLanes * sizeof(u64)];
};

}  // namespace ulpgate::ptx
