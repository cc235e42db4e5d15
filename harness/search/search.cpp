#include "harness/search/search.h"

#include <algorithm>
#include <chrono>
#include <deque>

#include "harness/judge/judge.h"
#include "harness/run/conclusion.h"
#include "harness/run/launches.h"
#include "harness/run/sfu_replay.h"
#include "harness/run/threads.h"
#include "harness/run/variants.h"
#include "harness/search/probes.h"
#include "reports/summary.h"

namespace ulpgate {
namespace {

// Sizes depend only on the count so far, never on the time, the threads or the device. They grow
// with it: small ones adapt sooner, and large ones cost less and keep more threads busy.
constexpr std::size_t kProbesInBatch = 16;
std::size_t probe_length(std::uint64_t evaluated) {
  return std::clamp<std::uint64_t>(evaluated >> 11, 1 << 10, 1 << 14);
}
std::size_t batches_in_round(std::uint64_t evaluated) {
  return std::clamp<std::uint64_t>(evaluated >> 24, 8, 256);
}

constexpr std::size_t kKeptLeads = 1024;
constexpr std::size_t kFindsOfEachKind = 16;

// The unit of one thread's work, and of one launch.
struct Batch {
  Chunk chunk;
  std::vector<std::optional<Lead>> followed;  // By run.
  std::vector<Lead> found;
};

class Search {
 public:
  Search(Device& device, Job& job, const RunOptions& options, const SearchBudget& budget,
         unsigned threads)
      : device_(device),
        job_(job),
        options_(options),
        budget_(budget),
        leads_(job.referee.arguments()),
        queues_(threads) {}

  // It begins with the inputs of a quick run, so it finds whatever that finds.
  void run(const std::function<void(double share)>& progress) {
    for (auto& queue : queues_) queue = device_.make_queue();
    std::vector<Batch> planned(job_.plan.chunk_count());
    for (std::size_t i = 0; i < planned.size(); ++i) add(planned[i], job_.plan.chunk(i).runs);
    play(planned, kInfinity);
    if (!is_adaptive() || job_.abandoned) return;
    Prober prober(job_.referee.subject(), job_.plan.sampler(), job_.plan.seed());
    while (!job_.abandoned && spent() < 1) {
      prober.aim_at(leads_);
      std::vector<Batch> round = draw_round(prober);
      play(round, budget_.seconds);
      progress(spent());
    }
  }

  CaseRecord record() {
    job_.chunks.assign(1, 0);
    RunOptions judged = options_;
    // The budget may end before an expected failure is reached.
    judged.listed_inputs = default_literals;
    CaseRecord record = conclude(job_, device_.info(), judged, queues_[0].get());
    if (is_adaptive() || cut_short_) record.coverage = kSearched;
    record.seconds = seconds();
    return record;
  }

  std::vector<Find> finds() const {
    std::vector<Find> finds;
    for (const Judged& failure : job_.tally.failures()) {
      if (finds.size() == kFindsOfEachKind) break;
      finds.push_back({failure.inputs, failure.assessment.error(), true});
    }
    for (const Lead& lead : leads_.ranked(0, kFindsOfEachKind)) {
      if (std::ranges::count(finds, lead.input, &Find::input) == 0) {
        finds.push_back({lead.input, lead.ulp});
      }
    }
    const auto& largest = job_.tally.largest();
    if (finds.empty() && largest) finds.push_back({largest->inputs});
    return finds;
  }

 private:
  bool is_adaptive() const { return job_.plan.coverage() == "sampled"; }
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  double spent() const {
    const double of_count = static_cast<double>(dealt_) / static_cast<double>(budget_.evaluations);
    return std::max(of_count, seconds() / budget_.seconds);
  }

  void add(Batch& batch, std::span<const Run> runs, const std::optional<Lead>& followed = {}) {
    if (batch.chunk.runs.empty()) batch.chunk.first_index = dealt_;
    for (const Run& run : runs) {
      const std::size_t count = std::min<std::uint64_t>(run.count, budget_.evaluations - dealt_);
      cut_short_ = cut_short_ || count < run.count;
      if (count == 0) return;
      batch.chunk.add(run.part(0, count));
      batch.followed.push_back(followed);
      dealt_ += count;
    }
  }

  std::vector<Batch> draw_round(const Prober& prober) {
    const std::size_t length = probe_length(dealt_);
    Random random(Random(job_.plan.seed() ^ dealt_).bits());
    std::vector<Batch> round(batches_in_round(dealt_));
    for (Batch& batch : round) {
      for (std::size_t i = 0; i < kProbesInBatch; ++i) {
        const Probe probe = prober.draw(random, length);
        add(batch, std::span(&probe.run, 1), probe.lead);
      }
    }
    return round;
  }

  // Batches are taken in order and each is finished, so a deadline leaves the same inputs judged
  // as some count of evaluations does.
  void play(std::vector<Batch>& round, double deadline) {
    std::atomic<std::size_t> next = 0;
    in_parallel(queues_.size(), [&](std::size_t thread) {
      while (!job_.abandoned && seconds() < deadline) {
        const std::size_t taken = next++;
        if (taken >= round.size() || round[taken].chunk.count == 0) return;
        try {
          judge(round[taken], *queues_[thread]);
        } catch (const std::exception& error) {
          job_.abandon(error.what());
        }
      }
    });
    for (const Batch& batch : round) learn_from(batch);
    leads_.keep_best(kKeptLeads);
  }

  // Each run gets a tally of its own, so MPFR has confirmed its largest error.
  void judge(Batch& batch, Queue& queue) {
    const Chunk& chunk = batch.chunk;
    Launch launch;
    LaunchCutter(job_.referee.subject().signature, chunk).cut(chunk.count, launch);
    queue.start(*job_.built.kernel, launch);
    ResultColumns results = finish_written(queue, *job_.built.kernel, launch);

    Tally of_batch;
    Tally of_run;
    Judge judge(job_.referee, chunk, of_run, options_.screen);
    SfuReplay replay(job_.referee, *job_.built.kernel, device_);
    for (const Run& run : chunk.runs) {
      of_run = {};
      if (job_.built.kernel->uses_nominal_sfu()) {
        of_run.watcher = [&](const Judged& failure) { replay.add(failure); };
      }
      judge.judge(results, run.count);
      for (std::size_t r = 0; r < results.size(); ++r) {
        results[r] = results[r].subspan(run.count * launch.result_bytes[r]);
      }
      const Judged largest = of_run.largest().value_or(Judged{});
      const double result =
          to_double(*job_.referee.results()[0].format, largest.assessment.want[0]);
      batch.found.push_back({largest.inputs, result, largest.assessment.error(), run.count});
      of_batch.merge(of_run);
    }
    const std::optional<Judged>& unexplained = replay.first_unexplained();
    const std::lock_guard lock(job_.mutex);
    if (unexplained && (!job_.unexplained || unexplained->index < job_.unexplained->index)) {
      job_.unexplained = unexplained;
    }
    job_.tally.merge(of_batch);
    job_.planned += chunk.count;
  }

  void learn_from(const Batch& batch) {
    for (std::size_t i = 0; i < batch.found.size(); ++i) {
      leads_.offer(batch.found[i]);
      if (const auto& lead = batch.followed[i]) leads_.charge(*lead, batch.chunk.runs[i].count);
    }
  }

  Device& device_;
  Job& job_;
  const RunOptions& options_;
  const SearchBudget& budget_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Leads leads_;
  std::vector<std::unique_ptr<Queue>> queues_;  // One for each thread.
  std::uint64_t dealt_ = 0;
  bool cut_short_ = false;
};

}  // namespace

RunRecord search_cases(Device& device, std::span<const Case* const> cases,
                       const RunOptions& options, const SearchBudget& budget,
                       const SearchObserver& observer) {
  RunOptions quick = options;
  quick.depth = Depth::quick;
  quick.listed_inputs = {};
  RunRecord run = run_cases(device, {}, quick);
  run.environment.depth = kSearch;
  std::vector<Expectation> expectations = all_expectations(quick);
  // A search dwells on failures, so their count says nothing.
  for (Expectation& expectation : expectations) expectation.max_failed.reset();

  const Variants variants(device.info(), cases, quick);
  with_threads(quick.threads, [&](unsigned threads) {
    std::deque<Job> jobs = prepare_jobs(device, variants.cases(), quick, expectations);
    for (Job& job : jobs) {
      const Case& subject = job.referee.subject();
      if (subject.group && job.built.kernel) {
        job.built = {.skipped = "it runs whole blocks of threads, and has no error to follow"};
      }
      Search search(device, job, quick, budget, threads);
      const auto progress = [&](double share) {
        const auto& largest = job.tally.largest();
        if (!observer.progress || !largest) return;
        observer.progress((static_cast<double>(run.cases.size()) + std::min(share, 1.0)) /
                              static_cast<double>(jobs.size()),
                          label(subject.id, name_of(job.mode)), largest->assessment.error());
      };
      if (job.built.kernel) search.run(progress);
      run.cases.push_back(search.record());
      if (observer.finished) observer.finished(subject, run.cases.back(), search.finds());
    }
  });
  return run;
}

}  // namespace ulpgate
