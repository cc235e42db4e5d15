#include "harness/device/opencl/opencl_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "harness/device/opencl/messages.h"
#include "harness/device/remote/client.h"

namespace ulpgate::opencl {
namespace {

// Large enough to hide the cost of a launch. In shared memory, small enough to stay in the cache.
constexpr std::size_t kCopiedLaunchInputs = std::size_t{1} << 20;
constexpr std::size_t kSharedLaunchInputs = std::size_t{1} << 19;

// Vendors write "3.1+debian", "580.65.06" or "3649.0 (HSA1.1,LC)".
Version leading_version(const std::string& text) {
  Version version;
  std::istringstream digits(text.substr(std::min(text.find_first_of("0123456789"), text.size())));
  for (int* part : {&version.major, &version.minor, &version.patch}) {
    if (!(digits >> *part) || digits.get() != '.') break;
  }
  return version;
}

DeviceInfo info_of(const DeviceDescription& device) {
  DeviceInfo info{.kind = "opencl",
                  .name = device.name,
                  .language = Language::opencl,
                  .toolchain = device.platform + " " + device.driver,
                  .toolkit = leading_version(device.standard),
                  .driver = leading_version(device.driver)};
  std::istringstream words(device.features);
  info.features.assign(std::istream_iterator<std::string>(words), {});
  for (const Format* format : {&kF32, &kF16}) {
    if (info.has(fmt::format("{}{}", kFlushesPrefix, format->name))) info.flushes.push_back(format);
  }
  const bool shares = info.has(kSharesHostMemory);
  info.code_path = shares ? "shared memory" : "copied buffers";
  info.launch_inputs = shares ? kSharedLaunchInputs : kCopiedLaunchInputs;
  return info;
}

std::vector<DeviceInfo> devices_of(const remote::Process& process) {
  std::vector<DeviceInfo> devices;
  std::istringstream text(process.description());
  for (DeviceDescription device; device.decode(text);) devices.push_back(info_of(device));
  return devices;
}

std::string_view option_for(Mode mode) {
  if (mode == Mode::ftz) return " -cl-denorms-are-zero";
  if (mode == Mode::fast_math) return " -cl-fast-relaxed-math";
  return mode == Mode::unoptimized ? " -cl-opt-disable" : "";
}

class OpenclDevice : public Device {
 public:
  OpenclDevice(std::unique_ptr<remote::Process> process, int ordinal, DeviceInfo info)
      : info_(std::move(info)),
        supervisor_(std::make_shared<remote::Supervisor>(std::move(process), ordinal, "")) {}

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Module> build(const Source& source) override {
    const ProgramText program{source.width, options_for(source), source.main.text};
    return remote::load_module(supervisor_, program.encode());
  }

  std::unique_ptr<Queue> make_queue() override {
    return remote::make_queue(supervisor_, {.spare_elements = kWidestVector - 1});
  }

 private:
  std::string options_for(const Source& source) const {
    std::string options = fmt::format("-w -cl-std=CL{}.{}{}", info_.toolkit.major,
                                      info_.toolkit.minor, option_for(source.mode));
    for (const std::string& option : source.options) options += " " + option;
    // Drivers differ in how they read quotes, so only a path that needs them gets them.
    for (const std::string& folder : source.include_directories) {
      options += folder.find(' ') == folder.npos ? " -I " + folder : " -I \"" + folder + '"';
    }
    return options;
  }

  DeviceInfo info_;
  std::shared_ptr<remote::Supervisor> supervisor_;
};

}  // namespace

std::vector<DeviceInfo> describe_devices() { return devices_of(remote::Process(kDriver)); }

std::unique_ptr<Device> make_device(int ordinal) {
  auto process = std::make_unique<remote::Process>(kDriver);
  std::vector<DeviceInfo> devices = devices_of(*process);
  if (static_cast<std::size_t>(ordinal) >= devices.size()) {
    throw RunError(fmt::format("there is no opencl:{}: the last device is opencl:{}", ordinal,
                               devices.size() - 1));
  }
  return std::make_unique<OpenclDevice>(std::move(process), ordinal, std::move(devices[ordinal]));
}

}  // namespace ulpgate::opencl
