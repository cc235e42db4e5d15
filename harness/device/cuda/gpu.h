// Does the driver process's work on one GPU.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "harness/device/cuda/driver.h"
#include "harness/device/remote/protocol.h"

namespace ulpgate::cuda {

using remote::Descriptor;
using remote::Layout;
using remote::Reply;
using remote::Request;

// The context and its modules. They last as long as the process, because unloading a module would
// stall every stream.
class Gpu {
 public:
  Gpu(const Driver& driver, int ordinal, const std::string& ramps_image);

  const Driver& driver() const { return driver_; }
  void make_current() const { driver_.cuCtxSetCurrent(context_); }
  CUfunc_st* ramp_writer() const { return ramp_writer_; }
  // Null if the request names no kernel. Several threads may call it at once.
  CUfunc_st* find(const Request& request);

 private:
  struct Loaded {
    std::mutex mutex;
    CUmod_st* module = nullptr;
    std::map<std::string, CUfunc_st*> kernels;
  };

  CUmod_st* load(const std::string& image) const;

  const Driver& driver_;
  CUctx_st* context_ = nullptr;
  CUfunc_st* ramp_writer_ = nullptr;
  std::mutex mutex_;
  std::map<std::uint64_t, Loaded> modules_;
};

// One channel's stream and buffers, used by one thread.
class Stream {
 public:
  Stream(Gpu& gpu, Descriptor shared_file) : gpu_(gpu), host_(std::move(shared_file)) {}

  Reply serve(const Request& request);
  void release();  // Throws RunError, which is why no destructor does it.

 private:
  void reserve(const Request::Fixed& request);
  void unpin();
  void free_device();
  void launch(CUfunc_st* kernel, unsigned threads, const BlockShape& block,
              void** parameters) const;
  void run(CUfunc_st* kernel, Layout layout);
  void record(CUevent_st*& event) const;

  Gpu& gpu_;
  const Driver& driver_ = gpu_.driver();
  CUstream_st* stream_ = nullptr;
  CUevent_st* before_ = nullptr;  // Around a timed kernel.
  CUevent_st* after_ = nullptr;
  remote::SharedMemory host_;
  bool pinned_ = false;
  DevicePointer device_ = 0;
  std::size_t device_bytes_ = 0;
};

}  // namespace ulpgate::cuda
