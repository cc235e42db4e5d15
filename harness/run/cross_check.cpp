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
  Comparison(const Case& subject, Mode mode, const DeviceInfo& device, const RunOptions& options)
      : job(subject, mode, device, options, {}), found{&subject, mode} {}

  Job job;  // For its inputs.
  std::array<BuiltKernel, 2> built;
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
      const Kernel& kernel = *comparison_.built[side_].kernel;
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
    for (GroupWork work(comparison_.job.referee, chunk, unused, false); !work.done();) {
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

std::deque<Comparison> prepare_comparisons(const Sides& devices, std::span<const Case* const> cases,
                                           const RunOptions& options) {
  std::deque<Comparison> all;
  for (const Mode mode : options.modes) {
    const std::size_t first = all.size();
    for (const Case* subject : cases) all.emplace_back(*subject, mode, devices[0]->info(), options);
    for (std::size_t side = 0; side < 2; ++side) {
      auto built = build_kernels(*devices[side], cases, mode, options.implementation,
                                 options.listed_inputs ? options.listed_inputs : default_literals);
      for (std::size_t c = 0; c < cases.size(); ++c) {
        CrossChecked& found = all[first + c].found;
        if (!built[c].skipped.empty()) found.skipped = built[c].skipped;
        if (!built[c].error.empty())
          found.error = devices[side]->info().kind + ": " + built[c].error;
        if (built[c].kernel && built[c].kernel->uses_nominal_sfu()) found.nominal_sfu ^= true;
        all[first + c].built[side] = std::move(built[c]);
      }
    }
  }
  return all;
}

}  // namespace

std::vector<CrossChecked> cross_check(const Sides& devices, std::span<const Case* const> cases,
                                      const RunOptions& options) {
  std::deque<Comparison> comparisons;
  with_threads(options.threads, [&](unsigned threads) {
    comparisons = prepare_comparisons(devices, cases, options);
    std::vector<std::pair<Comparison*, std::size_t>> tasks;
    for (Comparison& comparison : comparisons) {
      if (!comparison.built[0].kernel || !comparison.built[1].kernel) continue;
      const std::size_t chunks = comparison.job.plan.chunk_count();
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
        const CrossChecked part =
            ChunkComparer(devices, *comparison, queues).compare(comparison->job.plan.chunk(number));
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
