// `ulpgate list`: the catalog's ids, signatures, bounds and sources.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "reports/files.h"
#include "reports/json.h"
#include "suites/catalog.h"

namespace ulpgate {
namespace {

struct Settings {
  std::vector<std::string> selectors;
  DeviceOptions device;
  std::vector<Mode> modes;
  Outputs outputs;
};

struct Entry {
  std::string id, mode, callable, signature, bound, source, guards_against;
};

// Without a device or toolchain named, nothing is opened and the bounds are the newest toolkit's.
DeviceInfo target_of(const DeviceOptions& options) {
  if (language_of(options) == Language::opencl) return {.language = Language::opencl};
  if (options.device != "auto" || !options.nvrtc.empty()) return open_device(options)->info();
  return {.toolkit = {std::numeric_limits<int>::max()}};
}

std::vector<Entry> entries(const Settings& settings) {
  const std::vector<const Case*> cases = select(language_of(settings.device), settings.selectors);
  const DeviceInfo target = target_of(settings.device);
  std::vector<Entry> found;
  for (const Case* chosen : cases) {
    const bool as_opencl = chosen->opencl && (target.language == Language::opencl || !chosen->cuda);
    const Binding& binding = as_opencl ? *chosen->opencl : chosen->cuda.value();
    for (const Mode mode : settings.modes.empty() ? RunOptions{}.modes : settings.modes) {
      const Bound bound = resolve(binding.bound, target.toolkit, mode);
      found.push_back({chosen->id, std::string(name_of(mode)), binding.callable,
                       to_string(callable_signature(*chosen)), describe(bound),
                       describe_sources(bound), chosen->guards_against});
    }
  }
  return found;
}

std::string as_json(const std::vector<Entry>& entries) {
  std::vector<JsonRow> rows;
  rows.reserve(entries.size());
  for (const Entry& entry : entries) {
    rows.push_back({{"id", entry.id},
                    {"mode", entry.mode},
                    {"callable", entry.callable},
                    {"signature", entry.signature},
                    {"bound", entry.bound},
                    {"source", entry.source},
                    {"guards_against", entry.guards_against}});
  }
  return to_json("cases", rows);
}

// One line for each, so that grep finds a case whole.
std::string as_text(const std::vector<Entry>& entries) {
  std::size_t name_width = 0;
  std::size_t call_width = 0;
  for (const Entry& entry : entries) {
    name_width = std::max(name_width, label(entry.id, entry.mode).size());
    call_width = std::max(call_width, entry.callable.size() + entry.signature.size());
  }
  std::string text;
  for (const Entry& entry : entries) {
    text += fmt::format("{:<{}}  {:<{}}  {}  [{}]\n", label(entry.id, entry.mode), name_width,
                        entry.callable + entry.signature, call_width, entry.bound, entry.source);
  }
  return text;
}

Status list(const Settings& settings) {
  const Outputs& outputs = settings.outputs;
  outputs.check();
  const std::vector<Entry> found = entries(settings);
  if (outputs.json != kStandardOutput) write_text(std::string(kStandardOutput), as_text(found));
  if (!outputs.json.empty()) write_text(outputs.json, as_json(found));
  return Status::conforms;
}

}  // namespace

Command list_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"list", "List cases with their signatures, bounds and sources"};
  command.add(selector_operand(settings->selectors));
  add_device_options(command, settings->device);
  command.add(mode_option(settings->modes));
  command.add(json_option(settings->outputs));
  command.run = [settings] { return list(*settings); };
  return command;
}

}  // namespace ulpgate
