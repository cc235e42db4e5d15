// The catalog as OpenCL has it: CUDA's cases under OpenCL's names and bounds, and OpenCL's own.
#pragma once

#include <span>

#include "suites/case.h"

namespace ulpgate::opencl {

using Cases = std::vector<Case>;

// The cases of CUDA's catalog, sorted by id, from which references and inputs are taken.
class Shared {
 public:
  explicit Shared(std::span<const Case> cases) : cases_(cases) {}

  const Case& at(std::string_view id) const;

 private:
  std::span<const Case> cases_;
};

Cases all_cases(std::span<const Case> cuda_cases);

void add_math(Cases& cases, const Shared& shared);
void add_conversions(Cases& cases);
void add_integer_functions(Cases& cases);
void add_sub_groups(Cases& cases);

}  // namespace ulpgate::opencl
