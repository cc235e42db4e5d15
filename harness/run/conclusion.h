// Turns a finished job into its record and verdict.
#pragma once

#include "harness/run/job.h"

namespace ulpgate {

// `queue` is idle; it replays failures that the nominal SFU profile might explain. It may be null
// for a job that ran nothing.
CaseRecord conclude(const Job& job, const DeviceInfo& device, const RunOptions& options,
                    Queue* queue);

}  // namespace ulpgate
