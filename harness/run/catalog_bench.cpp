// What each case costs: sweeps against logf's, and the screen against MPFR alone.
#include <benchmark/benchmark.h>

#include <hwy/targets.h>

#include <cmath>
#include <ctime>
#include <map>
#include <numeric>

#include "harness/inputs/plan.h"
#include "harness/run/kernels.h"
#include "harness/run/testing/fixtures.h"

namespace ulpgate {
namespace {

constexpr std::size_t kSweepChunks = 128;  // Of 4096, evenly spread.
constexpr std::size_t kDeepChunks = 8;
constexpr std::size_t kMpfrShare = 1024;

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Cost {
  double inputs = 0;
  double device = 0;
  double judge = 0;

  double per_input() const { return (device + judge) / inputs; }
};

// Runs chunks of one case on this thread, into one tally.
class Meter {
 public:
  explicit Meter(const Case& subject)
      : referee_(fixtures::referee_for(subject)),
        built_(build_kernels(fixtures::cpu(), std::array{&subject}, Mode::standard)) {}

  bool runs() const { return built_[0].kernel != nullptr; }

  void add(const Chunk& chunk, bool screen, Cost& cost) {
    const double start = cpu_seconds();
    double judging = 0;
    Judge judge(referee_, chunk, tally_, screen);
    fixtures::execute(referee_.subject(), *built_[0].kernel, *queue_, chunk,
                      [&](const ResultColumns& results, std::size_t count) {
                        const double before = cpu_seconds();
                        judge.judge(results, count);
                        judging += cpu_seconds() - before;
                      });
    cost.inputs += static_cast<double>(chunk.count);
    cost.judge += judging;
    cost.device += cpu_seconds() - start - judging;
  }

 private:
  Referee referee_;
  std::vector<BuiltKernel> built_;
  std::unique_ptr<Queue> queue_ = fixtures::cpu().make_queue();
  Tally tally_;
};

void report(benchmark::State& state, const Cost& cost) {
  state.counters["device_ns"] = 1e9 * cost.device / cost.inputs;
  state.counters["judge_ns"] = 1e9 * cost.judge / cost.inputs;
  state.counters["results_per_s"] = 1 / cost.per_input();
}

Cost sweep_cost(const Case& subject) {
  Meter meter(subject);
  const Plan plan(subject, Depth::exhaustive, 0);
  const std::size_t spacing = plan.chunk_count() / kSweepChunks;
  Cost cost;
  for (std::size_t i = 0; meter.runs() && i < kSweepChunks; ++i) {
    meter.add(plan.chunk(i * 79 % kSweepChunks * spacing + i * 13 % spacing), true, cost);
  }
  return cost;
}

void sweep(benchmark::State& state, const Case* subject) {
  static const double logf = sweep_cost(fixtures::case_named("math/f32/log")).per_input();
  while (state.KeepRunning()) {
    const Cost cost = sweep_cost(*subject);
    report(state, cost);
    state.counters["times_logf_target_6"] = cost.per_input() / logf;
  }
}

// MPFR alone takes about the same time for every input of a run, so it gets only a part of each.
Chunk thinned(const Chunk& chunk) {
  Chunk some{chunk.first_index};
  for (const Run& run : chunk.runs) {
    some.add(run.part(run.count / 3, (run.count + kMpfrShare - 1) / kMpfrShare));
  }
  return some;
}

// The screen's time, and MPFR's.
std::array<Cost, 2> deep_costs(const Case& subject) {
  Meter meter(subject);
  const Plan plan(subject, Depth::deep, 0);
  Cost quick;
  std::array<Cost, 2> costs;
  if (!meter.runs()) return costs;
  meter.add(Plan(subject, Depth::quick, 0).chunk(0), true, quick);
  for (std::size_t i = 1; i <= kDeepChunks; ++i) {
    const Chunk chunk = plan.chunk(i);
    meter.add(chunk, true, costs[0]);
    meter.add(thinned(chunk), false, costs[1]);
  }
  return costs;
}

std::string group_of(const Case& subject) {
  const std::vector<const Format*> scalars = subject.signature.argument_formats();
  if (subject.id.starts_with("complex/")) return "complex";
  if (std::ranges::count(scalars, &kF64) > 0) return "f64";
  return subject.signature.arguments.size() > 1 ? "several_arguments" : "other";
}

std::map<std::string, std::vector<double>> logarithms_of_speedups;

void deep(benchmark::State& state, const Case* subject) {
  while (state.KeepRunning()) {
    const auto [screened, unscreened] = deep_costs(*subject);
    if (screened.inputs == 0) continue;
    report(state, screened);
    const double speedup =
        unscreened.judge / unscreened.inputs / (screened.judge / screened.inputs);
    state.counters["judge_speedup"] = speedup;
    for (const std::string& group : {group_of(*subject), std::string("all")}) {
      logarithms_of_speedups[group].push_back(std::log(speedup));
    }
  }
}

// Of the cases that ran before it.
void deep_means(benchmark::State& state) {
  while (state.KeepRunning()) {
    for (const auto& [group, logarithms] : logarithms_of_speedups) {
      const auto count = static_cast<double>(logarithms.size());
      state.counters[group + "_cases"] = count;
      state.counters[group + "_target_100"] =
          std::exp(std::reduce(logarithms.begin(), logarithms.end()) / count);
    }
  }
}

// As on hosts that have only one instruction set each.
void vectors(benchmark::State& state, const std::string& id) {
  const Case& subject = fixtures::case_named(id);
  while (state.KeepRunning()) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      const Cost cost = deep_costs(subject)[0];
      const std::string name = hwy::TargetName(target);
      state.counters["device_ns_" + name] = 1e9 * cost.device / cost.inputs;
      state.counters["judge_ns_" + name] = 1e9 * cost.judge / cost.inputs;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

// Threads wait for each other only to fork and to merge a chunk's tally. The cores that this can
// keep busy are most at risk when the device costs them nothing and the judge is at its quickest.
void locked_share(benchmark::State& state) {
  const Cost cost = sweep_cost(fixtures::case_named("math/f32/log"));
  Tally shared;
  for (std::uint64_t index = 0; index < Tally::kKeptFailures; ++index) {
    shared.rank(0, {.index = index, .assessment = {.failed = true}});
  }
  const double start = cpu_seconds();
  while (state.KeepRunning()) shared.merge(shared.fork());
  const double locked = (cpu_seconds() - start) / static_cast<double>(state.iterations());
  state.counters["cores_kept_busy_target_16"] = cost.judge / kSweepChunks / locked;
}

[[maybe_unused]] const bool kRegistered = [] {
  for (const Case& subject : catalog()) {
    if (!subject.cuda || subject.group || !subject.inputs.only.empty()) continue;
    const std::vector<const Format*> arguments = subject.signature.argument_formats();
    const bool sweeps = arguments == std::vector{&kF32};
    if (!sweeps && Plan(subject, Depth::deep, 0).chunk_count() <= kDeepChunks) continue;
    const std::string name = (sweeps ? "sweep/" : "deep/") + subject.id;
    benchmark::RegisterBenchmark(name.c_str(), sweeps ? sweep : deep, &subject)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RegisterBenchmark("deep/geometric_means", deep_means)->Iterations(1);
  for (const std::string id :
       {"math/f32/log", "math/f64/log", "math/f16/add", "complex/c128/log"}) {
    benchmark::RegisterBenchmark(("vectors/" + id).c_str(), vectors, id)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  benchmark::RegisterBenchmark("locked_share", locked_share);
  return true;
}();

}  // namespace
}  // namespace ulpgate
