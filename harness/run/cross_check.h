// Runs cases on two devices and finds the inputs whose result bits differ. Nothing is judged.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "harness/run/runner.h"

namespace ulpgate {

struct BitDifference {
  std::uint64_t index = 0;
  Values inputs{};
  std::array<Values, 2> got{};  // By device.
};

struct BitDifferences {
  static constexpr std::size_t kListed = 16;

  std::uint64_t count = 0;
  std::vector<BitDifference> first;  // By index.
};

struct CrossChecked {
  const Case* subject = nullptr;
  Mode mode = Mode::standard;
  std::string skipped;
  std::string error;
  bool nominal_sfu = false;  // On one side only, so that differences are to be expected.
  std::uint64_t compared = 0;
  BitDifferences values;
  BitDifferences nan_payloads;  // Both results are NaN, in a case that leaves their bits open.
};

// One for each case and mode, in order. Throws UsageError as run_cases does.
std::vector<CrossChecked> cross_check(const std::array<Device*, 2>& devices,
                                      std::span<const Case* const> cases,
                                      const RunOptions& options);

}  // namespace ulpgate
