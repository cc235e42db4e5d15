// `ulpgate search`: hunts for each case's largest error.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <utility>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/progress.h"
#include "harness/cli/request.h"
#include "harness/search/search.h"
#include "reference/number_text.h"
#include "reports/files.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

constexpr double kDefaultSeconds = 10;

struct Settings {
  std::vector<std::string> selectors;
  Request request;
  Outputs outputs;
  std::optional<double> seconds;
  std::optional<std::uint64_t> evaluations;
};

SearchBudget budget_of(const Settings& settings) {
  if (!settings.evaluations) return {.seconds = settings.seconds.value_or(kDefaultSeconds)};
  if (settings.seconds) throw UsageError("give --seconds or --evaluations, not both");
  if (*settings.evaluations == 0) throw UsageError("--evaluations: it must be at least 1");
  return {.evaluations = *settings.evaluations};
}

// `--inputs` reads every line of a file as the arguments of each case.
void check_one_signature(std::span<const Case* const> cases) {
  for (const Case* other : cases) {
    if (other->signature.argument_formats() == cases[0]->signature.argument_formats()) continue;
    throw UsageError(
        fmt::format("--save: {} and {} take other arguments, so they cannot share a file",
                    cases[0]->id, other->id));
  }
}

std::string input_lines(const Case& subject, const CaseRecord& record,
                        std::span<const Find> finds) {
  std::string text = fmt::format("# {}\n", label(record));
  for (const Find& find : finds) {
    std::vector<std::string> values;
    for (const Format* format : subject.signature.argument_formats()) {
      values.push_back(exact_text(*format, find.input[values.size()]));
    }
    const bool special = find.failed && find.ulp == 0;
    text += fmt::format("{}  # {}{}\n", fmt::join(values, ", "),
                        special ? "a wrong special value" : ulp_text(find.ulp) + " ulp",
                        find.failed ? ", beyond the bound" : "");
  }
  return text;
}

std::string describe_search(const Environment& environment, const CaseRecord& record) {
  const std::string name = label(record);
  if (record.checked == 0) return fmt::format("\n{} {}\n", name_of(record.verdict), name);
  return fmt::format(
      "\n{} {}: {} ulp{}, in {:.1f} s; --seed {} --evaluations {} repeats it\n{}",
      name_of(record.verdict), name, ulp_text(record.max_normwise.value_or(record.max_ulp)),
      record.max_normwise ? " normwise" : "", record.seconds, environment.seed, record.checked,
      record.worst && record.worst->failed && !record.worst->expected
          ? ""
          : describe_worst(environment, record));
}

Status search(Settings& settings) {
  Request& request = settings.request;
  const Outputs& outputs = settings.outputs;
  const std::vector<const Case*> cases = select(language_of(request.device), settings.selectors);
  const SearchBudget budget = budget_of(settings);
  outputs.check(files_read(request));
  if (!outputs.own_file.empty()) check_one_signature(cases);
  prepare(request, cases);
  const std::unique_ptr<Device> device = open_device(request.device);
  Environment environment = environment_of(*device, request);
  environment.depth = kSearch;
  std::signal(SIGPIPE, SIG_IGN);
  outputs.print(fmt::format("{} on {}\n{}\n", count_text(cases.size(), "case"),
                            describe_device(environment), describe_settings(environment)));

  Progress progress(stderr, is_interactive(stderr));
  const auto start = std::chrono::steady_clock::now();
  const auto advanced = [&](double share, const std::string& name, double ulp) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    progress.update(elapsed.count(), share, fmt::format("{}, {} ulp so far", name, ulp_text(ulp)));
  };
  std::string saved =
      fmt::format("# Found by ulpgate search on {}\n", describe_device(environment));
  const auto finished = [&](const Case& subject, const CaseRecord& record,
                            std::span<const Find> finds) {
    progress.clear();
    outputs.print(describe_search(environment, record));
    saved += input_lines(subject, record, finds);
  };
  RunRecord record = search_cases(*device, cases, request.run, budget, {advanced, finished});
  record.environment = environment;
  const Status status = conclude(outputs, {record});
  if (!outputs.own_file.empty()) write_text(outputs.own_file, saved);
  return status;
}

}  // namespace

Command search_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"search", "Hunt for the largest error, where no sweep can reach"};
  command.add({"SELECTOR", "", "An id, its leading components, a glob or a function's name",
               into(settings->selectors), Option::Count::at_least_one});
  command.add({"--seconds", "N", "The time for each case; 10 by default",
               [settings](const std::string& text) { settings->seconds = parse_positive(text); }});
  command.add({"--evaluations", "N", "The inputs for each case, in place of a time",
               [settings](const std::string& text) {
                 settings->evaluations =
                     parse_count(text, std::numeric_limits<std::int64_t>::max());
               }});
  command.add({"--save", "FILE", "Write the finds as inputs that --inputs reads",
               into(settings->outputs.own_file)});
  add_sampling_options(command, settings->request);
  add_kernel_options(command, settings->request);
  add_output_options(command, settings->outputs);
  command.run = [settings] { return search(*settings); };
  return command;
}

}  // namespace ulpgate
