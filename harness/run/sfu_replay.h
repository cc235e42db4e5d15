// Decides whether an SFU that keeps to its documented tolerance could have made a failure conform.
#pragma once

#include <optional>
#include <vector>

#include "harness/device/device.h"
#include "harness/judge/tally.h"

namespace ulpgate {

bool sfu_explains(const Referee& referee, const Kernel& kernel, Queue& queue, const Values& inputs);

// Looks through all of a chunk's failures, so that large ones that the SFU explains cannot hide a
// smaller one that it does not.
class SfuReplay {
 public:
  // The arguments outlive it.
  SfuReplay(const Referee& referee, const Kernel& kernel, Device& device)
      : referee_(referee), kernel_(kernel), device_(device) {}

  void add(const Judged& failure);  // In the order of their indices.
  const std::optional<Judged>& first_unexplained();

 private:
  const Referee& referee_;
  const Kernel& kernel_;
  Device& device_;
  std::unique_ptr<Queue> queue_;  // Its own, since the worker's hold results still to be judged.
  std::vector<Judged> waiting_;
  std::optional<Judged> unexplained_;
};

}  // namespace ulpgate
