#include "harness/calibrate/card.h"

#include <fmt/core.h>
#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "reference/embedded.h"

namespace ulpgate::calibrate {
namespace {

constexpr std::string_view kKernelFile = "calibrate.cu";
// What the test driver has in the name of each of its devices.
constexpr std::string_view kTestDoubleMark = "(not a GPU)";

class DeviceCard : public Card {
 public:
  explicit DeviceCard(Device& device)
      : device_(device),
        module_(device.build(
            {.main = {std::string(kKernelFile), std::string(harness_files().at(kKernelFile))}})) {}

  Identity identity() const override { return identity_of(device_.info()); }

  std::span<const std::byte> run(const Form& form, const Batch& batch) override {
    Launch launch{.count = batch.count(), .result_bytes = {form.bytes}};
    for (const Ramp& ramp : batch.operands) launch.inputs.push_back({form.bytes, {ramp}});
    std::unique_ptr<Queue>& queue = queues_.local();
    if (!queue) queue = device_.make_queue();
    queue->start(kernel_for(form), launch);
    return queue->finish().at(0);
  }

 private:
  // Loaded on first use, so that one that fails spoils no other.
  const Kernel& kernel_for(const Form& form) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Kernel>& kernel = kernels_[form.name];
    if (!kernel) {
      std::string name(form.name);
      std::replace(name.begin(), name.end(), '.', '_');
      kernel = module_->kernel(name);
    }
    return *kernel;
  }

  Device& device_;
  std::unique_ptr<Module> module_;
  std::mutex mutex_;
  std::map<std::string_view, std::unique_ptr<Kernel>> kernels_;
  tbb::enumerable_thread_specific<std::unique_ptr<Queue>> queues_;
};

}  // namespace

Identity identity_of(const DeviceInfo& info) {
  const bool is_cuda = info.kind == "cuda";
  return {.name = is_cuda ? info.name : fmt::format("the {} device", info.kind),
          .driver = info.driver ? to_string(*info.driver) : "none",
          .toolchain = fmt::format("{}, {}", info.toolchain, info.code_path),
          .architecture = info.architecture,
          .is_hardware = is_cuda && info.name.find(kTestDoubleMark) == std::string::npos};
}

std::unique_ptr<Card> make_card(Device& device) { return std::make_unique<DeviceCard>(device); }

}  // namespace ulpgate::calibrate
