// The inputs on which a case is timed: typical ones, and those that may take a slow path.
#pragma once

#include <string>
#include <vector>

#include "harness/inputs/sampler.h"

namespace ulpgate {

inline constexpr std::size_t kWorkloadInputs = 256;

struct Workload {
  std::string name;
  std::vector<Values> inputs;  // Exactly kWorkloadInputs.
};

// `typical`, then `huge` and `subnormal` where the function has values of its own there. They are
// the same in every run, and on every device.
std::vector<Workload> domain_workloads(const Case& subject);

// The first argument is drawn from the sampler's range.
Workload range_workload(const Sampler& sampler);
// An even selection of a long list, or a short one repeated.
Workload listed_workload(const std::vector<Values>& inputs);
// Random bits, for calls that only move or compare them.
Workload random_workload();

}  // namespace ulpgate
