// One thread's work on chunks: while it judges one launch, the device runs the next.
#pragma once

#include <functional>
#include <optional>

#include "harness/run/job.h"

namespace ulpgate {

struct Task {
  Job* job;
  std::size_t chunk;
};

struct WorkerLinks {
  std::function<std::optional<Task>()> take;
  // The chunk is now in the job's tally, or the job is abandoned. `idle` is null only then.
  std::function<void(Job& job, bool was_last, Queue* idle)> done;
};

// Returns when there is nothing more to take.
void work(Device& device, bool screen, const WorkerLinks& links);

}  // namespace ulpgate
