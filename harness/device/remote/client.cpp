#include "harness/device/remote/client.h"

#include <fmt/core.h>

#include "harness/cache/cache.h"

namespace ulpgate::remote {
namespace {

// Has the driver load the module and find the kernel.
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
    if (message.find(supervisor->kind().rejection) != message.npos) throw CompileError(message);
    throw RunError(message);
  }
  return job;
}

struct RemoteKernel : Kernel {
  std::shared_ptr<Job> job;
};

class RemoteModule : public Module {
 public:
  RemoteModule(std::shared_ptr<Supervisor> supervisor, std::shared_ptr<Image> image)
      : supervisor_(std::move(supervisor)), image_(std::move(image)) {
    code_digest = CacheKey().add(image_->bytes).name();
    prepare(supervisor_, image_, "");
  }

  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    auto kernel = std::make_unique<RemoteKernel>();
    kernel->job = prepare(supervisor_, image_, name);
    return kernel;
  }

 private:
  std::shared_ptr<Supervisor> supervisor_;
  std::shared_ptr<Image> image_;
};

class RemoteQueue : public Queue {
 public:
  RemoteQueue(std::shared_ptr<Supervisor> supervisor, Staging staging)
      : channel_(std::move(supervisor)), staging_(staging) {}

  void start(const Kernel& kernel, const Launch& launch) override {
    started_ = false;
    const Layout layout = lay_out(launch, staging_);
    std::byte* const host = channel_.reserve(layout.results_end);
    stage(launch, layout, host);
    results_.clear();
    for (std::size_t i = launch.inputs.size(); i < layout.column_count; ++i) {
      const Layout::Column& column = layout.columns[i];
      results_.emplace_back(host + column.offset, launch.count * column.element_bytes);
    }
    channel_.submit(dynamic_cast<const RemoteKernel&>(kernel).job, layout);
    started_ = true;
  }

  ResultColumns finish() override {
    if (!std::exchange(started_, false)) throw RunError("no launch was started");
    nanoseconds_ = channel_.wait();
    return results_;
  }

  Cost cost() const override { return {std::stod(nanoseconds_) * 1e-9}; }

 private:
  Channel channel_;
  Staging staging_;
  ResultColumns results_;
  std::string nanoseconds_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Module> load_module(std::shared_ptr<Supervisor> supervisor, std::string image) {
  static std::atomic<std::uint64_t> images{0};
  auto shared = std::make_shared<Image>();
  shared->id = ++images;
  shared->bytes = std::move(image);
  return std::make_unique<RemoteModule>(std::move(supervisor), std::move(shared));
}

std::unique_ptr<Queue> make_queue(std::shared_ptr<Supervisor> supervisor, Staging staging) {
  return std::make_unique<RemoteQueue>(std::move(supervisor), staging);
}

}  // namespace ulpgate::remote
