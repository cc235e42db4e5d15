// Fits a profile to a recording, and checks it against everything that was recorded.
#pragma once

#include "harness/calibrate/comparison.h"
#include "harness/calibrate/recording.h"
#include "harness/device/cpu/sfu/profile.h"

namespace ulpgate::calibrate {

struct Fit {
  sfu::Profile profile;                 // Never measured: only a verification makes it that.
  std::vector<Comparison> comparisons;  // One for each of all_forms().

  std::uint64_t mismatches() const;
};

// Throws UsageError if the recording lacks a row.
Fit fit(const Recording& recording);

}  // namespace ulpgate::calibrate
