// `ulpgate report`: writes stored records in other forms.
#include <memory>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

struct Settings {
  std::vector<std::string> files;
  std::string baseline;
  DiffPolicy policy;
  Outputs outputs;
};

Status report(const Settings& settings) {
  const Outputs& outputs = settings.outputs;
  if (settings.files.size() > 1 &&
      !(outputs.json + outputs.junit + outputs.markdown + outputs.csv).empty()) {
    throw UsageError("only --html shows several records; for shards, use merge");
  }
  const bool compared = !settings.baseline.empty();
  std::vector<std::string> files = settings.files;
  if (compared) files.insert(files.begin(), settings.baseline);
  outputs.check(files);

  std::vector<RunRecord> records;
  records.reserve(files.size());
  for (const std::string& file : files) records.push_back(read_record(file));
  std::vector<Diff> diffs(files.size());
  std::vector<NamedReport> columns;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const bool has_diff = compared && i > 0;
    if (has_diff) diffs[i] = compare(records.front(), records[i], settings.policy);
    columns.push_back({files[i], {records[i], has_diff ? &diffs[i] : nullptr}});
  }
  for (const auto& [name, shown] : std::span(columns).first(columns.size() - 1)) {
    outputs.print(
        last_line(outputs.style(), shown.status(), shown.counts(), shown.run.environment));
  }
  conclude(outputs, columns.back().report, columns);
  return Status::conforms;  // The reports were written, whatever they say.
}

}  // namespace

Command report_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"report", "Write JSON records as HTML, JUnit, Markdown or CSV"};
  command.add({"FILE", "", "A record; the HTML page shows several side by side",
               into(settings->files), Option::Count::at_least_one});
  command.add({"--baseline", "FILE", "Compare each with this record", into(settings->baseline)});
  add_policy_options(command, settings->policy);
  command.add(tolerance_option(settings->policy));
  add_output_options(command, settings->outputs);
  command.run = [settings] { return report(*settings); };
  return command;
}

}  // namespace ulpgate
