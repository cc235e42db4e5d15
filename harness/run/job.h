// One case in one mode while it runs: what to run, and what has been found.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

#include "harness/inputs/plan.h"
#include "harness/judge/tally.h"
#include "harness/run/kernels.h"

namespace ulpgate {

struct Job {
  // The arguments outlive the job. Throws UsageError for a bad range or list of inputs.
  Job(const Case& subject, Mode mode, const DeviceInfo& device, const RunOptions& options,
      std::span<const Expectation> expectations);

  // Keeps the first error only; the job's remaining chunks are not run.
  void abandon(const std::string& why);

  const Mode mode;
  const Referee referee;
  const Plan plan;
  BuiltKernel built;
  std::vector<std::uint32_t> chunks;  // This shard's, in the order to run them.

  std::atomic<bool> abandoned = false;
  std::mutex mutex;  // Guards the rest, and built.error.
  Tally tally;
  std::optional<Judged> unexplained;  // The first failure that a nominal SFU does not explain.
  std::vector<std::uint32_t> chunks_done;
  std::uint64_t planned = 0;  // The inputs of those chunks.
  double busy_seconds = 0;    // Summed over threads.
};

// The user's and, unless the callables are the user's too, the shipped ones.
std::vector<Expectation> all_expectations(const RunOptions& options);

// One for each case and mode, in the record's order, with its kernel built.
std::deque<Job> prepare_jobs(Device& device, std::span<const Case* const> cases,
                             const RunOptions& options, std::span<const Expectation> expectations);

}  // namespace ulpgate
