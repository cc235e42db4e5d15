// The steps of `ulpgate calibrate`, with their files, messages and exit statuses.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "harness/calibrate/card.h"
#include "reports/summary.h"

namespace ulpgate::calibrate {

enum class Step : std::uint8_t { all, record, fit, verify, replay };

struct Options {
  Step step = Step::all;
  std::string folder = "calibration";
  std::string profile;  // What to verify or replay; empty for the folder's own.
  int input_bits = kAllInputBits;
  bool overwrite = false;  // Whether what a card gave earlier may be replaced.
};

// Calls `open_card` once at most, and only for a step that needs one.
Status run_steps(const Options& options, const std::function<Card&()>& open_card,
                 std::ostream& out);

}  // namespace ulpgate::calibrate
