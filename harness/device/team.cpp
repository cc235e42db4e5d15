#include "harness/device/team.h"

#include <fmt/core.h>

#include <atomic>

namespace ulpgate {
namespace {

struct TeamKernel : Kernel {
  std::vector<std::unique_ptr<Kernel>> by_member;
};

struct TeamModule : Module {
  std::unique_ptr<Kernel> kernel(const std::string& name) override {
    auto kernel = std::make_unique<TeamKernel>();
    for (const auto& module : by_member) kernel->by_member.push_back(module->kernel(name));
    return kernel;
  }

  std::vector<std::unique_ptr<Module>> by_member;
};

class TeamQueue : public Queue {
 public:
  TeamQueue(std::size_t member, std::unique_ptr<Queue> queue)
      : member_(member), queue_(std::move(queue)) {}

  void start(const Kernel& kernel, const Launch& launch) override {
    queue_->start(*dynamic_cast<const TeamKernel&>(kernel).by_member[member_], launch);
  }
  ResultColumns finish() override { return queue_->finish(); }
  Cost cost() const override { return queue_->cost(); }

 private:
  std::size_t member_;
  std::unique_ptr<Queue> queue_;
};

class Team : public Device {
 public:
  explicit Team(std::vector<std::unique_ptr<Device>> members) : members_(std::move(members)) {}

  const DeviceInfo& info() const override { return members_[0]->info(); }

  std::unique_ptr<Module> build(const Source& source) override {
    auto module = std::make_unique<TeamModule>();
    for (const auto& member : members_) module->by_member.push_back(member->build(source));
    module->code_digest = module->by_member[0]->code_digest;
    return module;
  }

  std::unique_ptr<Queue> make_queue() override {
    const std::size_t member = queues_++ % members_.size();
    return std::make_unique<TeamQueue>(member, members_[member]->make_queue());
  }

 private:
  std::vector<std::unique_ptr<Device>> members_;
  std::atomic<std::size_t> queues_ = 0;
};

}  // namespace

std::unique_ptr<Device> make_team(std::vector<std::unique_ptr<Device>> members) {
  for (const auto& member : members) {
    if (member->info().name == members[0]->info().name) continue;
    throw UsageError(
        fmt::format("only GPUs of one model can share a run, and here are {} and {}; choose some "
                    "with CUDA_VISIBLE_DEVICES",
                    members[0]->info().name, member->info().name));
  }
  return std::make_unique<Team>(std::move(members));
}

}  // namespace ulpgate
