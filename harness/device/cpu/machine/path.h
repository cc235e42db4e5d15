// A set of lanes that are at the same point of the program, with their registers.
#pragma once

#include <vector>

#include "harness/device/cpu/code.h"

namespace ulpgate::ptx {

struct Frame {
  const Routine* routine = nullptr;
  u32 block = 0;
  u32 step = 0;            // In a caller, this is the call.
  u32 first_register = 0;  // In the path's registers.
  u64 local_base = 0;

  const Block& current_block() const { return routine->blocks[block]; }
  const Step& current_step() const { return current_block().steps[step]; }
  u64 local_end() const { return local_base + routine->frame_bytes; }
};

// Paths that part share their registers' lanes, and blend those that differ when they meet. So no
// step needs a mask to write its result, and a value may be uniform on one path alone.
struct Path {
  LaneSet lanes;
  u32 warps = 0;       // Those with a lane in the set.
  u32 full_warps = 0;  // Those with all their lanes in it.
  std::vector<Frame> frames;
  std::vector<Value> registers;

  void set_lanes(const LaneSet& set) {
    lanes = set;
    warps = set.warps();
    full_warps = set.warps_equal_to(~u32{0});
  }
  unsigned first_lane() const {
    const unsigned warp = std::countr_zero(warps);
    return warp * kWarpLanes + std::countr_zero(lanes.words[warp]);
  }
  unsigned last_lane() const {
    const unsigned warp = std::bit_width(warps) - 1;
    return warp * kWarpLanes + std::bit_width(lanes.words[warp]) - 1;
  }
  const Value& operator[](Ref ref) const {
    const Frame& frame = frames.back();
    return is_register(ref) ? registers[frame.first_register + ref]
                            : frame.routine->constants[ref - kConstant];
  }
  Value& reg(Ref ref) { return registers[frames.back().first_register + ref]; }
};

// Calls visit(first lane, lane count) for each run of neighbouring warps.
template <class Visit>
void for_each_run(u32 warps, Visit visit) {
  while (warps != 0) {
    const unsigned first = std::countr_zero(warps);
    const unsigned count = std::countr_one(warps >> first);
    visit(first * kWarpLanes, count * kWarpLanes);
    warps &= ~static_cast<u32>(low_mask(first + count));
  }
}

}  // namespace ulpgate::ptx
