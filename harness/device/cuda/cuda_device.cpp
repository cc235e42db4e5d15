#include "harness/device/cuda/cuda_device.h"

#include "harness/device/cuda/supervisor.h"
#include "reference/embedded.h"

namespace ulpgate::cuda {
namespace {

// Large enough for the copy of its results to hide the cost of a launch.
constexpr std::size_t kLaunchInputs = std::size_t{1} << 20;

std::string image_of(const Toolchain& toolchain, const Source& source) {
  Code code = toolchain.compile(source);
  return std::move(code.cubin.empty() ? code.ptx : code.cubin);
}

// Has the driver load the module and find the kernel now, so that it fails here if it will.
std::shared_ptr<Job> prepare(const std::shared_ptr<Supervisor>& supervisor,
                             const std::shared_ptr<Image>& image, const std::string& kernel) {
  auto job = std::make_shared<Job>(Job{image, kernel});
  try {
    Channel channel(supervisor);
    channel.submit(job);
    channel.wait();
  } catch (const RunError& error) {
    const std::string message =
        kernel.empty() ? error.what()
                       : fmt::format("cannot load the kernel {}: {}", kernel, error.what());
    if (message.find("CUDA_ERROR_INVALID_PTX") != std::string::npos) throw CompileError(message);
    throw RunError(message);
  }
  return job;
}

struct CudaKernel : Kernel {
  std::shared_ptr<Job> job;
};

class CudaModule : public Module {
 public:
  CudaModule(std::shared_ptr<Supervisor> supervisor, std::shared_ptr<Image> image)
      : supervisor_(std::move(supervisor)), image_(std::move(image)) {
    code_digest = CacheKey().add(image_->bytes).name();
    prepare(supervisor_, image_, "");
  }

  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    auto kernel = std::make_unique<CudaKernel>();
    kernel->job = prepare(supervisor_, image_, name);
    return kernel;
  }

 private:
  std::shared_ptr<Supervisor> supervisor_;
  std::shared_ptr<Image> image_;
};

class CudaQueue : public Queue {
 public:
  explicit CudaQueue(std::shared_ptr<Supervisor> supervisor) : channel_(std::move(supervisor)) {}

  void start(const Kernel& kernel, const Launch& launch) override {
    started_ = false;
    const Layout layout = lay_out(launch);
    std::byte* const host = channel_.reserve(layout.results_end);
    stage(launch, layout, host);
    results_.clear();
    for (std::size_t i = launch.inputs.size(); i < layout.column_count; ++i) {
      const Layout::Column& column = layout.columns[i];
      results_.emplace_back(host + column.offset, launch.count * column.element_bytes);
    }
    channel_.submit(dynamic_cast<const CudaKernel&>(kernel).job, layout);
    started_ = true;
  }

  ResultColumns finish() override {
    if (!std::exchange(started_, false)) throw RunError("no launch was started");
    channel_.wait();
    return results_;
  }

 private:
  Channel channel_;
  ResultColumns results_;
  bool started_ = false;
};

class CudaDevice : public Device {
 public:
  CudaDevice(std::unique_ptr<Process> process, int ordinal, Toolchain toolchain)
      : toolchain_(std::move(toolchain)), info_(toolchain_.describe()) {
    const GpuDescription gpu = process->gpus()[ordinal];
    info_.kind = "cuda";
    info_.name = gpu.name;
    info_.driver = parse_version(process->driver_release());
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
    auto image = std::make_shared<Image>();
    image->id = ++images_;
    image->bytes = image_of(toolchain_, source);
    return std::make_unique<CudaModule>(supervisor_, std::move(image));
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CudaQueue>(supervisor_); }

 private:
  Toolchain toolchain_;
  DeviceInfo info_;
  std::shared_ptr<Supervisor> supervisor_;
  std::atomic<std::uint64_t> images_{0};
};

}  // namespace

std::vector<std::string> gpu_names() {
  const Process process;
  std::vector<std::string> names;
  for (const GpuDescription& gpu : process.gpus()) names.push_back(gpu.name);
  return names;
}

std::unique_ptr<Device> make_device(
    int ordinal, const std::function<Toolchain(const Architecture&)>& toolchain_for) {
  auto process = std::make_unique<Process>();
  const std::size_t count = process->gpus().size();
  if (static_cast<std::size_t>(ordinal) >= count) {
    throw RunError(fmt::format("there is no cuda:{}: the last GPU is cuda:{}", ordinal, count - 1));
  }
  Toolchain toolchain = toolchain_for({process->gpus()[ordinal].architecture});
  return std::make_unique<CudaDevice>(std::move(process), ordinal, std::move(toolchain));
}

}  // namespace ulpgate::cuda
