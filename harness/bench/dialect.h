// The parts of a timing kernel that CUDA C++ and OpenCL C spell differently.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "harness/bench/loop_kernel.h"

namespace ulpgate {

// An unsigned variable that holds one scalar, or an OpenCL vector of them.
struct Word {
  std::string name;
  std::size_t bits = 0;
};

class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual std::size_t argument_bits(const Format& format) const = 0;
  virtual std::size_t result_bits(const Format& format) const = 0;
  virtual std::string type(std::size_t bits) const = 0;
  virtual std::string converted(const std::string& value, std::size_t bits) const = 0;

  // The body has `control`, and these two.
  virtual std::string kernel(const std::string& name, const std::string& body) const = 0;
  virtual std::string load(std::size_t column, std::size_t offset) const = 0;
  virtual std::string store(const std::string& sum) const = 0;

  // Statements that declare the results.
  virtual std::string call(const std::string& callable, std::span<const Word> arguments,
                           std::span<const Word> results) const = 0;
  virtual std::string stand_in(const Word& from, std::span<const Word> arguments,
                               std::span<const Word> results) const = 0;
};

// The call outlives the dialect.
std::unique_ptr<Dialect> cuda_dialect(const TimedCall& call);
std::unique_ptr<Dialect> opencl_dialect(const TimedCall& call);

}  // namespace ulpgate
