// Words the speeds in a record, and compares them with another's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/record.h"

namespace ulpgate {

// A sentence that says whose times they are.
std::string_view meaning_of_times(const Environment& environment);
// One line for each workload of each case that has a speed.
std::string speed_table(const RunRecord& run);

// Only one model of device compares with itself. The executor's times say nothing of a toolchain.
bool times_compare(const Environment& before, const Environment& after);

struct SpeedChange {
  std::vector<std::string> notes;
  bool worse = false;
  bool better = false;
  bool incomplete = false;  // The new one lacks a figure that the old one has.
};
// `tolerance` is the share by which a time or a count of instructions may grow, noise aside.
SpeedChange compare_speeds(const Speed& before, const Speed& after, bool with_times,
                           double tolerance);

}  // namespace ulpgate
