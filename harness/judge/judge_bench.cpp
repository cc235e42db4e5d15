// The judge, and the whole command, against the loop with which other suites judge their results.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <mutex>

#include "harness/inputs/plan.h"
#include "harness/run/kernels.h"
#include "harness/run/testing/fixtures.h"
#include "harness/run/threads.h"

namespace ulpgate {
namespace {

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// One double libm call and one ulp error for each result, with no library call for the ulp.
double peers_loop(double (*libm)(double), std::uint32_t first, const float* got,
                  std::size_t count) {
  double largest = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const double exact = libm(std::bit_cast<float>(first + i));
    const Bits exponent = std::max<Bits>(std::bit_cast<Bits>(exact) >> 52 & 0x7ff, 1023 - 126);
    const double error =
        std::abs(got[i] - exact) * std::bit_cast<double>((2 * 1023 + 23 - exponent) << 52);
    largest = error > largest ? error : largest;
  }
  return largest;
}

struct Times {
  double judge = 0;
  double peers = 0;
};

// Both judge the same results, fresh from the device, on every core. The device is not timed.
Times sweep(const Case& subject, double (*libm)(double)) {
  const Referee referee = fixtures::referee_for(subject);
  const Plan plan(subject, Depth::exhaustive, 0);
  const auto built = build_kernels(fixtures::cpu(), std::array{&subject}, Mode::standard);
  std::mutex mutex;
  Tally whole;
  Times sum;
  with_threads(0, [&](unsigned threads) {
    in_parallel(threads, [&](std::size_t thread) {
      const auto queue = fixtures::cpu().make_queue();
      for (std::size_t turn = thread; turn < plan.chunk_count(); turn += threads) {
        const Chunk chunk = plan.chunk(turn * 2531 % plan.chunk_count());
        std::unique_lock lock(mutex);
        Tally tally = whole.fork();
        lock.unlock();
        Times times;
        std::optional<Judge> judge;
        times.judge = seconds_of([&] { judge.emplace(referee, chunk, tally, true); });
        auto first = static_cast<std::uint32_t>(chunk.first_index);
        fixtures::execute(subject, *built[0].kernel, *queue, chunk, [&](auto& results, auto count) {
          times.judge += seconds_of([&] { judge->judge(results, count); });
          const auto* got = reinterpret_cast<const float*>(results[0].data());
          times.peers +=
              seconds_of([&] { benchmark::DoNotOptimize(peers_loop(libm, first, got, count)); });
          first += count;
        });
        lock.lock();
        whole.merge(tally);
        sum = {sum.judge + times.judge / threads, sum.peers + times.peers / threads};
      }
    });
  });
  if (whole.counts().checked != std::uint64_t{1} << 32) throw RunError("the sweep is incomplete");
  return sum;
}

struct CommandCost {
  double seconds = 0;
  double peak_mib = 0;
};

// `ulpgate run`, with an empty cache.
CommandCost run_command(std::vector<std::string> words) {
  const std::string cache = ULPGATE_BINARY_DIR "/bench-cache";
  std::filesystem::remove_all(cache);
  const std::string program = ULPGATE_BINARY_DIR "/ulpgate";
  words.insert(words.begin(),
               {"env", "XDG_CACHE_HOME=" + cache, program, "run", "--device", "cpu"});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  int status = -1;
  rusage usage{};
  const double seconds = seconds_of([&] {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    if (posix_spawnp(&child, "env", &quiet, nullptr, arguments.data(), environ) == 0) {
      wait4(child, &status, 0, &usage);
    }
    posix_spawn_file_actions_destroy(&quiet);
  });
  if (status != 0) throw RunError("the command failed");
  return {seconds, static_cast<double>(usage.ru_maxrss) / 1024};
}

void against_peers(benchmark::State& state) {
  using Libm = double (*)(double);
  const std::array<std::pair<std::string, Libm>, 6> functions{
      {{"exp", exp}, {"log", log}, {"sin", sin}, {"erf", erf}, {"tanh", tanh}, {"atan", atan}}};
  double judge_ratio = 1;
  double command_ratio = 1;
  while (state.KeepRunning()) {
    for (const auto& [name, libm] : functions) {
      const Times times = sweep(fixtures::case_named("math/f32/" + name), libm);
      const double command = run_command({"math/f32/" + name, "--depth", "exhaustive"}).seconds;
      state.counters[name + "_peers_s"] = times.peers;
      state.counters[name + "_judge_s"] = times.judge;
      state.counters[name + "_command_s"] = command;
      judge_ratio *= std::pow(times.peers / times.judge, 1.0 / functions.size());
      command_ratio *= std::pow(times.peers / command, 1.0 / functions.size());
    }
  }
  state.counters["judge_speedup_target_10"] = judge_ratio;
  state.counters["command_speedup_target_2"] = command_ratio;
}
BENCHMARK(against_peers)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

void cold_command(benchmark::State& state, const std::vector<std::string>& words) {
  while (state.KeepRunning()) state.counters["peak_MiB"] = run_command(words).peak_mib;
}
BENCHMARK_CAPTURE(cold_command, default_run, {})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(cold_command, deep_f64_pow, {"math/f64/pow", "--depth", "deep"})
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ulpgate
