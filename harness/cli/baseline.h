// The steps of `run --baseline` before and after the run.
#pragma once

#include <span>
#include <string>

#include "harness/cli/request.h"

namespace ulpgate {

// Takes the depth, seed and modes that the user left open from the baseline.
// There is none if the path is empty. Throws UsageError.
std::optional<RunRecord> read_baseline(const std::string& path, const DiffPolicy& policy,
                                       Request& request);

// Throws UsageError if a prepared request, run on this device, could not be compared with it.
void check_comparable(Device& device, const Request& request, const RunRecord& baseline,
                      const std::string& path);

// Where the diff has no input with both results, runs the baseline's worst input again.
void replay_witnesses(Device& device, std::span<const Case* const> cases, const Request& request,
                      Diff& diff);

}  // namespace ulpgate
