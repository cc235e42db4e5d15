#include "harness/bench/resources.h"

#include <charconv>

#include "harness/run/kernels.h"
#include "harness/run/threads.h"

namespace ulpgate {
namespace {

// The number that stands just before these words.
std::uint64_t number_before(std::string_view report, std::string_view words) {
  const std::size_t end = report.find(words);
  if (end == report.npos) throw RunError("ptxas does not report" + std::string(words));
  const std::size_t start = report.find_last_not_of("0123456789", end - 1) + 1;
  std::uint64_t number = 0;
  std::from_chars(report.data() + start, report.data() + end, number);
  return number;
}

struct AssembledKernel : Kernel {
  Resources resources;
};

struct AssembledModule : Module {
  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    const std::size_t start = log.find("Function properties for " + name + "\n");
    if (start == std::string::npos) throw RunError("ptxas does not report on " + name);
    const std::string_view report = std::string_view(log).substr(start);
    auto kernel = std::make_unique<AssembledKernel>();
    kernel->resources = {number_before(report, " registers"),
                         number_before(report, " bytes spill stores"),
                         number_before(report, " bytes stack frame")};
    return kernel;
  }

  std::string log;
};

// A device that only compiles, so that cases are batched and skipped as they are in a run.
class Assembler : public Device {
 public:
  explicit Assembler(const Toolchain& toolchain)
      : toolchain_(toolchain), info_(toolchain.describe()) {}

  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Module> build(const Source& source) override {
    auto module = std::make_unique<AssembledModule>();
    module->log = toolchain_.assembler_log(source);
    return module;
  }
  std::unique_ptr<Queue> make_queue() override { throw RunError("an assembler runs nothing"); }

 private:
  const Toolchain& toolchain_;
  DeviceInfo info_;
};

}  // namespace

std::vector<std::optional<Resources>> resources_of(const Toolchain& toolchain,
                                                   std::span<const Case* const> cases, Mode mode,
                                                   const RunOptions& options) {
  Assembler assembler(toolchain);
  std::vector<std::optional<Resources>> all;
  std::vector<BuiltKernel> kernels;
  with_threads(options.threads, [&](unsigned /*threads*/) {
    kernels = build_kernels(assembler, cases, mode, options.implementation);
  });
  for (const BuiltKernel& built : kernels) {
    const auto* kernel = dynamic_cast<const AssembledKernel*>(built.kernel.get());
    all.push_back(kernel != nullptr ? std::optional(kernel->resources) : std::nullopt);
  }
  return all;
}

}  // namespace ulpgate
