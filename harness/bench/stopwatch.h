// Launches a case's loops on one workload, and works out what one call costs.
#pragma once

#include <optional>
#include <vector>

#include "harness/bench/loop_kernel.h"
#include "harness/bench/workloads.h"
#include "harness/device/device.h"
#include "reports/speed.h"

namespace ulpgate {

// All of these throw RunError.
class Loops {
 public:
  // The queue and the kernel outlive it.
  Loops(Queue& queue, const Kernel& kernel, const TimedCall& call, const Workload& workload);

  unsigned width() const { return call_.width; }
  // Each lane of an OpenCL vector counts as a thread.
  Cost run(Pace pace, bool empty, std::size_t threads, std::uint64_t trips) const;
  // The mean over the workload, of PTX instructions. Empty if the device does not count them.
  std::optional<double> instructions_per_call() const;

 private:
  Queue& queue_;
  const Kernel& kernel_;
  const TimedCall& call_;
  const Workload& workload_;
};

class Stopwatch {
 public:
  // Throughput is timed on `threads_to_fill` threads, and latency on one warp.
  Stopwatch(const Loops& loops, Pace pace, std::size_t threads_to_fill);

  // Warms up for at least this long, and lengthens the loop until a launch is long enough to time.
  void warm_up(double seconds);
  // Launches the loop and its empty twin. Returns the seconds that the calls added.
  double lap();

  std::size_t threads() const { return threads_; }
  std::uint64_t calls_per_thread() const { return trips_ * kCallsPerTrip; }  // In a lap.
  std::size_t laps() const { return full_.size(); }
  Timing timing() const;  // After a lap at least.

 private:
  Loops loops_;
  Pace pace_;
  std::size_t threads_;
  std::uint64_t trips_ = 1;
  std::vector<double> full_;  // The seconds of each lap's two launches.
  std::vector<double> empty_;
};

}  // namespace ulpgate
