#include "harness/device/cuda/cuda_device.h"

#include <fmt/core.h>

#include <sstream>

#include "harness/device/cuda/worker.h"
#include "harness/device/remote/client.h"
#include "reference/embedded.h"

namespace ulpgate::cuda {
namespace {

using remote::Process;
using remote::Supervisor;

// Large enough for the copy of its results to hide the cost of a launch.
constexpr std::size_t kLaunchInputs = std::size_t{1} << 20;

std::string image_of(const Toolchain& toolchain, const Source& source) {
  Code code = toolchain.compile(source);
  return std::move(code.cubin.empty() ? code.ptx : code.cubin);
}

struct System {
  struct Gpu {
    std::string name;
    int architecture = 0;
  };

  explicit System(const Process& process) {
    std::istringstream lines(process.description());
    std::getline(lines, driver_release);
    for (Gpu gpu; lines >> gpu.architecture && std::getline(lines.ignore(), gpu.name);) {
      gpus.push_back(gpu);
    }
  }

  std::string driver_release;
  std::vector<Gpu> gpus;
};

class CudaDevice : public Device {
 public:
  CudaDevice(std::unique_ptr<Process> process, int ordinal, Toolchain toolchain)
      : toolchain_(std::move(toolchain)), info_(toolchain_.describe()) {
    const System system(*process);
    const System::Gpu& gpu = system.gpus[ordinal];
    info_.kind = "cuda";
    info_.name = gpu.name;
    info_.driver = parse_version(system.driver_release);
    info_.code_path = toolchain_.target().form == CodeForm::cubin ? "cubin" : "jit";
    info_.launch_inputs = kLaunchInputs;

    const Source ramps{.main = {"ramps.cu", std::string(harness_files().at("ramps.cu"))}};
    try {
      supervisor_ =
          std::make_shared<Supervisor>(std::move(process), ordinal, image_of(toolchain_, ramps));
    } catch (const RunError& error) {
      throw RunError(fmt::format("{} (sm_{}, driver {}) cannot run the code of {} for {}: {}",
                                 gpu.name, gpu.architecture, to_string(*info_.driver),
                                 info_.toolchain, to_string(toolchain_.target().architecture),
                                 error.what()));
    }
  }

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Module> build(const Source& source) override {
    std::string image = image_of(toolchain_, source);
    return remote::load_module(supervisor_, std::move(image));
  }

  std::unique_ptr<Queue> make_queue() override {
    return remote::make_queue(supervisor_, {.device_writes_ramps = true});
  }

 private:
  Toolchain toolchain_;
  DeviceInfo info_;
  std::shared_ptr<Supervisor> supervisor_;
};

}  // namespace

std::vector<std::string> gpu_names() {
  const System system{Process(kDriver)};
  std::vector<std::string> names;
  for (const System::Gpu& gpu : system.gpus) names.push_back(gpu.name);
  return names;
}

std::unique_ptr<Device> make_device(
    int ordinal, const std::function<Toolchain(const Architecture&)>& toolchain_for) {
  auto process = std::make_unique<Process>(kDriver);
  const System system(*process);
  const std::size_t count = system.gpus.size();
  if (static_cast<std::size_t>(ordinal) >= count) {
    throw RunError(fmt::format("there is no cuda:{}: the last GPU is cuda:{}", ordinal, count - 1));
  }
  Toolchain toolchain = toolchain_for({system.gpus[ordinal].architecture});
  return std::make_unique<CudaDevice>(std::move(process), ordinal, std::move(toolchain));
}

}  // namespace ulpgate::cuda
