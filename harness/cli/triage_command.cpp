// `ulpgate triage`: drafts the expectations for a record's failures.
#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "harness/cli/commands.h"
#include "harness/cli/request.h"
#include "reports/files.h"
#include "reports/json.h"
#include "reports/triage.h"

namespace ulpgate {
namespace {

struct Settings {
  std::string record;
  std::vector<std::string> expectation_files;
  std::string output{kStandardOutput};
};

Status triage(const Settings& settings) {
  const RunRecord run = read_record(settings.record);
  read_expectations(settings.expectation_files);  // For its warnings.
  if (settings.output != kStandardOutput && access(settings.output.c_str(), F_OK) == 0) {
    throw UsageError(
        fmt::format("'{}' exists, and a draft replaces nothing: name a new file", settings.output));
  }
  write_text(settings.output, draft_expectations(run));
  return Status::conforms;
}

}  // namespace

Command triage_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"triage", "Draft the expectations for a record's failures"};
  command.add({"FILE", "", "A run's JSON record", into(settings->record), Option::Count::one});
  command.add({"--expect", "FILE", "Report this file's entries that match no case",
               into(settings->expectation_files), Option::Count::any});
  command.add({"--output", "FILE", "A new file for the draft; by default standard output",
               into(settings->output)});
  command.run = [settings] { return triage(*settings); };
  return command;
}

}  // namespace ulpgate
