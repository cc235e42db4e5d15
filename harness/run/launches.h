// Turns a chunk's inputs into launches, and makes sure that a launch wrote every result.
#pragma once

#include <span>

#include "harness/device/device.h"
#include "harness/inputs/chunk.h"

namespace ulpgate {

class LaunchCutter {
 public:
  // The chunk outlives the cutter.
  LaunchCutter(const Signature& signature, const Chunk& chunk);

  bool done() const { return run_ == chunk_.runs.size(); }
  // Overwrites `launch` with the next inputs, at most `limit` of them.
  void cut(std::size_t limit, Launch& launch);

 private:
  const Chunk& chunk_;
  std::vector<const Format*> arguments_;
  std::vector<std::size_t> result_bytes_;
  std::size_t run_ = 0;
  std::size_t offset_ = 0;
};

// Waits for the launch that `queue` has started. A result that still looks poisoned may be a true
// one, so it is launched again with other poison. Throws RunError unless it is the same then.
ResultColumns finish_written(Queue& queue, const Kernel& kernel, Launch& launch);

}  // namespace ulpgate
