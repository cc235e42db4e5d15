// `ulpgate diff`: says what changed between two records.
#include <fmt/core.h>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "reports/files.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

struct Settings {
  std::string before;
  std::string after;
  DiffPolicy policy;
  Outputs outputs;
};

std::string introduction(std::string_view side, const Environment& environment) {
  return fmt::format("{}: {}; {}\n", side, describe_device(environment),
                     describe_settings(environment));
}

Status diff(const Settings& settings) {
  const Outputs& outputs = settings.outputs;
  outputs.check(std::vector{settings.before, settings.after});
  const RunRecord before = read_record(settings.before);
  const RunRecord after = read_record(settings.after);
  const Diff diff = compare(before, after, settings.policy);

  const TerminalStyle style = outputs.style();
  outputs.print(introduction("old", before.environment) + introduction("new", after.environment) +
                change_list(style, diff) + "\n" +
                last_line(style, status_of(diff), count_changes(diff), after.environment));
  if (!outputs.json.empty()) write_text(outputs.json, to_json(diff));
  return status_of(diff);
}

}  // namespace

Command diff_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"diff", "Compare two JSON records"};
  command.add({"OLD", "", "The earlier record", into(settings->before), Option::Count::one});
  command.add({"NEW", "", "The later record", into(settings->after), Option::Count::one});
  add_policy_options(command, settings->policy);
  command.add(tolerance_option(settings->policy));
  command.add(json_option(settings->outputs));
  command.run = [settings] { return diff(*settings); };
  return command;
}

}  // namespace ulpgate
