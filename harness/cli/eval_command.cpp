// `ulpgate eval`: runs and judges one input.
#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/commands.h"
#include "harness/cli/input_file.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

struct Settings {
  std::string id;
  std::vector<std::string> arguments;
  Request request;
  Outputs outputs;
};

const Case& only_case(const std::string& id, Language language) {
  const std::vector<const Case*> cases = select(language, std::span(&id, 1));
  if (cases.size() > 1) {
    throw UsageError(fmt::format("'{}' selects {} cases, and eval takes one, such as {} or {}", id,
                                 cases.size(), cases[0]->id, cases[1]->id));
  }
  return *cases.front();
}

Values input_for(const Case& chosen, std::span<const std::string> arguments) {
  try {
    return parse_input(arguments, chosen.signature.argument_formats());
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{} {}: {}", chosen.id, to_string(chosen.signature), error.what()));
  }
}

Status eval(Settings& settings) {
  Request& request = settings.request;
  const Outputs& outputs = settings.outputs;
  const std::vector cases{&only_case(settings.id, language_of(request.device))};
  const Values input = input_for(*cases.front(), settings.arguments);
  outputs.check(files_read(request));
  prepare(request, cases);
  request.run.listed_inputs = [input](const Case& chosen) {
    return std::vector(chosen.opencl ? chosen.opencl->width : 1, input);  // Once in each lane.
  };
  request.inputs_digest = digest_of(std::span(&input, 1));

  const RunRecord run = execute(*open_device(request.device), cases, request);
  for (const CaseRecord& record : run.cases) {
    outputs.print(fmt::format("{} {}{}{}\n{}", name_of(record.verdict), label(record),
                              record.reason.empty() ? "" : ": ", record.reason,
                              describe_worst(run.environment, record)));
  }
  const Report report{run};
  outputs.print(last_line(outputs.style(), report.status(), report.counts(), run.environment));
  outputs.write(report);
  return report.status();
}

}  // namespace

Command eval_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"eval", "Run one input: got, want, error and verdict"};
  command.add(
      {"ID", "", "A case's id or its function's name", into(settings->id), Option::Count::one});
  command.add({"ARG", "", "A decimal (-1.5), a hex float (0x1.8p0) or bits (0x3fc00000)",
               into(settings->arguments), Option::Count::any});
  add_kernel_options(command, settings->request);
  command.add(json_option(settings->outputs));
  command.run = [settings] { return eval(*settings); };
  return command;
}

}  // namespace ulpgate
