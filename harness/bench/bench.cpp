#include "harness/bench/bench.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "harness/bench/stopwatch.h"
#include "harness/run/job.h"
#include "harness/run/threads.h"
#include "reports/speed_report.h"
#include "reports/summary.h"

namespace ulpgate {
namespace {

// Google Benchmark's own default would take hours over the catalog.
constexpr const char* kLeastTime = "--benchmark_min_time=0.005";
constexpr std::size_t kLeastLaps = 7;
// An idle GPU takes a while to raise its clock.
constexpr double kFirstWarmUpSeconds = 0.25;

void pass_flags(std::vector<std::string> flags) {
  std::vector<char*> arguments{const_cast<char*>("ulpgate bench")};
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  // Left to itself, it would print its usage and exit with status 0.
  benchmark::Initialize(&count, arguments.data(), [] {
    throw UsageError("Google Benchmark does not know a format, unit or colour that was given");
  });
  if (count > 1) throw UsageError(fmt::format("Google Benchmark cannot read {}", arguments[1]));
}

std::vector<Workload> workloads_of(const Case& subject, Mode mode, const DeviceInfo& device,
                                   const RunOptions& options) {
  if (subject.group) return {random_workload()};
  if (options.listed_inputs) return {listed_workload(options.listed_inputs(subject))};
  if (!subject.inputs.only.empty()) return {listed_workload(subject.inputs.only)};
  if (options.range) {
    const Job job(subject, Mode::standard, device, options, {});
    if (job.plan.chunk_count() == 0) return {};
    return {range_workload(job.plan.sampler())};
  }
  std::vector<Workload> workloads = domain_workloads(subject);
  if (mode == Mode::literal) workloads.resize(1);  // Its constants are typical ones.
  return workloads;
}

void give_up(CaseRecord& record, const std::string& why) {
  record.verdict = Verdict::error;
  record.reason = "it could not be timed: " + why;
}

void time_laps(benchmark::State& state, Stopwatch& stopwatch) {
  // An iteration is one call in every thread.
  while (state.KeepRunningBatch(
      static_cast<benchmark::IterationCount>(stopwatch.calls_per_thread()))) {
    state.SetIterationTime(stopwatch.lap());
  }
  state.counters["device_threads"] = static_cast<double>(stopwatch.threads());
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(stopwatch.threads()));
}

}  // namespace

// A case in one mode.
struct Bench::Subject {
  const Case* of;
  Mode mode;
  std::vector<Workload> workloads;
  std::optional<TimedCall> call;
  std::unique_ptr<Kernel> kernel;
  CaseRecord* record = nullptr;
};

struct Bench::Row {
  std::string name;
  Subject* subject;
  std::size_t workload;
  Pace pace;
  std::unique_ptr<Stopwatch> stopwatch;

  SpeedRow& stored() const { return subject->record->speed.value().rows[workload]; }
};

Bench::Bench(Device& device, std::span<const Case* const> cases, const RunOptions& options,
             const BenchOptions& settings)
    : device_(device),
      options_(options),
      settings_(settings),
      variants_(device.info(), cases, options),
      cases_(cases.begin(), cases.end()) {
  declare_rows();
  apply_filter();
  std::vector<std::string> flags{kLeastTime, "--benchmark_list_tests=false"};
  flags.insert(flags.end(), settings.flags.begin(), settings.flags.end());
  pass_flags(flags);
}

Bench::~Bench() { benchmark::ClearRegisteredBenchmarks(); }

void Bench::declare_rows() {
  const Language language = device_.info().language;
  for (const Case* subject : variants_.cases()) {
    for (const Mode mode : options_.modes) subjects_.push_back({subject, mode});
  }
  with_threads(options_.threads, [&](unsigned /*threads*/) {
    in_parallel(subjects_.size(), [&](std::size_t i) {
      Subject& subject = subjects_[i];
      if (!subject.of->binding(language)) return;
      subject.workloads = workloads_of(*subject.of, subject.mode, device_.info(), options_);
      if (subject.workloads.empty()) return;
      subject.call =
          timed_call(*subject.of, language, subject.mode, subject.workloads[0].inputs[0]);
      if (!subject.call) subject.workloads.clear();
    });
  });
  for (Subject& subject : subjects_) {
    for (std::size_t i = 0; i < subject.workloads.size(); ++i) {
      const unsigned width = subject.call.value().width;
      const std::string stem =
          fmt::format("{}/{}{}/{}/", subject.of->id, name_of(subject.mode),
                      width == 1 ? "" : fmt::format("/width:{}", width), subject.workloads[i].name);
      rows_.push_back({stem + "throughput", &subject, i, Pace::throughput});
      rows_.push_back({stem + "latency", &subject, i, Pace::latency});
    }
  }
}

// Google Benchmark is asked what its filter matches, so that nothing else is compiled.
void Bench::apply_filter() {
  std::vector<std::string> flags{"--benchmark_list_tests=true"};
  std::ranges::copy_if(settings_.flags, std::back_inserter(flags), [](const std::string& flag) {
    return flag.starts_with("--benchmark_filter=");
  });
  pass_flags(flags);
  for (const Row& row : rows_) {
    benchmark::RegisterBenchmark(row.name.c_str(), [](benchmark::State&) {})->UseManualTime();
  }
  std::stringstream listing;
  std::ostringstream complaint;
  benchmark::ConsoleReporter lister;
  lister.SetOutputStream(&listing);
  lister.SetErrorStream(&complaint);
  benchmark::RunSpecifiedBenchmarks(&lister);
  benchmark::ClearRegisteredBenchmarks();
  std::set<std::string> matched;
  for (std::string name; std::getline(listing, name);) {
    names_.push_back(name);
    matched.insert(name.substr(0, name.rfind('/')));
  }
  if (matched.size() == rows_.size()) return;
  if (matched.empty()) {
    const std::string why = complaint.str();
    throw UsageError("--benchmark_filter: " + why.substr(0, why.find('\n')));
  }
  std::erase_if(rows_, [&](const Row& row) { return !matched.contains(row.name); });
  std::set<std::string> left;
  for (const Row& row : rows_) left.insert(row.subject->of->id);
  std::erase_if(cases_, [&](const Case* subject) { return !left.contains(subject->id); });
}

void Bench::build(RunRecord& run) {
  auto record = run.cases.begin();
  for (Subject& subject : subjects_) {
    if (record == run.cases.end() || record->id != subject.of->id) continue;
    if (record->checked != 0 && record->verdict != Verdict::error) subject.record = &*record;
    ++record;
  }
  for (const Mode mode : options_.modes) {
    std::map<const Case*, Subject*> wanted;
    std::vector<const Case*> cases;
    for (Subject& subject : subjects_) {
      if (subject.mode != mode || subject.record == nullptr) continue;
      subject.record->speed.emplace();
      if (!subject.call) continue;
      wanted[subject.of] = &subject;
      cases.push_back(subject.of);
    }
    const auto text = [&](const Case& subject, const std::string& callable) {
      return loop_kernel(kernel_name(subject), wanted.at(&subject)->call.value(), callable);
    };
    std::vector<BuiltKernel> built =
        build_kernels(device_, cases, mode, options_.implementation, default_literals, text);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Subject& subject = *wanted.at(cases[i]);
      subject.kernel = std::move(built[i].kernel);
      if (!subject.kernel) give_up(*subject.record, built[i].error + built[i].skipped);
    }
  }
}

void Bench::measure(RunRecord& run,
                    const std::function<void(double, const std::string&)>& progress) {
  with_threads(options_.threads, [&](unsigned /*threads*/) { build(run); });
  queue_ = device_.make_queue();
  for (Subject& subject : subjects_) {
    try {
      for (std::size_t i = 0; subject.kernel && i < subject.workloads.size(); ++i) {
        const Workload& workload = subject.workloads[i];
        const Loops loops(*queue_, *subject.kernel, subject.call.value(), workload);
        subject.record->speed.value().rows.push_back(
            {workload.name, loops.instructions_per_call()});
      }
    } catch (const RunError& error) {
      give_up(*subject.record, error.what());
      subject.kernel.reset();
    }
  }
  std::erase_if(rows_, [](const Row& row) { return !row.subject->kernel; });
  if (!settings_.timed || rows_.empty()) return;
  benchmark::AddCustomContext("device", describe_device(run.environment));
  benchmark::AddCustomContext("times", std::string(meaning_of_times(run.environment)));
  time_rows(progress);
}

void Bench::time_rows(const std::function<void(double, const std::string&)>& progress) {
  const bool on_executor = device_.info().kind == "cpu";
  std::size_t begun = 0;
  const auto time_row = [&](benchmark::State& state, Row* row) {
    const Subject& subject = *row->subject;
    try {
      if (!row->stopwatch) {
        progress(static_cast<double>(begun) / static_cast<double>(rows_.size()), row->name);
        const Loops loops(*queue_, *subject.kernel, subject.call.value(),
                          subject.workloads[row->workload]);
        row->stopwatch =
            std::make_unique<Stopwatch>(loops, row->pace, device_.info().launch_inputs);
        row->stopwatch->warm_up(begun++ == 0 && !on_executor ? kFirstWarmUpSeconds : 0);
      }
      Stopwatch& stopwatch = *row->stopwatch;
      time_laps(state, stopwatch);
      while (stopwatch.laps() < kLeastLaps) stopwatch.lap();
      SpeedRow& stored = row->stored();
      const Timing timing = stopwatch.timing();
      (row->pace == Pace::latency ? stored.latency : stored.throughput) = timing;
      if (stored.instructions) state.counters["ptx_instructions"] = *stored.instructions;
      state.SetLabel(fmt::format("{}{}", on_executor ? "the executor's own time " : "",
                                 timing.hidden_by_loop ? "(an upper limit)" : ""));
    } catch (const RunError& error) {
      give_up(*subject.record, error.what());
      state.SkipWithError(error.what());
    }
  };
  for (Row& row : rows_) {
    benchmark::RegisterBenchmark(row.name.c_str(), time_row, &row)->UseManualTime();
  }
  std::ostream nowhere(nullptr);
  // The library keeps the reporter that it makes.
  benchmark::BenchmarkReporter* display = benchmark::CreateDefaultDisplayReporter();
  display->SetOutputStream(settings_.display != nullptr ? settings_.display : &nowhere);
  if (settings_.display == nullptr) display->SetErrorStream(&nowhere);
  benchmark::RunSpecifiedBenchmarks(display);
}

}  // namespace ulpgate
