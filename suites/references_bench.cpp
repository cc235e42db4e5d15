// The cost of each case's references: the mean over each kind of sample, and the dearest input.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <ctime>

#include "suites/catalog.h"
#include "suites/suites.h"
#include "suites/testing/samples.h"

namespace ulpgate {
namespace {

double cpu_microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

double mean_cost(const Case& timed, std::span<const Values> inputs) {
  const std::vector<const Format*> arguments = timed.signature.argument_formats();
  const std::vector<const Format*> results = timed.signature.result_formats();
  const double start = cpu_microseconds();
  for (const Values& values : inputs) {
    const MpArguments in(arguments, values);
    for (std::size_t i = 0; i < results.size(); ++i) {
      benchmark::DoNotOptimize(evaluate(timed.references[i].precise, in, *results[i]));
    }
  }
  return (cpu_microseconds() - start) / static_cast<double>(inputs.size());
}

void reference_cost(benchmark::State& state, const Case* timed) {
  using samples::Source;
  const std::vector<Values> hard = samples::mixed(*timed, 256);
  mean_cost(*timed, hard);  // Fills the caches of constants.
  for ([[maybe_unused]] auto iteration : state) {
    state.counters["any_us"] = mean_cost(*timed, samples::of(*timed, Source::all_exponents, 512));
    state.counters["typical_us"] = mean_cost(*timed, samples::of(*timed, Source::typical, 512));
    state.counters["drawn_us"] = mean_cost(*timed, samples::of(*timed, Source::drawn, 512));
    double worst = 0;
    for (const Values& values : hard) worst = std::max(worst, mean_cost(*timed, {&values, 1}));
    state.counters["worst_us"] = worst;
  }
}

void declare_math_suite(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<Case> cases;
    add_math_suite(cases);
    benchmark::DoNotOptimize(cases.data());
  }
}
BENCHMARK(declare_math_suite)->Unit(benchmark::kMicrosecond);

[[maybe_unused]] const bool kRegistered = [] {
  for (const Case& each : catalog()) {
    if (!each.inputs.only.empty() || each.group || each.references[0].bits) continue;
    benchmark::RegisterBenchmark(each.id.c_str(), reference_cost, &each)->Iterations(1);
  }
  return true;
}();

}  // namespace
}  // namespace ulpgate
