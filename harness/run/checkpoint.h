// Keeps a long run's progress in the user's cache, so that another process can finish the run.
#pragma once

#include <chrono>
#include <deque>

#include "harness/cache/cache.h"
#include "harness/run/job.h"

namespace ulpgate {

// Only the same program, with the same environment, kernels, bounds, expectations and inputs,
// finds a run's progress. It is used by one thread at a time.
class Checkpoint {
 public:
  static constexpr std::chrono::seconds kShortestPeriod{2};

  struct Settings {
    bool resume = false;
    std::string files_digest;  // Of the inputs and expectations that the user gave.
    // Told how many of the run's chunks were done before, if `resume` is set.
    std::function<void(std::size_t done, std::size_t all)> resumed;
    std::chrono::steady_clock::duration period = kShortestPeriod;
    Cache cache = Cache::of_user("runs");
  };
  explicit Checkpoint(Settings settings) : settings_(std::move(settings)) {}

  // Gives the jobs their saved findings, if the run is resumed. They outlive the next two calls.
  void begin(const Environment& environment, std::deque<Job>& jobs);
  void save_if_due();
  // A long run is saved once more, in case its reports cannot be written.
  void end();
  // Once the reports are written, nothing may pass by having run before.
  void discard() const;

 private:
  const std::string& name();
  void save();

  Settings settings_;
  Environment environment_;
  std::deque<Job>* jobs_ = nullptr;
  std::string name_;  // Empty until the cache is used, so that a short run pays nothing.
  std::chrono::steady_clock::time_point due_;
};

}  // namespace ulpgate
