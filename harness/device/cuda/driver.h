// The part of the CUDA driver API that ulpgate calls, declared so that no toolkit is needed to
// build.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>

#include "reference/errors.h"

struct CUctx_st;
struct CUmod_st;
struct CUfunc_st;
struct CUstream_st;
struct CUevent_st;

namespace ulpgate::cuda {

using Result = int;
using DevicePointer = unsigned long long;

// The values of cuda.h's enumerators.
inline constexpr Result kSuccess = 0;
inline constexpr Result kStubLibrary = 34;
inline constexpr int kComputeCapabilityMajor = 75;
inline constexpr int kComputeCapabilityMinor = 76;
inline constexpr int kJitErrorLog = 5;
inline constexpr int kJitErrorLogBytes = 6;
inline constexpr unsigned kBlockingSync = 4;
inline constexpr unsigned kNonBlockingStream = 1;

// Each function's name in cuda.h, the version suffix of its symbol, and its parameters.
// clang-format off
#define ULPGATE_DRIVER_FUNCTIONS(X)                                                           \
  X(cuGetErrorName, "", Result, const char**)                                                 \
  X(cuGetErrorString, "", Result, const char**)                                               \
  X(cuInit, "", unsigned)                                                                     \
  X(cuDriverGetVersion, "", int*)                                                             \
  X(cuDeviceGetCount, "", int*)                                                               \
  X(cuDeviceGet, "", int*, int)                                                               \
  X(cuDeviceGetName, "", char*, int, int)                                                     \
  X(cuDeviceGetAttribute, "", int*, int, int)                                                 \
  X(cuDevicePrimaryCtxSetFlags, "_v2", int, unsigned)                                         \
  X(cuDevicePrimaryCtxRetain, "", CUctx_st**, int)                                            \
  X(cuCtxSetCurrent, "", CUctx_st*)                                                           \
  X(cuModuleLoadDataEx, "", CUmod_st**, const void*, unsigned, int*, void**)                  \
  X(cuModuleGetFunction, "", CUfunc_st**, CUmod_st*, const char*)                             \
  X(cuMemAlloc, "_v2", DevicePointer*, std::size_t)                                           \
  X(cuMemFree, "_v2", DevicePointer)                                                          \
  X(cuMemHostRegister, "_v2", void*, std::size_t, unsigned)                                   \
  X(cuMemHostUnregister, "", void*)                                                           \
  X(cuMemcpyHtoDAsync, "_v2", DevicePointer, const void*, std::size_t, CUstream_st*)          \
  X(cuMemcpyDtoHAsync, "_v2", void*, DevicePointer, std::size_t, CUstream_st*)                \
  X(cuMemsetD8Async, "", DevicePointer, unsigned char, std::size_t, CUstream_st*)             \
  X(cuStreamCreate, "", CUstream_st**, unsigned)                                              \
  X(cuStreamDestroy, "_v2", CUstream_st*)                                                     \
  X(cuStreamSynchronize, "", CUstream_st*)                                                    \
  X(cuEventCreate, "", CUevent_st**, unsigned)                                                \
  X(cuEventDestroy, "_v2", CUevent_st*)                                                       \
  X(cuEventRecord, "", CUevent_st*, CUstream_st*)                                             \
  X(cuEventElapsedTime, "", float*, CUevent_st*, CUevent_st*)                                 \
  X(cuLaunchKernel, "", CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, CUstream_st*, void**, void**)
// clang-format on

// Calling a member throws RunError, with the names of the function and of the error, if it fails.
class Driver {
 public:
  template <class... Parameters>
  struct Function {
    void operator()(Parameters... arguments) const {
      const Result result = unchecked(arguments...);
      if (result != kSuccess) {
        throw RunError(fmt::format("{} failed: {}", name, driver->describe(result)));
      }
    }

    const Driver* driver;
    const char* name;
    Result (*unchecked)(Parameters...) = nullptr;
  };

  // Loads libcuda.so.1 and calls cuInit. Throws NoDriver or RunError.
  Driver();
  Driver(const Driver&) = delete;

  std::string describe(Result result) const;
  // Such as "580.65.06". Where the system does not tell, the CUDA version that it serves.
  std::string release() const;

#define ULPGATE_DECLARE(name, suffix, ...) Function<__VA_ARGS__> name{this, #name};
  ULPGATE_DRIVER_FUNCTIONS(ULPGATE_DECLARE)
#undef ULPGATE_DECLARE
};

}  // namespace ulpgate::cuda
