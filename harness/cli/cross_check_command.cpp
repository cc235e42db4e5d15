// `ulpgate cross-check`: runs cases on two devices and lists the inputs whose bits differ.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "harness/run/cross_check.h"
#include "reference/number_text.h"
#include "reports/files.h"
#include "reports/json.h"
#include "suites/catalog.h"
#include "suites/probes.h"

namespace ulpgate {
namespace {

constexpr std::size_t kDifferencesShown = 4;

struct CrossCheckSettings {
  std::vector<std::string> selectors;
  Request request;
  std::string against = "cpu";
  bool against_jit = false;
  Outputs outputs;
};

std::string outcome_of(const CrossChecked& found) {
  if (!found.error.empty()) return "error";
  if (!found.skipped.empty()) return "skip";
  if (found.values.count == 0) return "same";
  return found.nominal_sfu ? "inconclusive" : "differs";
}

// "0x1p+0 0x1p+1: 0x3f800000 against 0x3f800001". The inputs are as `eval` takes them.
std::vector<std::string> difference_lines(const Signature& signature, const BitDifferences& kind) {
  const auto joined = [](const std::vector<const Format*>& formats, const Values& values,
                         auto text) {
    std::vector<std::string> words;
    words.reserve(formats.size());
    for (const Format* format : formats) words.push_back(text(*format, values[words.size()]));
    return fmt::format("{}", fmt::join(words, " "));
  };
  std::vector<std::string> lines;
  lines.reserve(kind.first.size());
  for (const BitDifference& each : kind.first) {
    lines.push_back(fmt::format("{}: {} against {}",
                                joined(signature.argument_formats(), each.inputs, exact_text),
                                joined(signature.result_formats(), each.got[0], bits_text),
                                joined(signature.result_formats(), each.got[1], bits_text)));
  }
  return lines;
}

std::string cross_check_text(const CrossChecked& found) {
  const std::string name = label(found.subject->id, name_of(found.mode));
  if (!found.error.empty()) return fmt::format("{}: error: {}\n", name, found.error);
  if (found.values.count == 0) return "";
  std::string text = fmt::format("{}: {} of {} differ{}\n", name, found.values.count,
                                 count_text(found.compared, "result"),
                                 found.nominal_sfu ? ", but its SFU profile is not a card's" : "");
  const std::vector<std::string> lines = difference_lines(found.subject->signature, found.values);
  for (std::size_t i = 0; i < std::min(lines.size(), kDifferencesShown); ++i) {
    text += "  " + lines[i] + "\n";
  }
  return text;
}

JsonRow cross_check_row(const CrossChecked& found, const std::vector<std::string>& devices) {
  const Signature& signature = found.subject->signature;
  return {{"id", found.subject->id},
          {"mode", std::string(name_of(found.mode))},
          {"outcome", outcome_of(found)},
          {"reason", found.error.empty() ? found.skipped : found.error},
          {"devices", devices},
          {"compared", found.compared},
          {"different", found.values.count},
          {"differences", difference_lines(signature, found.values)},
          {"different_nans", found.nan_payloads.count},
          {"nan_differences", difference_lines(signature, found.nan_payloads)}};
}

Status report_cross_check(const std::vector<CrossChecked>& all,
                          const std::vector<std::string>& devices, const Outputs& outputs) {
  std::map<std::string, std::size_t> counts;
  std::vector<JsonRow> rows;
  std::size_t with_other_nans = 0;
  for (const CrossChecked& found : all) {
    ++counts[outcome_of(found)];
    with_other_nans += found.nan_payloads.count > 0 ? 1 : 0;
    outputs.print(cross_check_text(found));
    rows.push_back(cross_check_row(found, devices));
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [outcome, count] : counts) parts.push_back(fmt::format("{} {}", count, outcome));
  Status status = counts.contains("differs") ? Status::fails : Status::conforms;
  if (counts.contains("error") || counts["skip"] == all.size()) status = Status::could_not_run;
  outputs.print(fmt::format("{}: {}; NaN payloads differ in {}; on {}\n", headline(status),
                            fmt::join(parts, ", "), with_other_nans,
                            fmt::join(devices, " against ")));
  if (!outputs.json.empty()) write_text(outputs.json, to_json("cases", rows));
  return status;
}

Status run_cross_check(CrossCheckSettings& settings) {
  Request& request = settings.request;
  if (request.run.shards > 1 || !request.expectation_files.empty()) {
    throw UsageError("cross-check takes neither --shard nor --expect");
  }
  if (language_of(request.device) != Language::cuda ||
      language_of({settings.against}) != Language::cuda) {
    throw UsageError("cross-check compares the devices that run PTX, cpu and cuda");
  }
  std::vector<Case> known = catalog();
  known.insert(known.end(), probes().begin(), probes().end());
  const std::vector<const Case*> cases = select(known, settings.selectors);
  settings.outputs.check(files_read(request));
  prepare(request, cases);

  // --sfu belongs to whichever side is the cpu.
  DeviceOptions first = request.device;
  if (first.device == "auto") first.device = "cuda";
  DeviceOptions second = first;
  second.device = settings.against;
  second.jit = settings.against_jit;
  if (first.device == second.device && first.jit == second.jit) {
    throw UsageError("both sides are the same; change --device, --against or --jit");
  }
  (first.device == "cpu" ? second : first).sfu.clear();
  const std::unique_ptr<Device> device = open_device(first);
  if (second.architecture.empty() && second.device == "cpu") {
    second.architecture = fmt::format("sm_{}", device->info().architecture);
  }
  const std::unique_ptr<Device> against = open_device(second);
  return report_cross_check(cross_check({device.get(), against.get()}, cases, request.run),
                            {describe_device(environment_of(*device, request)),
                             describe_device(environment_of(*against, request))},
                            settings.outputs);
}

}  // namespace

Command cross_check_command() {
  const auto settings = std::make_shared<CrossCheckSettings>();
  Command command{"cross-check", "List the inputs whose results differ between two devices"};
  command.add(selector_operand(settings->selectors));
  command.add({"--against", "DEVICE", "The second device; cpu by default, and the first is cuda",
               into(settings->against)});
  command.add(
      {"--against-jit", "", "As --jit, for the second device", into(settings->against_jit)});
  add_input_options(command, settings->request);
  add_kernel_options(command, settings->request);
  command.add(json_option(settings->outputs));
  command.run = [settings] { return run_cross_check(*settings); };
  return command;
}

}  // namespace ulpgate
