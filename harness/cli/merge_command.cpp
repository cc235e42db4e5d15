// `ulpgate merge`: joins the records of a run's shards.
#include <memory>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "reports/json.h"
#include "reports/merge.h"

namespace ulpgate {
namespace {

struct Settings {
  std::vector<std::string> files;
  Outputs outputs;
};

Status merge(const Settings& settings) {
  settings.outputs.check(settings.files);
  std::vector<NamedRecord> shards;
  shards.reserve(settings.files.size());
  for (const std::string& file : settings.files) shards.push_back({file, read_record(file)});
  const RunRecord whole = merge_shards(shards);
  settings.outputs.print(family_rows(whole));
  return conclude(settings.outputs, {whole});
}

}  // namespace

Command merge_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"merge", "Join the JSON records of a run's shards"};
  command.add({"FILE", "", "Every shard's record, in any order", into(settings->files),
               Option::Count::at_least_one});
  add_output_options(command, settings->outputs);
  command.run = [settings] { return merge(*settings); };
  return command;
}

}  // namespace ulpgate
