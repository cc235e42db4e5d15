// Fits cases to an OpenCL device: one variant for each vector width, under its rules for
// subnormals.
#pragma once

#include <span>
#include <vector>

#include "harness/run/runner.h"

namespace ulpgate {

// The widths that a run takes: those asked for, or else scalars and one vector width.
std::vector<unsigned> widths_of(const DeviceInfo& device, const RunOptions& options);

class Variants {
 public:
  // On another device these are the cases themselves. Throws UsageError for a width that it lacks.
  Variants(const DeviceInfo& device, std::span<const Case* const> cases, const RunOptions& options);
  Variants(const Variants&) = delete;

  std::span<const Case* const> cases() const { return cases_; }

 private:
  std::vector<Case> fitted_;
  std::vector<const Case*> cases_;
};

// Why the OpenCL device cannot have this variant; empty if it can.
std::string what_it_lacks(const DeviceInfo& device, const Case& variant);

}  // namespace ulpgate
