// Consecutive inputs of a case: the unit of work of a thread or a shard.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/run.h"

namespace ulpgate {

struct Chunk {
  std::uint64_t first_index = 0;
  std::size_t count = 0;
  std::vector<Run> runs;

  void add(const Run& run) {
    runs.push_back(run);
    count += run.count;
  }
};

}  // namespace ulpgate
