#include "harness/bench/stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "harness/run/launches.h"

namespace ulpgate {
namespace {

constexpr std::size_t kWarp = 32;
// Long against a launch's own cost and an event's resolution, and short against a watchdog.
constexpr double kLaunchSeconds = 1e-3;
constexpr std::uint64_t kMostTrips = 1 << 24;
// A call that adds less than this share to its loop cannot be told from it.
constexpr double kLeastShare = 1.0 / 16;
// Turns the median deviation of a normal distribution into its standard deviation.
constexpr double kDeviations = 1.4826;

// The rest is one ramp of zeros, so that a GPU is sent next to nothing.
InputColumn column_of(const std::vector<Bits>& start, const Format& format, std::size_t count) {
  InputColumn column{format.bytes()};
  for (std::size_t i = 0; i < std::min(start.size(), count); ++i) {
    column.ramps.push_back({start[i] & format.mask()});
  }
  if (count > start.size()) column.ramps.push_back({0, 0, count - start.size()});
  return column;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

double added(double full, double empty) { return std::max(full - empty, full * kLeastShare); }

}  // namespace

Loops::Loops(Queue& queue, const Kernel& kernel, const TimedCall& call, const Workload& workload)
    : queue_(queue), kernel_(kernel), call_(call), workload_(workload) {}

Cost Loops::run(Pace pace, bool empty, std::size_t threads, std::uint64_t trips) const {
  Launch launch{.count = threads, .result_bytes = {sizeof(Bits)}, .timed = true};
  launch.block[0] = std::min<std::size_t>(threads / call_.width, kBlockThreads);
  for (std::size_t i = 0; i < call_.loaded; ++i) {
    std::vector<Bits> scalars;
    for (const Values& input : workload_.inputs) scalars.push_back(input[i]);
    launch.inputs.push_back(column_of(scalars, *call_.scalars[i], threads));
  }
  launch.inputs.push_back(column_of({loop_number(pace, empty), trips}, kU64, threads));
  queue_.start(kernel_, launch);
  finish_written(queue_, kernel_, launch);
  return queue_.cost();
}

std::optional<double> Loops::instructions_per_call() const {
  // A second trip adds only what is inside the loop.
  const auto in_trip = [&](bool empty) -> std::optional<double> {
    const auto once = run(Pace::latency, empty, kWorkloadInputs, 1).instructions;
    if (!once) return std::nullopt;
    const auto twice = run(Pace::latency, empty, kWorkloadInputs, 2).instructions;
    return static_cast<double>(twice.value() - *once) / (kWorkloadInputs * kCallsPerTrip);
  };
  const std::optional<double> full = in_trip(false);
  if (!full) return std::nullopt;
  const auto stand_in =
      static_cast<double>(kStandInInstructions * call_.signature.result_formats().size());
  return std::max(*full - in_trip(true).value() + stand_in, 0.0);
}

Stopwatch::Stopwatch(const Loops& loops, Pace pace, std::size_t threads_to_fill)
    : loops_(loops),
      pace_(pace),
      threads_(loops.width() * (pace == Pace::latency ? kWarp : threads_to_fill / loops.width())) {}

void Stopwatch::warm_up(double seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  // The first launch may load the code.
  loops_.run(pace_, true, threads_, trips_);
  for (bool ready = false; !ready;) {
    const double taken = loops_.run(pace_, false, threads_, trips_).seconds;
    if (taken >= kLaunchSeconds) {
      ready = std::chrono::steady_clock::now() >= end;
    } else if (trips_ >= kMostTrips) {
      throw RunError("the device's clock does not grow with the length of the loop");
    } else {
      const double growth = std::min(1.2 * kLaunchSeconds / taken, 16.0);
      trips_ = static_cast<std::uint64_t>(std::ceil(static_cast<double>(trips_) * growth));
    }
  }
}

// The two take turns, so that a drifting clock moves both alike.
double Stopwatch::lap() {
  const double empty = loops_.run(pace_, true, threads_, trips_).seconds;
  full_.push_back(loops_.run(pace_, false, threads_, trips_).seconds);
  empty_.push_back(empty);
  return added(full_.back(), empty);
}

Timing Stopwatch::timing() const {
  const double full = median(full_);
  const double empty = median(empty_);
  std::vector<double> deviations;
  deviations.reserve(full_.size());
  for (const double seconds : full_) deviations.push_back(std::abs(seconds - full));
  const auto calls =
      static_cast<double>(calls_per_thread() * (pace_ == Pace::latency ? 1 : threads_));
  return {.ns = added(full, empty) * 1e9 / calls,
          .hidden_by_loop = full - empty < full * kLeastShare,
          .loop_ns = full * 1e9 / calls,
          .noise = kDeviations * median(deviations) / full,
          .laps = full_.size()};
}

}  // namespace ulpgate
