// Hunts for a case's largest error, by spending its inputs where the errors are largest so far.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "harness/run/runner.h"

namespace ulpgate {

// For each case and mode. A search ends at the first of the two.
struct SearchBudget {
  double seconds = kInfinity;
  std::uint64_t evaluations = std::numeric_limits<std::uint64_t>::max();
};

struct Find {
  Values input{};
  double ulp = 0;  // Zero for a wrong special value.
  bool failed = false;
};

// Called one at a time.
struct SearchObserver {
  // The share of the whole command's budget that is spent, and the running case's largest error.
  std::function<void(double share, const std::string& label, double ulp)> progress;
  // The finds are the worst failures, then the largest errors of different regions.
  std::function<void(const Case&, const CaseRecord&, std::span<const Find>)> finished;
};

// A record is a function of the seed and of its count of inputs, whichever budget ended it. The
// options' depth, shard and listed inputs are not used. Throws as run_cases does.
RunRecord search_cases(Device& device, std::span<const Case* const> cases,
                       const RunOptions& options, const SearchBudget& budget,
                       const SearchObserver& observer = {});

}  // namespace ulpgate
