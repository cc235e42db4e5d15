// Starts and ends a driver process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>

#include "harness/device/remote/ipc.h"

namespace ulpgate::remote {

struct DriverKind {
  const char* argument;  // With this alone, a program becomes the driver process.
  const char* name;      // These two are for messages.
  const char* device;
  const char* timeout_variable;
  const char* rejection;  // The driver's error for code that it cannot compile.

  // How long a launch may take. Throws UsageError.
  std::chrono::milliseconds launch_timeout() const;
  // For starting the driver, or loading a module, which may run its compiler.
  std::chrono::milliseconds setup_timeout() const { return 5 * launch_timeout(); }
};

inline double in_seconds(std::chrono::duration<double> time) { return time.count(); }

class Process {
 public:
  // Starts the driver. Throws NoDriver, or RunError if it fails or finds no device.
  explicit Process(const DriverKind& kind);
  Process(const Process&) = delete;
  ~Process() { end(); }

  const DriverKind& kind() const { return kind_; }
  const std::string& description() const { return description_; }

  // Makes the context; once. Throws RunError.
  void open(int ordinal, const std::string& setup);
  // A new channel. If the process is gone, that shows when the channel is used.
  Socket connect(const SharedMemory& memory) const;

  // Returns at once; several threads may call it.
  void kill() const;
  // Kills it and waits. Returns how it ended, or an empty string if it will not.
  std::string end();

 private:
  std::string await_reply();

  const DriverKind& kind_;
  std::chrono::milliseconds timeout_ = kind_.setup_timeout();
  pid_t pid_ = 0;
  Socket control_;
  std::string description_;
};

}  // namespace ulpgate::remote
