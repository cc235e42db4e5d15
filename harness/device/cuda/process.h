// Starts and ends a driver process.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string>
#include <vector>

#include "harness/device/cuda/ipc.h"

namespace ulpgate::cuda {

// How long a launch may take: ULPGATE_CUDA_TIMEOUT seconds. Throws UsageError.
std::chrono::milliseconds launch_timeout();
// For starting the driver, or loading a module, which may run the JIT.
std::chrono::milliseconds setup_timeout();

inline double in_seconds(std::chrono::duration<double> time) { return time.count(); }

struct GpuDescription {
  std::string name;
  int architecture = 0;
};

class Process {
 public:
  // Starts the driver. Throws NoDriver, or RunError if it fails or finds no GPU.
  Process();
  Process(const Process&) = delete;
  ~Process() { end(); }

  const std::string& driver_release() const { return driver_release_; }
  const std::vector<GpuDescription>& gpus() const { return gpus_; }

  // Makes the context; once. Throws RunError.
  void open(int ordinal, const std::string& ramps_image);
  // A new channel. If the process is gone, that shows when the channel is used.
  Socket connect(const SharedMemory& memory) const;

  // Returns at once; several threads may call it.
  void kill() const;
  // Kills it and waits. Returns how it ended, or an empty string if it will not.
  std::string end();

 private:
  std::string await_reply();

  std::chrono::milliseconds timeout_ = setup_timeout();
  pid_t pid_ = 0;
  Socket control_;
  std::string driver_release_;
  std::vector<GpuDescription> gpus_;
};

}  // namespace ulpgate::cuda
