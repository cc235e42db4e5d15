// `ulpgate run`: runs and judges the selected cases.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <utility>

#include "harness/cli/baseline.h"
#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/progress.h"
#include "harness/run/checkpoint.h"
#include "harness/run/variants.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

constexpr std::size_t kMostRows = 200;  // Beyond this, a line for each family replaces the table.

struct Settings {
  std::vector<std::string> selectors;
  Request request;
  Outputs outputs;
  std::string baseline;
  DiffPolicy policy;
  bool verbose = false;
  bool resume = false;
};

std::size_t widest_label(std::span<const Case* const> cases, std::span<const Mode> modes,
                         unsigned vector_width) {
  std::size_t width = 0;
  for (const Case* chosen : cases) {
    for (const Mode mode : modes) {
      width = std::max(width, label(chosen->id, name_of(mode), vector_width).size());
    }
  }
  return width;
}

RunRecord run_and_show(Device& device, std::span<const Case* const> cases, const Settings& settings,
                       Checkpoint& checkpoint) {
  const Outputs& outputs = settings.outputs;
  const std::vector<Mode>& modes = settings.request.run.modes;
  const Environment environment = environment_of(device, settings.request);
  outputs.print(fmt::format("{} on {}\n{}\n\n", count_text(cases.size(), "case"),
                            describe_device(environment), describe_settings(environment)));

  TerminalStyle style = outputs.style();
  const std::vector<unsigned> widths = widths_of(device.info(), settings.request.run);
  style.name_width = widest_label(cases, modes, std::ranges::max(widths));
  const bool table = settings.verbose || cases.size() * modes.size() * widths.size() <= kMostRows;
  std::string heading = table_heading(style);
  Progress progress(stderr, is_interactive(stderr));
  // From the first result, since compiling says nothing of the time that is left.
  std::optional<std::chrono::steady_clock::time_point> start;
  const auto advanced = [&](double share, const std::string& id) {
    const auto now = std::chrono::steady_clock::now();
    if (!start) start = now;
    const std::chrono::duration<double> elapsed = now - *start;
    progress.update(elapsed.count(), share, id);
  };
  const auto finished = [&](const CaseRecord& record) {
    if (!table) return;
    progress.clear();
    outputs.print(std::exchange(heading, "") + table_row(style, record));
  };
  RunRecord run = execute(device, cases, settings.request, {advanced, finished, &checkpoint});
  progress.clear();
  if (!table) outputs.print(family_rows(run));
  return run;
}

void say_resumed(std::size_t done, std::size_t all) {
  fmt::print(stderr, "ulpgate: {}\n",
             done == 0 ? "this run has no saved progress, so it starts from the beginning"
                       : fmt::format("resuming with {} of {} parts done", done, all));
}

Status run(Settings& settings) {
  Request& request = settings.request;
  const std::vector<const Case*> cases = select(language_of(request.device), settings.selectors);
  std::vector<std::string> inputs = files_read(request);
  inputs.push_back(settings.baseline);
  settings.outputs.check(inputs);
  const auto baseline = read_baseline(settings.baseline, settings.policy, request);
  prepare(request, cases);
  const std::unique_ptr<Device> device = open_device(request.device);
  if (baseline) check_comparable(*device, request, *baseline, settings.baseline);

  std::signal(SIGPIPE, SIG_IGN);  // `| head` must not cost the report files.
  Checkpoint checkpoint(
      {settings.resume, request.inputs_digest + request.expectations_key.name(), say_resumed});
  const RunRecord record = run_and_show(*device, cases, settings, checkpoint);
  Report report{record};
  Diff diff;
  std::vector<NamedReport> columns;
  if (baseline) {
    diff = compare(*baseline, record, settings.policy);
    replay_witnesses(*device, cases, request, diff);
    report.diff = &diff;
    columns.push_back({settings.baseline, {*baseline}});
    columns.push_back({"this run", report});
  }
  const Status status = conclude(settings.outputs, report, columns);
  checkpoint.discard();
  return status;
}

}  // namespace

Command run_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"run", "Run cases and judge their results"};
  command.add(selector_operand(settings->selectors));
  add_input_options(command, settings->request);
  add_kernel_options(command, settings->request);
  command.add({"--baseline", "FILE", "Compare with an earlier run's JSON record",
               into(settings->baseline)});
  add_policy_options(command, settings->policy);
  add_output_options(command, settings->outputs);
  command.add({"--verbose", "", "Print a row for every case, however many there are",
               into(settings->verbose)});
  command.add({"--resume", "", "Go on from where this same run was stopped, if it was",
               into(settings->resume)});
  command.run = [settings] { return run(*settings); };
  return command;
}

}  // namespace ulpgate
