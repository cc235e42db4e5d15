// Does the driver process's work on one OpenCL device.
#pragma once

#include <map>
#include <mutex>

#include "harness/device/opencl/platforms.h"
#include "harness/device/remote/protocol.h"

namespace ulpgate::opencl {

// The context and its programs, which last as long as the process.
class Context {
 public:
  struct Entry {
    std::mutex mutex;  // A kernel holds its arguments, so one thread at a time may enqueue it.
    cl_kernel kernel = nullptr;
    unsigned width = 1;
    std::size_t largest_group = 1;
  };

  Context(const Api& api, FoundDevice device);

  const Api& api() const { return api_; }
  const FoundDevice& device() const { return device_; }
  cl_context handle() const { return context_; }
  // Null if the request names no kernel. Several threads may call it at once.
  Entry* find(const remote::Request& request);

 private:
  struct Program {
    std::mutex mutex;
    cl_program handle = nullptr;
    unsigned width = 1;
    std::map<std::string, Entry> entries;
  };

  cl_program build(const ProgramText& text) const;

  const Api& api_;
  const FoundDevice device_;
  cl_context context_ = nullptr;
  std::mutex mutex_;
  std::map<std::uint64_t, Program> programs_;
};

// One channel's command queue and buffer, used by one thread.
class Stream {
 public:
  Stream(Context& context, remote::Descriptor shared_file)
      : context_(context), host_(std::move(shared_file)) {}
  Stream(const Stream&) = delete;
  ~Stream();

  remote::Reply serve(const remote::Request& request);

 private:
  void reserve(std::size_t bytes);
  void release_buffer();
  void map();
  void unmap();
  void pad_inputs(const remote::Layout& layout) const;
  void enqueue(Context::Entry& entry, const remote::Layout& layout);
  cl_ulong nanoseconds_timed();
  void run(Context::Entry& entry, const remote::Layout& layout);

  Context& context_;
  const Api& api_ = context_.api();
  const bool in_place_ = context_.device().shares_host_memory;
  remote::SharedMemory host_;
  cl_command_queue queue_ = nullptr;
  cl_mem buffer_ = nullptr;
  cl_event timed_ = nullptr;
  bool mapped_ = false;
};

}  // namespace ulpgate::opencl
