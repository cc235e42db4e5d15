#include "harness/run/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstdint>
#include <memory>

#ifdef ULPGATE_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace ulpgate {
namespace {

// ThreadSanitizer cannot see how TBB's library hands work between threads, so it is told: the
// caller comes before each task, and each task before the caller's return.
class Handover {
 public:
  Handover() { release(&begun_); }
  Handover(const Handover&) = delete;
  ~Handover() { acquire(&ended_); }

  void run(const std::function<void(std::size_t)>& task, std::size_t index) {
    acquire(&begun_);
    const std::unique_ptr<void, void (*)(void*)> at_end(&ended_, release);
    task(index);
  }

 private:
#ifdef ULPGATE_TSAN
  static void acquire(void* event) { __tsan_acquire(event); }
  static void release(void* event) { __tsan_release(event); }
#else
  static void acquire(void* /*event*/) {}
  static void release(void* /*event*/) {}
#endif

  std::uint64_t begun_ = 0;
  std::uint64_t ended_ = 0;
};

}  // namespace

void with_threads(unsigned threads, const std::function<void(unsigned threads)>& body) {
  if (threads == 0) threads = static_cast<unsigned>(tbb::info::default_concurrency());
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute([&] { body(threads); });
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  Handover handover;
  tbb::parallel_for(
      std::size_t{0}, count, [&](std::size_t i) { handover.run(task, i); },
      tbb::simple_partitioner());
}

}  // namespace ulpgate
