// The part of OpenCL 1.2 that ulpgate calls, through the ICD loader, which is loaded at run time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string>
#include <string_view>

#include "reference/errors.h"

namespace ulpgate::opencl {

// clang-format off
#define ULPGATE_OPENCL_FUNCTIONS(X)                                                              \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                  \
  X(clCreateContext) X(clCreateProgramWithSource) X(clBuildProgram) X(clGetProgramBuildInfo)     \
  X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg)                                \
  X(clCreateCommandQueue) X(clReleaseCommandQueue) X(clFinish)                                   \
  X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)       \
  X(clEnqueueWriteBuffer) X(clEnqueueReadBuffer) X(clEnqueueFillBuffer) X(clEnqueueNDRangeKernel) \
  X(clGetEventProfilingInfo) X(clWaitForEvents) X(clReleaseEvent)
// clang-format on

std::string failure_text(std::string_view function, cl_int error);

// Calls throw RunError, with the names of the function and of the error.
template <class Function>
struct Checked {
  const char* name;
  Function* unchecked = nullptr;

  template <class... Arguments>
  void operator()(Arguments... arguments) const {
    check(unchecked(arguments...));
  }

  // For a function that returns an object, and whose last parameter takes the error.
  template <class... Arguments>
  auto make(Arguments... arguments) const {
    cl_int error = CL_SUCCESS;
    const auto made = unchecked(arguments..., &error);
    check(error);
    return made;
  }

  // For a clGet*Info function.
  template <class Value, class... Arguments>
  Value value(Arguments... arguments) const {
    Value found{};
    (*this)(arguments..., sizeof found, &found, nullptr);
    return found;
  }

  template <class... Arguments>
  std::string text(Arguments... arguments) const {
    std::size_t size = 0;
    (*this)(arguments..., 0, nullptr, &size);
    std::string found(size + 1, '\0');
    (*this)(arguments..., size, found.data(), nullptr);
    found.resize(found.find('\0'));
    return found;
  }

  void check(cl_int error) const {
    if (error != CL_SUCCESS) throw RunError(failure_text(name, error));
  }
};

struct Api {
  Api();  // Throws remote::NoDriver if there is no loader.

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a member's name.
#define ULPGATE_DECLARE(name) Checked<decltype(::name)> name{#name};
  ULPGATE_OPENCL_FUNCTIONS(ULPGATE_DECLARE)
#undef ULPGATE_DECLARE
};

}  // namespace ulpgate::opencl
