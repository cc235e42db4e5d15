#include "harness/run/threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace ulpgate {

void with_threads(unsigned threads, const std::function<void(unsigned threads)>& body) {
  if (threads == 0) threads = static_cast<unsigned>(tbb::info::default_concurrency());
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute([&] { body(threads); });
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner());
}

}  // namespace ulpgate
