#include "harness/device/remote/supervisor.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpgate::remote {
namespace {

constexpr std::size_t kBufferStep = std::size_t{1} << 20;

}  // namespace

Supervisor::Supervisor(std::unique_ptr<Process> process, int ordinal, std::string setup)
    : kind_(process->kind()),
      ordinal_(ordinal),
      setup_(std::move(setup)),
      process_(std::move(process)) {
  process_->open(ordinal_, setup_);
}

void Supervisor::restart() {
  if (!process_) return;
  ++generation_;
  try {
    // A process that lives on could still write into the channels' buffers.
    if (process_->end().empty()) throw RunError("the driver process cannot be ended");
    process_ = std::make_unique<Process>(kind_);
    process_->open(ordinal_, setup_);
  } catch (const std::exception& error) {
    beyond_repair_ =
        fmt::format("the {} did not recover from a fault: {}", kind_.device, error.what());
    process_.reset();
  }
}

std::vector<Channel*> Supervisor::find_suspects() {
  std::vector<Channel*> suspects;
  for (Channel* channel : channels_) {
    if (!channel->is_settled() && !channel->collect()) suspects.push_back(channel);
  }
  return suspects;
}

// Returns whether the request brought the process down.
bool Supervisor::replay_alone(Channel& channel) {
  channel.transmit();
  if (channel.collect()) return false;
  const std::string ending = process_->end();
  channel.job_->fault = channel.reply_->text.empty() ? ending : channel.reply_->text;
  channel.fail(channel.job_->fault);
  restart();
  return true;
}

// A fault fails every request in flight, and the driver does not say whose it was.
void Supervisor::recover() {
  const std::lock_guard lock(channels_mutex_);
  std::string cause = process_->end();
  const std::vector<Channel*> suspects = find_suspects();
  bool one_job = true;
  for (const Channel* suspect : suspects) {
    if (!suspect->reply_->text.empty()) cause = suspect->reply_->text;
    one_job = one_job && suspect->job_ == suspects.front()->job_;
  }
  restart();

  if (one_job) {
    for (Channel* suspect : suspects) suspect->fail(suspect->job_->fault = cause);
    return;
  }
  bool repeated = false;
  for (Channel* suspect : suspects) repeated = replay_alone(*suspect) || repeated;
  if (repeated) return;
  // A fault that comes and goes must not leave a green run.
  for (Channel* suspect : suspects) {
    suspect->fail(process_ ? cause + "; no kernel that was running does this when run alone"
                           : cause + "; " + beyond_repair_);
  }
}

Channel::Channel(std::shared_ptr<Supervisor> supervisor) : supervisor_(std::move(supervisor)) {
  const std::lock_guard lock(supervisor_->channels_mutex_);
  supervisor_->channels_.push_back(this);
}

Channel::~Channel() {
  settle();  // An abandoned launch may still fault, and must be there to take the blame.
  const std::lock_guard lock(supervisor_->channels_mutex_);
  std::erase(supervisor_->channels_, this);
}

std::byte* Channel::reserve(std::size_t bytes) {
  settle();
  if (memory_.size() < bytes) memory_.grow((bytes + kBufferStep - 1) / kBufferStep * kBufferStep);
  return memory_.data();
}

void Channel::submit(std::shared_ptr<Job> job, const Layout& layout) {
  const std::shared_lock lock(supervisor_->gate_);
  job_ = std::move(job);
  layout_ = layout;
  transmit();
}

void Channel::transmit() {
  const Supervisor& supervisor = *supervisor_;
  reply_.reset();
  if (!job_->fault.empty()) return fail(job_->fault);
  if (!supervisor.process_) return fail(supervisor.beyond_repair_);
  try {
    if (connected_to_ != supervisor.generation_) {
      socket_ = supervisor.process_->connect(memory_);
      connected_to_ = supervisor.generation_;
    }
    Request request{{job_->image->id, memory_.size(), layout_}, job_->kernel};
    if (job_->image->loaded_in != supervisor.generation_) request.image = job_->image->bytes;
    const bool loads = !request.image.empty() || layout_.count == 0;
    timeout_ = loads ? supervisor.setup_timeout_ : supervisor.launch_timeout_;
    socket_.set_timeout(timeout_);
    send_request(socket_, request);  // If this fails, no reply comes.
  } catch (const RunError& error) {
    fail(error.what());
  }
}

// Waits for the reply. Returns false if the process is lost.
bool Channel::collect() {
  if (reply_) return is_settled();
  reply_ = receive_reply(socket_);
  if (!reply_) {
    reply_ = {Reply::Outcome::lost};
    if (socket_.timed_out()) {
      const DriverKind& kind = supervisor_->kind_;
      reply_->text = fmt::format("the {} did not finish within {} s ({})", kind.device,
                                 in_seconds(timeout_), kind.timeout_variable);
    }
  }
  if (reply_->outcome == Reply::Outcome::done) job_->image->loaded_in = connected_to_;
  return is_settled();
}

void Channel::settle() {
  {
    const std::shared_lock lock(supervisor_->gate_);
    if (is_settled() || collect()) return;
    supervisor_->process_->kill();  // This wakes the other threads that wait.
  }
  const std::unique_lock lock(supervisor_->gate_);
  if (!is_settled()) supervisor_->recover();
}

std::string Channel::wait() {
  settle();
  if (!reply_) throw RunError("no launch was started");
  if (reply_->outcome != Reply::Outcome::done) throw RunError(reply_->text);
  return reply_->text;
}

}  // namespace ulpgate::remote
