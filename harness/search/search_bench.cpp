// The share of each published f64 record that a search reaches.
//
// ULPGATE_SEARCH_SECONDS is the time for each function, and ULPGATE_SEARCH_THREADS its threads.
#include "harness/search/search.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <fstream>

#include "harness/cache/files.h"
#include "harness/run/testing/fixtures.h"

namespace ulpgate {
namespace {

constexpr double kGoal = 0.97;

double setting(const char* name, double otherwise) {
  const std::string text = environment_variable(name);
  return text.empty() ? otherwise : std::stod(text);
}

void against_record(benchmark::State& state, const std::string& id, double published) {
  const RunOptions options{.threads = static_cast<unsigned>(setting("ULPGATE_SEARCH_THREADS", 0))};
  const SearchBudget budget{.seconds = setting("ULPGATE_SEARCH_SECONDS", 2)};
  while (state.KeepRunning()) {
    const auto start = std::chrono::steady_clock::now();
    const auto progress = [&](double /*share*/, const std::string& /*label*/, double ulp) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      if (ulp >= kGoal * published) state.counters.emplace("seconds_to_97", elapsed.count());
    };
    const CaseRecord record = search_cases(fixtures::cpu(), std::array{&fixtures::case_named(id)},
                                           options, budget, {progress})
                                  .cases.at(0);
    if (!record.worst) return state.SkipWithError(record.reason.c_str());
    state.counters["ulp"] = record.max_ulp;
    state.counters["percent"] = 100 * record.max_ulp / published;
    state.counters["evaluations"] = static_cast<double>(record.checked);
    state.SetLabel(fmt::format("at {}{}", fmt::join(record.worst->inputs, " "),
                               record.nominal_sfu ? ", with a nominal SFU" : ""));
  }
}

const bool kRegistered = [] {
  std::ifstream table(ULPGATE_SOURCE_DIR "/suites/testing/published_maxima.tsv");
  for (std::string line; std::getline(table, line);) {
    if (line.starts_with('#')) continue;
    const std::string id = line.substr(0, line.find('\t'));
    benchmark::RegisterBenchmark(("search/" + id).c_str(), against_record, id,
                                 std::stod(line.substr(id.size())))
        ->Iterations(1)
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kSecond);
  }
  return true;
}();

}  // namespace
}  // namespace ulpgate
