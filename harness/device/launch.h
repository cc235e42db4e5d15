// What every device needs to know about a launch.
#pragma once

#include "harness/device/device.h"

namespace ulpgate {

constexpr unsigned blocks_for(unsigned threads, const BlockShape& block) {
  return (threads + threads_in(block) - 1) / threads_in(block);
}

// Throws RunError unless every input column has exactly the launch's count of whole elements.
void check_launch(const Launch& launch);

}  // namespace ulpgate
