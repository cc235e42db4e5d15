#include "harness/run/worker.h"

#include <chrono>

#include "harness/judge/judge.h"
#include "harness/run/group_work.h"
#include "harness/run/launches.h"
#include "harness/run/sfu_replay.h"

namespace ulpgate {
namespace {

Tally fork_tally(Job& job) {
  const std::lock_guard lock(job.mutex);
  return job.tally.fork();
}

struct Progress {
  Progress(Device& device, Job& job, std::size_t number, bool screen)
      : chunk(job.plan.chunk(number)),
        cutter(job.referee.subject().signature, chunk),
        tally(fork_tally(job)),
        replay(job.referee, *job.built.kernel, device) {
    if (job.built.kernel->uses_nominal_sfu()) {
      tally.watcher = [this](const Judged& failure) { replay.add(failure); };
    }
    if (job.referee.subject().group) {
      blocks.emplace(job.referee, chunk, tally, job.plan.coverage() == "listed");
    } else {
      singles.emplace(job.referee, chunk, tally, screen);
    }
  }

  void cut(std::size_t limit, Launch& launch) {
    blocks ? blocks->cut(limit, launch) : cutter.cut(limit, launch);
  }
  bool all_cut() const { return blocks ? blocks->done() : cutter.done(); }
  void judge(const ResultColumns& results, std::size_t count) {
    blocks ? blocks->judge(results) : singles.value().judge(results, count);
  }
  std::uint64_t planned() const { return blocks ? blocks->planned() : chunk.count; }

  Chunk chunk;
  LaunchCutter cutter;
  Tally tally;
  SfuReplay replay;
  std::optional<Judged> unexplained;
  std::optional<Judge> singles;  // One of these two is set.
  std::optional<GroupWork> blocks;
};

struct Assignment {
  Task task;
  std::optional<Progress> progress;
  double seconds = 0;
};

struct Slot {
  std::unique_ptr<Queue> queue;
  Launch launch;
  std::shared_ptr<Assignment> assignment;  // Null if the slot is empty.
  bool started = false;
  bool ends_chunk = false;
};

// Whatever goes wrong costs this case alone.
void attempt(Assignment& assignment, const std::function<void(Job&)>& step) {
  const auto start = std::chrono::steady_clock::now();
  try {
    step(*assignment.task.job);
  } catch (const std::exception& error) {
    assignment.task.job->abandon(error.what());
  }
  assignment.seconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

class Worker {
 public:
  Worker(Device& device, bool screen, const WorkerLinks& links)
      : device_(device), screen_(screen), links_(links) {}

  void run() {
    std::array<Slot, 2> slots;
    start(slots[0]);
    for (std::size_t turn = 0; slots[turn].assignment; turn ^= 1) {
      start(slots[turn ^ 1]);
      finish(slots[turn]);
    }
  }

 private:
  void start(Slot& slot) {
    if (!cutting_) {
      const std::optional<Task> task = links_.take();
      if (!task) return;
      cutting_ = std::make_shared<Assignment>();
      cutting_->task = *task;
    }
    slot.assignment = cutting_;
    slot.started = false;
    std::optional<Progress>& progress = cutting_->progress;
    attempt(*cutting_, [&](Job& job) {
      if (job.abandoned) return;
      if (!slot.queue) slot.queue = device_.make_queue();
      if (!progress) progress.emplace(device_, job, cutting_->task.chunk, screen_);
      progress->cut(device_.info().launch_inputs, slot.launch);
      slot.queue->start(*job.built.kernel, slot.launch);
      slot.started = true;
    });
    slot.ends_chunk = !slot.started || progress->all_cut();
    if (slot.ends_chunk) cutting_.reset();
  }

  void finish(Slot& slot) {
    const std::shared_ptr<Assignment> assignment = std::move(slot.assignment);
    if (slot.started) {
      attempt(*assignment, [&](Job& job) {
        const ResultColumns results = finish_written(*slot.queue, *job.built.kernel, slot.launch);
        if (job.abandoned) return;
        Progress& progress = assignment->progress.value();
        progress.judge(results, slot.launch.count);
        if (slot.ends_chunk) progress.unexplained = progress.replay.first_unexplained();
      });
    }
    if (!slot.ends_chunk) return;

    Job& job = *assignment->task.job;
    std::unique_lock lock(job.mutex);
    if (const auto& progress = assignment->progress) {
      job.tally.merge(progress->tally);
      job.planned += progress->planned();
      const std::optional<Judged>& found = progress->unexplained;
      if (found && (!job.unexplained || found->index < job.unexplained->index))
        job.unexplained = found;
    }
    job.busy_seconds += assignment->seconds;
    job.chunks_done.push_back(assignment->task.chunk);
    const bool was_last = job.chunks_done.size() == job.chunks.size();
    lock.unlock();
    links_.done(job, was_last, slot.queue.get());
  }

  Device& device_;
  bool screen_;
  const WorkerLinks& links_;
  std::shared_ptr<Assignment> cutting_;  // The chunk that has launches still to start.
};

}  // namespace

void work(Device& device, bool screen, const WorkerLinks& links) {
  Worker(device, screen, links).run();
}

}  // namespace ulpgate
