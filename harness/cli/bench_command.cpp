// `ulpgate bench`: a run, and each case's speed.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>

#include "harness/bench/bench.h"
#include "harness/bench/resources.h"
#include "harness/cli/baseline.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/progress.h"
#include "reports/speed_report.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

struct Settings {
  std::vector<std::string> selectors;
  Request request;
  Outputs outputs;
  std::string baseline;
  DiffPolicy policy;
  BenchOptions bench;
  bool untimed = false;
  bool list = false;
};

void add_benchmark_flags(Command& command, Settings& settings) {
  constexpr std::array<std::array<const char*, 3>, 14> kFlags{{
      {"filter", "REGEX", "Time only the rows whose names match"},
      {"min_time", "SECONDS", "The least time of a row's calls; 0.005 by default"},
      {"min_warmup_time", "SECONDS", "More warm-up for each row"},
      {"repetitions", "N", "Time each row this many times"},
      {"enable_random_interleaving", "", "Shuffle the repetitions"},
      {"report_aggregates_only", "", "Report only the repetitions' statistics"},
      {"display_aggregates_only", "", "The same, but not in the file"},
      {"format", "console|json|csv", "How Google Benchmark shows its rows"},
      {"out", "FILE", "Write Google Benchmark's own report"},
      {"out_format", "json|console|csv", "The form of that file"},
      {"color", "auto|true|false", "Colour its table"},
      {"counters_tabular", "", "Give each counter a column"},
      {"context", "KEY=VALUE,...", "More context for its report"},
      {"time_unit", "ns|us|ms|s", "The unit of its times"},
  }};
  for (const auto& [name, value, help] : kFlags) {
    const std::string flag = std::string("--benchmark_") + name;
    const auto take = [flag, &settings](const std::string& text) {
      if (flag == "--benchmark_repetitions" && parse_count(text, 1 << 20) == 0) {
        throw UsageError("at least one repetition is needed");
      }
      settings.bench.flags.push_back(flag + "=" + (text.empty() ? "true" : text));
      if (flag == "--benchmark_out") settings.outputs.own_file = text;
      if (flag == "--benchmark_format" && text != "console") settings.outputs.stdout_taken = true;
    };
    command.add({flag, value, help, take});
  }
  command.add({"--benchmark_list_tests", "", "List the rows' names", into(settings.list)});
}

// A gate that compared nothing must not be green.
void check_has_speeds(const RunRecord& baseline, const Environment& planned,
                      const std::string& path, bool untimed) {
  const bool needs_times = !untimed && planned.device != "cpu";
  const auto has_figures = [&](const CaseRecord& record) {
    return record.speed && (!needs_times || std::ranges::any_of(record.speed->rows, [](auto& row) {
             return row.throughput || row.latency;
           }));
  };
  if (std::ranges::none_of(baseline.cases, has_figures)) {
    throw UsageError(fmt::format("the baseline {} has no {}: write one with bench --json", path,
                                 needs_times ? "times" : "speeds"));
  }
  if (planned.device != "cpu" && !times_compare(baseline.environment, planned)) {
    throw UsageError(fmt::format("the baseline {} was timed on {}, but this run would be on {}",
                                 path, baseline.environment.device_name, planned.device_name));
  }
}

// The driver's JIT has its own assembler. In mode literal, a run's kernel holds many calls.
void add_resources(const Device& device, std::span<const Case* const> cases, const Request& request,
                   RunRecord& run) {
  if (device.info().language != Language::cuda || request.device.jit) return;
  const std::string& named = request.device.architecture;
  const Architecture architecture =
      named.empty() ? Architecture{device.info().architecture} : parse_architecture(named);
  const Toolchain toolchain(locate_nvrtc(request.device.nvrtc), {architecture, CodeForm::cubin});
  const std::vector<Mode>& modes = request.run.modes;
  for (std::size_t m = 0; m < modes.size(); ++m) {
    if (modes[m] == Mode::literal) continue;
    const auto all = resources_of(toolchain, cases, modes[m], request.run);
    for (std::size_t c = 0; c < cases.size(); ++c) {
      if (auto& speed = run.cases[c * modes.size() + m].speed) speed->resources = all[c];
    }
  }
}

RunRecord run_and_time(Device& device, Bench& bench, const Settings& settings) {
  Progress progress(stderr, is_interactive(stderr));
  const auto from_now = [&progress] {
    return
        [&progress, start = std::chrono::steady_clock::now()](double share, const std::string& id) {
          const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
          progress.update(elapsed.count(), share, id);
        };
  };
  RunRecord run = execute(device, bench.cases(), settings.request, {from_now()});
  progress.clear();
  if (settings.bench.display != nullptr) {
    bench.measure(run, [](double /*share*/, const std::string& /*name*/) {});
  } else {
    bench.measure(run, from_now());
  }
  add_resources(device, bench.cases(), settings.request, run);
  return run;
}

Status bench(Settings& settings) {
  Request& request = settings.request;
  const Outputs& outputs = settings.outputs;
  const std::vector<const Case*> cases = select(language_of(request.device), settings.selectors);
  if (request.run.shards > 1)
    throw UsageError("bench is not sharded: divide its work by selectors");
  if (settings.untimed && language_of(request.device) == Language::opencl) {
    throw UsageError("--untimed counts PTX instructions and registers, which OpenCL has none of");
  }
  if (settings.untimed && (outputs.stdout_taken || !outputs.own_file.empty())) {
    throw UsageError("with --untimed, Google Benchmark has nothing to report");
  }
  std::vector<std::string> inputs = files_read(request);
  inputs.push_back(settings.baseline);
  outputs.check(inputs);
  const auto baseline = read_baseline(settings.baseline, settings.policy, request);
  prepare(request, cases);
  const std::unique_ptr<Device> device = open_device(request.device);
  const Environment environment = environment_of(*device, request);
  if (baseline) {
    check_comparable(*device, request, *baseline, settings.baseline);
    check_has_speeds(*baseline, environment, settings.baseline, settings.untimed);
  }

  settings.bench.timed = !settings.untimed;
  if (!settings.bench.flags.empty()) {
    settings.bench.display =
        outputs.stdout_taken || outputs.console() == stdout ? &std::cout : &std::cerr;
  }
  Bench bench(*device, cases, request.run, settings.bench);
  if (settings.list) {
    for (const std::string& name : bench.names()) fmt::print("{}\n", name);
    return Status::conforms;
  }
  std::signal(SIGPIPE, SIG_IGN);
  outputs.print(fmt::format("{} on {}\n{}\n\n", count_text(bench.cases().size(), "case"),
                            describe_device(environment), describe_settings(environment)));
  const RunRecord record = run_and_time(*device, bench, settings);
  outputs.print(speed_table(record));
  if (!baseline) return conclude(outputs, {record});

  Diff diff = compare(*baseline, record, settings.policy);
  replay_witnesses(*device, cases, request, diff);
  const Report report{record, &diff};
  const std::vector<NamedReport> columns{{settings.baseline, {*baseline}}, {"this run", report}};
  return conclude(outputs, report, columns);
}

}  // namespace

Command bench_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"bench", "Measure throughput, latency, instructions and registers"};
  command.add(selector_operand(settings->selectors));
  command.add({"--untimed", "", "Only count instructions and registers", into(settings->untimed)});
  add_input_options(command, settings->request);
  add_kernel_options(command, settings->request);
  command.add({"--baseline", "FILE", "Compare with an earlier JSON record of bench",
               into(settings->baseline)});
  add_policy_options(command, settings->policy);
  command.add(tolerance_option(settings->policy));
  add_output_options(command, settings->outputs);
  add_benchmark_flags(command, *settings);
  command.run = [settings] { return bench(*settings); };
  return command;
}

}  // namespace ulpgate
