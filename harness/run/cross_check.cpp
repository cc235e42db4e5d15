#include "harness/run/cross_check.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <deque>
#include <mutex>
#include <utility>

#include "harness/run/group_work.h"
#include "harness/run/job.h"
#include "harness/run/launches.h"
#include "harness/run/threads.h"

namespace ulpgate {
namespace {

using Sides = std::array<Device*, 2>;
using Queues = std::array<std::unique_ptr<Queue>, 2>;

struct Comparison {
  std::array<const Job*, 2> jobs;  // For their kernels; their inputs are the same.
  CrossChecked found;
};

void add_differences(BitDifferences& all, const BitDifferences& more) {
  all.count += more.count;
  all.first.insert(all.first.end(), more.first.begin(), more.first.end());
  std::ranges::stable_sort(all.first, {}, &BitDifference::index);
  all.first.resize(std::min(all.first.size(), BitDifferences::kListed));
}

Values input_at(const Chunk& chunk, std::size_t offset) {
  auto run = chunk.runs.begin();
  for (; offset >= run->count; ++run) offset -= run->count;
  return run->at(offset);
}

class ChunkComparer {
 public:
  ChunkComparer(const Sides& devices, const Comparison& comparison, Queues& queues)
      : devices_(devices),
        comparison_(comparison),
        subject_(*comparison.found.subject),
        formats_(subject_.signature.result_formats()),
        queues_(queues) {}

  CrossChecked compare(const Chunk& chunk) {
    try {
      subject_.group ? compare_blocks(chunk) : compare_singles(chunk);
    } catch (const RunError& error) {
      found_.error = devices_[side_]->info().kind + ": " + error.what();
    }
    return std::move(found_);
  }

 private:
  std::size_t launch_inputs() const {
    return std::min(devices_[0]->info().launch_inputs, devices_[1]->info().launch_inputs);
  }

  // Returns whether any byte differs.
  bool run_on_both() {
    for (side_ = 0; side_ < 2; ++side_) {
      std::unique_ptr<Queue>& queue = queues_[side_];
      const Kernel& kernel = *comparison_.jobs[side_]->built.kernel;
      if (!queue) queue = devices_[side_]->make_queue();
      queue->start(kernel, launch_);
      results_[side_] = finish_written(*queue, kernel, launch_);
    }
    side_ = 0;
    return !std::ranges::equal(results_[0], results_[1], [](auto a, auto b) {
      return std::memcmp(a.data(), b.data(), a.size()) == 0;
    });
  }

  void compare_singles(const Chunk& chunk) {
    for (LaunchCutter cutter(subject_.signature, chunk); !cutter.done();) {
      cutter.cut(launch_inputs(), launch_);
      const bool any = run_on_both();
      for (std::size_t i = 0; any && i < launch_.count; ++i) {
        if (BitDifference* listed = compare_thread(i)) {
          listed->index = chunk.first_index + found_.compared + i;
          listed->inputs = input_at(chunk, found_.compared + i);
        }
      }
      found_.compared += launch_.count;
    }
  }

  // A thread whose result is undefined may differ.
  void compare_blocks(const Chunk& chunk) {
    Tally unused;
    for (GroupWork work(comparison_.jobs[0]->referee, chunk, unused, false); !work.done();) {
      work.cut(launch_inputs(), launch_);
      run_on_both();
      std::size_t next = 0;
      for (const DealtBlock& block : work.take_launched()) {
        for (const ThreadBlock::Thread& thread : block.threads) {
          const std::size_t i = next++;
          if (!thread.judged) continue;
          ++found_.compared;
          if (BitDifference* listed = compare_thread(i)) {
            listed->index = block.index;
            listed->inputs = {block.key};
          }
        }
      }
    }
  }

  bool leaves_payload_open(std::size_t result) const {
    return !subject_.group && (subject_.references.empty() || !subject_.references[result].bits);
  }

  // Counts any difference, and returns it if it is among those listed.
  BitDifference* compare_thread(std::size_t i) {
    std::array<Values, 2> got{};
    bool only_payloads = true;
    for (std::size_t r = 0; r < formats_.size(); ++r) {
      const Format& format = *formats_[r];
      const Bits a = got[0][r] = element(results_[0][r].data(), format.bytes(), i);
      const Bits b = got[1][r] = element(results_[1][r].data(), format.bytes(), i);
      const bool both_nan = format.is_floating() && format.is_nan(a) && format.is_nan(b);
      only_payloads = only_payloads && (a == b || (both_nan && leaves_payload_open(r)));
    }
    if (got[0] == got[1]) return nullptr;
    BitDifferences& kind = only_payloads ? found_.nan_payloads : found_.values;
    if (++kind.count > BitDifferences::kListed) return nullptr;
    return &kind.first.emplace_back(BitDifference{.got = got});
  }

  const Sides& devices_;
  const Comparison& comparison_;
  const Case& subject_;
  std::vector<const Format*> formats_;
  Queues& queues_;
  std::size_t side_ = 0;
  Launch launch_;
  std::array<ResultColumns, 2> results_;
  CrossChecked found_;
};

Comparison pair_up(const Sides& devices, const std::array<const Job*, 2>& jobs) {
  CrossChecked found{&jobs[0]->referee.subject(), jobs[0]->mode};
  for (std::size_t side = 0; side < 2; ++side) {
    const BuiltKernel& built = jobs[side]->built;
    if (!built.skipped.empty()) found.skipped = built.skipped;
    if (!built.error.empty()) found.error = devices[side]->info().kind + ": " + built.error;
    if (built.kernel && built.kernel->uses_nominal_sfu()) found.nominal_sfu ^= true;
  }
  return {jobs, std::move(found)};
}

}  // namespace

std::vector<CrossChecked> cross_check(const Sides& devices, std::span<const Case* const> cases,
                                      const RunOptions& options) {
  std::vector<Comparison> comparisons;
  with_threads(options.threads, [&](unsigned threads) {
    const std::deque<Job> first = prepare_jobs(*devices[0], cases, options, {});
    const std::deque<Job> second = prepare_jobs(*devices[1], cases, options, {});
    for (std::size_t mode = 0; mode < options.modes.size(); ++mode) {
      for (std::size_t i = mode; i < first.size(); i += options.modes.size()) {
        comparisons.push_back(pair_up(devices, {&first[i], &second[i]}));
      }
    }
    std::vector<std::pair<Comparison*, std::size_t>> tasks;
    for (Comparison& comparison : comparisons) {
      if (!comparison.jobs[0]->built.kernel || !comparison.jobs[1]->built.kernel) continue;
      const std::size_t chunks = comparison.jobs[0]->plan.chunk_count();
      if (chunks == 0) comparison.found.skipped = "none of its inputs is in the range";
      for (std::size_t i = 0; i < chunks; ++i) tasks.emplace_back(&comparison, i);
    }

    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    in_parallel(threads, [&](std::size_t) {
      Queues queues;
      for (std::size_t task = next++; task < tasks.size(); task = next++) {
        const auto [comparison, number] = tasks[task];
        CrossChecked& whole = comparison->found;
        std::unique_lock lock(mutex);
        if (!whole.error.empty()) continue;
        lock.unlock();
        const CrossChecked part = ChunkComparer(devices, *comparison, queues)
                                      .compare(comparison->jobs[0]->plan.chunk(number));
        lock.lock();
        if (whole.error.empty()) whole.error = part.error;
        whole.compared += part.compared;
        add_differences(whole.values, part.values);
        add_differences(whole.nan_payloads, part.nan_payloads);
      }
    });
  });
  std::vector<CrossChecked> found;
  found.reserve(comparisons.size());
  for (Comparison& comparison : comparisons) found.push_back(std::move(comparison.found));
  return found;
}

}  // namespace ulpgate
