// Sends work to the driver process, and replaces the process when a kernel brings it down.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "harness/device/remote/process.h"
#include "harness/device/remote/protocol.h"

namespace ulpgate::remote {

struct Image {
  std::uint64_t id = 0;
  std::string bytes;                        // A cubin, PTX or source.
  std::atomic<std::uint64_t> loaded_in{0};  // The generation of a process that has it.
};

// A kernel, or with no name the loading of its module.
struct Job {
  std::shared_ptr<Image> image;
  std::string kernel;
  std::string fault;  // Once it has brought a process down, it is not run again.
};

class Channel;

class Supervisor {
 public:
  Supervisor(std::unique_ptr<Process> process, int ordinal, std::string setup);

  const DriverKind& kind() const { return kind_; }

 private:
  friend class Channel;

  void recover();
  void restart();
  std::vector<Channel*> find_suspects();
  bool replay_alone(Channel& channel);

  const DriverKind& kind_;
  const int ordinal_;
  const std::string setup_;
  const std::chrono::milliseconds launch_timeout_ = kind_.launch_timeout();
  const std::chrono::milliseconds setup_timeout_ = kind_.setup_timeout();

  // Held shared to use a channel, and alone to recover. It guards all that follows, and the jobs.
  std::shared_mutex gate_;
  std::unique_ptr<Process> process_;
  std::uint64_t generation_ = 1;
  std::string beyond_repair_;  // Why there is no process, if there is none.

  std::mutex channels_mutex_;
  std::vector<Channel*> channels_;
};

// One request at a time, from one thread at a time.
class Channel {
 public:
  explicit Channel(std::shared_ptr<Supervisor> supervisor);
  Channel(const Channel&) = delete;
  ~Channel();

  // Waits for any request in flight. What was in the buffer stays there.
  std::byte* reserve(std::size_t bytes);
  void submit(std::shared_ptr<Job> job, const Layout& layout = {});
  std::string wait();  // Returns the reply's text. Throws RunError if the request failed.

 private:
  friend class Supervisor;

  void transmit();
  bool collect();
  void settle();
  void fail(const std::string& why) { reply_ = {Reply::Outcome::failed, why}; }
  bool is_settled() const { return !job_ || (reply_ && reply_->outcome != Reply::Outcome::lost); }

  std::shared_ptr<Supervisor> supervisor_;
  SharedMemory memory_;
  Socket socket_;
  std::uint64_t connected_to_ = 0;
  std::chrono::milliseconds timeout_{};
  std::shared_ptr<Job> job_;
  Layout layout_;
  std::optional<Reply> reply_;
};

}  // namespace ulpgate::remote
