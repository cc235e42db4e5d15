#include "harness/device/remote/process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "harness/cache/files.h"
#include "harness/device/remote/protocol.h"

namespace ulpgate::remote {
namespace {

using namespace std::chrono_literals;

// Each queue takes two descriptors, so the usual soft limit is too low on a large machine.
void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

pid_t spawn_worker(const DriverKind& kind, const Descriptor& input) {
  // A bundle may run under its own loader, and then /proc/self/exe is the loader.
  std::string program = environment_variable("ULPGATE_LAUNCHER");
  if (program.empty()) program = "/proc/self/exe";
  std::string name = "ulpgate", argument = kind.argument;
  char* const arguments[] = {name.data(), argument.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
  pid_t pid = 0;
  const int error = posix_spawn(&pid, program.c_str(), &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw RunError(fmt::format("cannot start {} as the driver process: {}", program,
                               std::generic_category().message(error)));
  }
  return pid;
}

}  // namespace

std::chrono::milliseconds DriverKind::launch_timeout() const {
  const std::string text = environment_variable(timeout_variable);
  if (text.empty()) return 60s;
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(seconds >= 0.001 && seconds <= 86400)) {
    throw UsageError(fmt::format("{} is '{}', but must be a number of seconds from 0.001 to 86400",
                                 timeout_variable, text));
  }
  return std::chrono::milliseconds(static_cast<long>(seconds * 1000));
}

Process::Process(const DriverKind& kind) : kind_(kind) {
  raise_descriptor_limit();
  {
    auto [ours, theirs] = Socket::make_pair();
    control_ = std::move(ours);
    control_.set_timeout(timeout_);
    pid_ = spawn_worker(kind, theirs);
  }
  description_ = await_reply();
}

void Process::open(int ordinal, const std::string& setup) {
  if (control_.send(std::to_string(ordinal))) control_.send(setup);
  await_reply();
}

std::string Process::await_reply() {
  const std::optional<Reply> reply = receive_reply(control_);
  if (reply && reply->outcome == Reply::Outcome::done) return reply->text;
  const std::string ending = end();
  if (reply && reply->outcome == Reply::Outcome::no_driver) throw NoDriver(reply->text);
  if (reply) throw RunError(reply->text);
  if (!control_.timed_out()) throw RunError(ending);
  throw RunError(fmt::format("the {} did not start within {} s", kind_.name, in_seconds(timeout_)));
}

Socket Process::connect(const SharedMemory& memory) const {
  auto [ours, theirs] = Socket::make_pair();
  control_.send_descriptors(theirs, memory.file());
  return std::move(ours);
}

void Process::kill() const {
  if (pid_ > 0) ::kill(pid_, SIGKILL);
}

std::string Process::end() {
  if (pid_ == 0) return "the driver process has ended";
  kill();
  int status = 0;
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) return "";
    std::this_thread::sleep_for(1ms);
  }
  pid_ = 0;
  if (WIFSIGNALED(status)) {
    return fmt::format("the driver process was ended by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  return fmt::format("the driver process ended with status {}", WEXITSTATUS(status));
}

}  // namespace ulpgate::remote
