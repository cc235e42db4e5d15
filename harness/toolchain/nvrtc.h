// NVIDIA's run-time compiler, loaded from one installation.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "harness/device/device.h"

namespace ulpgate {

struct Code {
  std::string ptx;
  std::string cubin;  // Empty unless the flags name a real architecture.
  std::string log;    // The cache does not keep it with the code.
};

class Nvrtc {
 public:
  explicit Nvrtc(const std::string& library);  // Throws RunError.

  // Changes when the library or its builtins library is replaced.
  const std::string& identity() const { return identity_; }
  // Several threads may call it at once. Throws CompileError.
  Code compile(const Source& source, const std::vector<std::string>& flags) const;

 private:
  using Program = void*;
  struct Output {
    int (*size)(Program, std::size_t*) = nullptr;
    int (*copy)(Program, char*) = nullptr;
  };

  void check(int result, const char* call) const;
  std::string read(Program program, const Output& output) const;

  int (*create_)(Program*, const char*, const char*, int, const char* const*,
                 const char* const*) = nullptr;
  int (*compile_)(Program, int, const char* const*) = nullptr;
  int (*destroy_)(Program*) = nullptr;
  const char* (*error_text_)(int) = nullptr;
  Output log_, ptx_, cubin_;
  Version release_;
  std::string identity_;
};

}  // namespace ulpgate
