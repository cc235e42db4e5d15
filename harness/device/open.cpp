#include "harness/device/open.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

#include "harness/device/cpu_device.h"
#include "harness/device/cuda/cuda_device.h"
#include "harness/device/cuda/hardware.h"
#include "harness/device/opencl/opencl_device.h"
#include "harness/device/remote/protocol.h"
#include "harness/device/team.h"

namespace ulpgate {
namespace {

// From "KIND" or "KIND:N".
int ordinal_in(std::string_view selector, const std::string& kind) {
  if (selector == kind) return 0;
  if (selector.starts_with(kind + ':')) {
    int ordinal = -1;
    const char* const end = selector.data() + selector.size();
    const char* const rest = std::from_chars(&selector[kind.size()] + 1, end, ordinal).ptr;
    if (rest == end && ordinal >= 0) return ordinal;
  }
  throw UsageError(fmt::format(
      "unknown device '{}': choose from auto, cpu, cuda, cuda:N, cuda:all, opencl, opencl:N",
      selector));
}

std::vector<int> cuda_ordinals(std::string_view selector) {
  if (selector != "cuda:all") return {ordinal_in(selector, "cuda")};
  std::vector<int> all(cuda::gpu_names().size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// A mistake in the options is the user's to hear about, whatever state the GPU is in.
void check_toolchain_options(const DeviceOptions& options) {
  if (!options.architecture.empty()) parse_architecture(options.architecture);
  if (!options.nvrtc.empty()) locate_nvrtc(options.nvrtc);
}

Toolchain make_toolchain(const DeviceOptions& options, const Architecture& own, CodeForm form) {
  const bool chosen = !options.architecture.empty();
  const Target target{chosen ? parse_architecture(options.architecture) : own, form};
  try {
    return {locate_nvrtc(options.nvrtc), target};
  } catch (const UnknownArchitecture& error) {
    if (chosen) throw UsageError(error.what());
    throw RunError(fmt::format(
        "{}\nUse another NVRTC, or --arch with an older architecture and --jit.", error.what()));
  } catch (const RunError& error) {
    if (options.nvrtc.empty()) throw;
    throw UsageError(fmt::format("--nvrtc {}: {}", options.nvrtc, error.what()));
  }
}

std::unique_ptr<Device> open_cpu(const DeviceOptions& options) {
  if (options.jit) throw UsageError("--jit needs the cuda device, but the device is cpu");
  return make_cpu_device(make_toolchain(options, {}, CodeForm::ptx), options.sfu);
}

std::unique_ptr<Device> open_cuda(int ordinal, const DeviceOptions& options) {
  return cuda::make_device(ordinal, [&](const Architecture& own) {
    if (!options.sfu.empty())
      throw UsageError("--sfu needs the cpu device, but the device is cuda");
    return make_toolchain(options, own, options.jit ? CodeForm::ptx : CodeForm::cubin);
  });
}

std::unique_ptr<Device> open_opencl(const DeviceOptions& options) {
  const int ordinal = ordinal_in(options.device, "opencl");
  for (const auto& [name, given] : {std::pair{"--nvrtc", !options.nvrtc.empty()},
                                    {"--arch", !options.architecture.empty()},
                                    {"--jit", options.jit},
                                    {"--sfu", !options.sfu.empty()}}) {
    if (given) throw UsageError(fmt::format("{} is for CUDA, but the device is opencl", name));
  }
  return opencl::make_device(ordinal);
}

void add_opencl_devices(std::vector<DeviceStatus>& devices) {
  try {
    int ordinal = 0;
    for (const DeviceInfo& info : opencl::describe_devices()) {
      devices.push_back({fmt::format("opencl:{}", ordinal++), info.name, "", info});
    }
  } catch (const RunError& error) {
    devices.push_back({.selector = "opencl", .problem = error.what()});
  }
}

std::unique_ptr<Device> open_auto(const DeviceOptions& options) {
  constexpr std::string_view kAdvice = "To test the toolchain without a GPU, say --device cpu.";
  try {
    return open_cuda(0, options);
  } catch (const remote::NoDriver& error) {
    if (const auto found = cuda::find_nvidia_hardware(options.system_root)) {
      throw RunError(fmt::format("this machine has {}, but {}\n{}", *found, error.what(), kAdvice));
    }
  } catch (const RunError& error) {
    throw RunError(fmt::format("{}\n{}", error.what(), kAdvice));
  }
  return open_cpu(options);
}

DeviceStatus status_of(DeviceOptions options, const std::string& selector, std::string name) {
  DeviceStatus status{.selector = selector, .name = std::move(name)};
  options.device = selector;
  if (selector == "cpu") {
    options.jit = false;
  } else {
    options.sfu.clear();
  }
  try {
    status.info = open_device(options)->info();
  } catch (const RunError& error) {
    status.problem = error.what();
  }
  return status;
}

}  // namespace

Language language_of(const DeviceOptions& options) {
  return options.device.starts_with("opencl") ? Language::opencl : Language::cuda;
}

std::unique_ptr<Device> open_device(const DeviceOptions& options) {
  if (language_of(options) == Language::opencl) return open_opencl(options);
  check_toolchain_options(options);
  if (options.device == "auto") return open_auto(options);
  if (options.device == "cpu") return open_cpu(options);
  std::vector<std::unique_ptr<Device>> gpus;
  for (const int ordinal : cuda_ordinals(options.device))
    gpus.push_back(open_cuda(ordinal, options));
  return gpus.size() == 1 ? std::move(gpus[0]) : make_team(std::move(gpus));
}

std::vector<DeviceStatus> list_devices(const DeviceOptions& options) {
  std::vector<DeviceStatus> devices{status_of(options, "cpu", host_processor_name())};
  bool auto_is_cpu = false;
  try {
    int ordinal = 0;
    for (const std::string& name : cuda::gpu_names()) {
      devices.push_back(status_of(options, fmt::format("cuda:{}", ordinal++), name));
    }
  } catch (const RunError& error) {
    const auto found = cuda::find_nvidia_hardware(options.system_root);
    auto_is_cpu = !found && dynamic_cast<const remote::NoDriver*>(&error) != nullptr;
    devices.push_back({.selector = "cuda", .name = found.value_or(""), .problem = error.what()});
  }
  devices[auto_is_cpu ? 0 : 1].is_default = true;
  add_opencl_devices(devices);
  return devices;
}

}  // namespace ulpgate
