#include "harness/device/cpu_device.h"

#include <fmt/core.h>

#include <cstring>
#include <ctime>
#include <fstream>
#include <utility>

#include "harness/device/cpu/executor.h"
#include "harness/device/launch.h"

namespace ulpgate {
namespace {

// Small enough for a launch's columns to stay in the second-level cache until they are judged.
constexpr std::size_t kLaunchInputs = std::size_t{1} << 15;

using Profile = std::shared_ptr<const sfu::Profile>;

struct CpuKernel : Kernel {
  bool uses_nominal_sfu() const override {
    return entry->uses_sfu() && !sfu::is_measured(*profile);
  }

  std::string name;
  std::shared_ptr<const ptx::Entry> entry;
  Profile profile;
};

class CpuModule : public Module {
 public:
  CpuModule(std::shared_ptr<const ptx::Program> program, Profile profile)
      : program_(std::move(program)), profile_(std::move(profile)) {}

  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    auto kernel = std::make_unique<CpuKernel>();
    kernel->name = name;
    try {
      kernel->entry = program_->entry(name);
    } catch (const RunError& error) {
      throw CompileError(error.what());
    }
    kernel->profile = profile_;
    return kernel;
  }

 private:
  std::shared_ptr<const ptx::Program> program_;
  Profile profile_;
};

class CpuQueue : public Queue {
 public:
  void start(const Kernel& kernel, const Launch& launch) override {
    kernel_ = &dynamic_cast<const CpuKernel&>(kernel);
    launch_ = &launch;
  }

  // The work is done here, so that the results are still in the cache when they are judged.
  ResultColumns finish() override {
    if (launch_ == nullptr) throw RunError("no launch was started");
    const Launch& launch = *std::exchange(launch_, nullptr);
    check_launch(launch);
    lay_out(launch);
    const std::size_t inputs = launch.inputs.size();
    for (std::size_t i = 0; i < inputs; ++i) expand(launch.inputs[i], addresses_[i]);
    for (const auto column : std::span(columns_).subspan(inputs)) {
      std::memset(column.data(), std::to_integer<int>(launch.poison), column.size());
    }
    run(launch);
    return {columns_.begin() + static_cast<std::ptrdiff_t>(inputs), columns_.end()};
  }

  Cost cost() const override { return cost_; }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  void lay_out(const Launch& launch) {
    sizes_.clear();
    for (const InputColumn& input : launch.inputs) sizes_.push_back(input.element_bytes);
    sizes_.insert(sizes_.end(), launch.result_bytes.begin(), launch.result_bytes.end());
    // The spare line makes an access just past one column a stray one, not one of the next.
    const auto lines = [&](std::size_t size) { return size * launch.count / sizeof(Line) + 2; };
    std::size_t total = 0;
    for (const std::size_t size : sizes_) total += lines(size);
    if (storage_.size() < total) storage_.resize(total);

    columns_.clear();
    addresses_.clear();
    Line* next = storage_.data();
    for (const std::size_t size : sizes_) {
      addresses_.push_back(reinterpret_cast<std::byte*>(next));
      columns_.emplace_back(addresses_.back(), size * launch.count);
      next += lines(size);
    }
  }

  void run(const Launch& launch) {
    const auto count = static_cast<unsigned>(launch.count);
    parameters_.clear();
    for (std::byte* const& address : addresses_) parameters_.push_back(&address);
    parameters_.push_back(&count);
    if (!launch.parameter.empty()) parameters_.push_back(launch.parameter.data());
    if (kernel_->entry->parameter_count() != parameters_.size()) {
      throw RunError(fmt::format("the kernel {} takes {} parameters, but the launch has {}",
                                 kernel_->name, kernel_->entry->parameter_count(),
                                 parameters_.size()));
    }
    if (count == 0) return;
    std::uint64_t instructions = 0;
    const std::clock_t start = launch.timed ? std::clock() : 0;
    kernel_->entry->run({.grid = {blocks_for(count, launch.block), 1, 1},
                         .block = launch.block,
                         .parameters = parameters_,
                         .buffers = columns_,
                         .sfu = kernel_->profile.get(),
                         .nudge_sfu = launch.nudge_sfu,
                         .instruction_count = launch.timed ? &instructions : nullptr});
    if (!launch.timed) return;
    cost_ = {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, instructions};
  }

  const CpuKernel* kernel_ = nullptr;
  const Launch* launch_ = nullptr;
  Cost cost_;
  // These keep their capacity from one launch to the next.
  std::vector<Line> storage_;
  std::vector<std::size_t> sizes_;
  std::vector<std::span<std::byte>> columns_;
  std::vector<std::byte*> addresses_;
  std::vector<const void*> parameters_;
};

class CpuDevice : public Device {
 public:
  CpuDevice(Toolchain toolchain, Profile profile)
      : toolchain_(std::move(toolchain)),
        profile_(std::move(profile)),
        info_(toolchain_.describe()) {
    info_.kind = "cpu";
    info_.name = host_processor_name();
    info_.code_path = "ptx";
    info_.sfu_profile = sfu::name_of(*profile_);
    info_.launch_inputs = kLaunchInputs;
  }

  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Module> build(const Source& source) override {
    const std::string code = toolchain_.compile(source).ptx;
    std::string origin = source.foreign ? source.foreign->file.name : source.main.name + ".ptx";
    auto module = std::make_unique<CpuModule>(ptx::load(code, std::move(origin)), profile_);
    module->code_digest = CacheKey().add(code).name();
    return module;
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CpuQueue>(); }

 private:
  Toolchain toolchain_;
  Profile profile_;
  DeviceInfo info_;
};

}  // namespace

std::string host_processor_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "host processor";
}

std::unique_ptr<Device> make_cpu_device(Toolchain toolchain, const std::string& sfu_file) {
  return std::make_unique<CpuDevice>(std::move(toolchain), sfu::load_profile(sfu_file));
}

}  // namespace ulpgate
