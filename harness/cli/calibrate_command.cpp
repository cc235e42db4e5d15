// `ulpgate calibrate`: measures a card's special function unit, for the cpu device to copy.
#include <fmt/core.h>

#include <array>
#include <iostream>

#include "harness/calibrate/steps.h"
#include "harness/cli/commands.h"
#include "harness/cli/request.h"
#include "reference/names.h"

namespace ulpgate {
namespace {

using calibrate::Step;

constexpr std::array<std::string_view, 5> kSteps{"all", "record", "fit", "verify", "replay"};

struct Settings {
  DeviceOptions device;
  calibrate::Options steps;
};

int parse_input_bits(const std::string& text) {
  const auto bits = static_cast<int>(parse_count(text, calibrate::kAllInputBits));
  if (bits < calibrate::kLeastInputBits) {
    throw UsageError(fmt::format("{} is less than {}", bits, calibrate::kLeastInputBits));
  }
  return bits;
}

Status run(const Settings& settings) {
  if (language_of(settings.device) != Language::cuda) {
    throw UsageError("calibrate measures NVIDIA's special function unit, on cuda");
  }
  std::unique_ptr<Device> device;
  std::unique_ptr<calibrate::Card> card;
  const auto open_card = [&]() -> calibrate::Card& {
    device = open_device(settings.device);
    card = calibrate::make_card(*device);
    return *card;
  };
  return calibrate::run_steps(settings.steps, open_card, std::cout);
}

}  // namespace

Command calibrate_command() {
  const auto settings = std::make_shared<Settings>();
  calibrate::Options& steps = settings->steps;
  Command command{"calibrate", "Measure a card's special function unit, and write its profile"};
  command.add(
      {"STEP", "", "all (the default), record, fit, verify or replay",
       [&steps](const std::string& text) { steps.step = parse_name<Step>(kSteps, "step", text); }});
  command.add({"--dir", "FOLDER", "Holds every file; calibration by default", into(steps.folder)});
  command.add({"--profile", "FILE", "Verify or replay this profile instead of the folder's",
               into(steps.profile)});
  command.add({"--input-bits", "N", "Verify on 2^N inputs; under 32 is only a rehearsal",
               [&steps](const std::string& text) { steps.input_bits = parse_input_bits(text); }});
  command.add(
      {"--overwrite", "", "Replace the folder's recording or verification", into(steps.overwrite)});
  add_device_options(command, settings->device);
  command.run = [settings] { return run(*settings); };
  return command;
}

}  // namespace ulpgate
