#include "harness/run/runner.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "harness/run/checkpoint.h"
#include "harness/run/conclusion.h"
#include "harness/run/threads.h"
#include "harness/run/variants.h"
#include "harness/run/worker.h"

namespace ulpgate {
namespace {

Environment environment_of(const DeviceInfo& device, const RunOptions& options) {
  const auto& implementation = options.implementation;
  return {
      .ulpgate = ULPGATE_VERSION,
      .device = device.kind,
      .device_name = device.name,
      .architecture = device.architecture == 0 ? "" : "sm_" + std::to_string(device.architecture),
      .toolchain = device.toolchain,
      .driver = device.driver ? to_string(*device.driver) : "",
      .code_path = device.code_path,
      .sfu_profile = device.sfu_profile,
      .implementation = implementation ? implementation->path + ":" + implementation->symbol : "",
      .depth = std::string(name_of(options.depth)),
      .range = options.range ? options.range->low + ":" + options.range->high : "",
      .judge = options.screen ? "screen" : "mpfr",
      .seed = options.seed,
      .input_generator = kInputGenerator,
      .shard = options.shard,
      .shards = options.shards};
}

// In index order, each chunk of a sweep could raise the maximum and send its best to MPFR. In this
// order the first few already span the whole range.
std::vector<std::uint32_t> scattered(std::size_t count) {
  auto step = static_cast<std::size_t>(static_cast<double>(count) * 0.618);
  while (std::gcd(step, count) > 1) ++step;
  std::vector<std::uint32_t> order(count);
  for (std::size_t i = 0; i < count; ++i) order[i] = static_cast<std::uint32_t>(i * step % count);
  return order;
}

class Runner {
 public:
  Runner(Device& device, const RunOptions& options, const RunObserver& observer)
      : device_(device),
        options_(options),
        observer_(observer),
        expectations_(all_expectations(options)) {}

  RunRecord run(std::span<const Case* const> cases, unsigned threads) {
    threads_ = threads;
    jobs_ = prepare_jobs(device_, cases, options_, expectations_);
    deal_chunks();
    Checkpoint* const checkpoint = observer_.checkpoint;
    if (checkpoint != nullptr) checkpoint->begin(environment_of(device_.info(), options_), jobs_);
    list_tasks();
    const WorkerLinks links{[&] { return take(); },
                            [&](Job& job, bool last, Queue* idle) { chunk_done(job, last, idle); }};
    in_parallel(threads, [&](std::size_t) { work(device_, options_.screen, links); });
    if (checkpoint != nullptr) checkpoint->end();
    return {environment_of(device_.info(), options_), std::move(records_)};
  }

 private:
  // Shards take turns, so each gets an even share of every sweep and of the small cases.
  void deal_chunks() {
    std::size_t turn = 0;
    for (Job& job : jobs_) {
      for (const std::uint32_t chunk : scattered(job.plan.chunk_count())) {
        const bool ours = turn++ % options_.shards == options_.shard - 1;
        if (ours && job.built.kernel) job.chunks.push_back(chunk);
      }
    }
  }

  // A job with nothing left to run is concluded here.
  void list_tasks() {
    std::unique_ptr<Queue> queue;
    for (Job& job : jobs_) {
      std::ranges::sort(job.chunks_done);
      std::vector<std::uint32_t>& left = left_.emplace_back(job.chunks);
      std::erase_if(left,
                    [&](auto chunk) { return std::ranges::binary_search(job.chunks_done, chunk); });
      chunks_ += left.size();
      if (!left.empty()) continue;
      if (!queue && !job.chunks.empty()) queue = device_.make_queue();
      finish(job, queue.get());
    }
  }

  std::optional<Task> take() {
    const std::lock_guard lock(mutex_);
    for (; next_job_ < jobs_.size(); ++next_job_, next_chunk_ = 0) {
      const std::vector<std::uint32_t>& left = left_[next_job_];
      if (next_chunk_ < left.size()) return Task{&jobs_[next_job_], left[next_chunk_++]};
    }
    return std::nullopt;
  }

  void chunk_done(Job& job, bool was_last, Queue* idle) {
    if (was_last) finish(job, idle);
    const std::lock_guard lock(mutex_);
    const double share = static_cast<double>(++chunks_done_) / static_cast<double>(chunks_);
    if (observer_.progress) observer_.progress(share, job.referee.subject().id);
    if (observer_.checkpoint != nullptr) observer_.checkpoint->save_if_due();
  }

  void finish(Job& job, Queue* idle) {
    CaseRecord record = conclude(job, device_.info(), options_, idle);
    record.seconds = job.busy_seconds /
                     static_cast<double>(std::clamp<std::size_t>(job.chunks.size(), 1, threads_));
    const std::lock_guard lock(mutex_);
    waiting_.emplace(&job, std::move(record));
    while (records_.size() < jobs_.size()) {
      auto next = waiting_.extract(&jobs_[records_.size()]);
      if (next.empty()) break;
      records_.push_back(std::move(next.mapped()));
      if (observer_.finished) observer_.finished(records_.back());
    }
  }

  Device& device_;
  const RunOptions& options_;
  const RunObserver& observer_;
  const std::vector<Expectation> expectations_;
  unsigned threads_ = 1;
  std::deque<Job> jobs_;
  std::vector<std::vector<std::uint32_t>> left_;  // By job, the chunks for this process to run.
  std::size_t chunks_ = 0;

  std::mutex mutex_;  // Guards the rest, and the observer.
  std::size_t next_job_ = 0;
  std::size_t next_chunk_ = 0;
  std::size_t chunks_done_ = 0;
  std::map<const Job*, CaseRecord> waiting_;  // Finished before an earlier job.
  std::vector<CaseRecord> records_;
};

}  // namespace

RunRecord run_cases(Device& device, std::span<const Case* const> cases, const RunOptions& options,
                    const RunObserver& observer) {
  const Variants variants(device.info(), cases, options);
  RunRecord record;
  with_threads(options.threads, [&](unsigned threads) {
    record = Runner(device, options, observer).run(variants.cases(), threads);
  });
  return record;
}

}  // namespace ulpgate
