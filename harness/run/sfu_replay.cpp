#include "harness/run/sfu_replay.h"

#include <algorithm>

#include "harness/run/launches.h"

namespace ulpgate {
namespace {

constexpr std::size_t kNudgedReplays = 2048;
// A few replays explain most failures, so many share a launch for a first try.
constexpr std::size_t kFirstReplays = 32;
constexpr std::size_t kFailuresTogether = 128;

// The results of each input, `replays` times over.
std::vector<Values> nudged_results(const Referee& referee, const Kernel& kernel, Queue& queue,
                                   std::span<const Judged> failures, std::size_t replays) {
  Chunk chunk;
  for (const Judged& failure : failures) chunk.add({failure.inputs, 0, 0, replays});
  Launch launch{.nudge_sfu = true};
  LaunchCutter(referee.subject().signature, chunk).cut(chunk.count, launch);
  queue.start(kernel, launch);
  const ResultColumns results = finish_written(queue, kernel, launch);

  std::vector<Values> outcomes(chunk.count);
  for (std::size_t r = 0; r < results.size(); ++r) {
    for (std::size_t i = 0; i < chunk.count; ++i) {
      outcomes[i][r] = element(results[r].data(), launch.result_bytes[r], i);
    }
  }
  return outcomes;
}

bool any_conforms(const Referee& referee, const Values& inputs, std::span<Values> outcomes) {
  std::ranges::sort(outcomes);
  return std::any_of(outcomes.begin(), std::unique(outcomes.begin(), outcomes.end()),
                     [&](const Values& got) { return !referee.assess(inputs, got).failed; });
}

}  // namespace

bool sfu_explains(const Referee& referee, const Kernel& kernel, Queue& queue,
                  const Values& inputs) {
  std::vector<Values> outcomes =
      nudged_results(referee, kernel, queue, std::array{Judged{.inputs = inputs}}, kNudgedReplays);
  return any_conforms(referee, inputs, outcomes);
}

void SfuReplay::add(const Judged& failure) {
  if (unexplained_) return;
  waiting_.push_back(failure);
  if (waiting_.size() == kFailuresTogether) first_unexplained();
}

const std::optional<Judged>& SfuReplay::first_unexplained() {
  if (waiting_.empty()) return unexplained_;
  if (!queue_) queue_ = device_.make_queue();
  std::vector<Values> outcomes =
      nudged_results(referee_, kernel_, *queue_, waiting_, kFirstReplays);
  for (std::size_t i = 0; i < waiting_.size() && !unexplained_; ++i) {
    Judged& failure = waiting_[i];
    const auto own = std::span(outcomes).subspan(i * kFirstReplays, kFirstReplays);
    if (any_conforms(referee_, failure.inputs, own) ||
        sfu_explains(referee_, kernel_, *queue_, failure.inputs)) {
      continue;
    }
    failure.assessment = referee_.assess(failure.inputs, failure.got);
    unexplained_ = failure;
  }
  waiting_.clear();
  return unexplained_;
}

}  // namespace ulpgate
