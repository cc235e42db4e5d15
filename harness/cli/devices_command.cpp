// `ulpgate devices`: what --device can choose here, and why the rest cannot be used.
#include <fmt/core.h>

#include "harness/cli/commands.h"
#include "harness/cli/outputs.h"
#include "harness/cli/request.h"
#include "reports/files.h"
#include "reports/json.h"

namespace ulpgate {
namespace {

struct Settings {
  DeviceOptions device;
  Outputs outputs;
};

std::string architecture_of(const DeviceStatus& device) {
  return device.info.architecture != 0 ? fmt::format("sm_{}", device.info.architecture) : "";
}

std::string driver_of(const DeviceStatus& device) {
  return device.info.driver ? to_string(*device.info.driver) : "";
}

JsonRow as_row(const DeviceStatus& device) {
  return {{"device", device.selector},
          {"name", device.name},
          {"usable", device.problem.empty()},
          {"default", device.is_default},
          {"problem", device.problem},
          {"architecture", architecture_of(device)},
          {"toolchain", device.info.toolchain},
          {"driver", driver_of(device)},
          {"sfu_profile", device.info.sfu_profile}};
}

std::string as_line(const DeviceStatus& device) {
  const std::string text = describe_device({.device = device.selector,
                                            .device_name = device.name,
                                            .architecture = architecture_of(device),
                                            .toolchain = device.info.toolchain,
                                            .driver = driver_of(device),
                                            .sfu_profile = device.info.sfu_profile});
  return fmt::format("{}{}{}{}\n", text, device.is_default ? " [default]" : "",
                     device.problem.empty() ? "" : ": not usable: ", device.problem);
}

Status devices(const Settings& settings) {
  const Outputs& outputs = settings.outputs;
  outputs.check();
  std::vector<JsonRow> rows;
  for (const DeviceStatus& device : list_devices(settings.device)) {
    rows.push_back(as_row(device));
    if (outputs.json != kStandardOutput) outputs.print(as_line(device));
  }
  if (!outputs.json.empty()) write_text(outputs.json, to_json("devices", rows));
  // With one named, the command asks whether that one works.
  if (settings.device.device != "auto") open_device(settings.device);
  return Status::conforms;
}

}  // namespace

Command devices_command() {
  const auto settings = std::make_shared<Settings>();
  Command command{"devices", "List the devices and the toolchain that are found here"};
  add_device_options(command, settings->device);
  command.add(json_option(settings->outputs));
  command.run = [settings] { return devices(*settings); };
  return command;
}

}  // namespace ulpgate
