// Writes the kernel that times a case: loops around its call, and the same loops without it.
//
// Every argument is its input XOR (the last result AND a zero that the compiler cannot see). So
// inputs stay as they are, but no call can be dropped, shared or moved out of the loop.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suites/case.h"

namespace ulpgate {

enum class Pace : std::uint8_t {
  throughput,  // The calls of a trip are independent.
  latency,     // Each call waits for the last.
};
inline constexpr unsigned kCallsPerTrip = 4;
// What an empty loop has in place of a call, for each scalar result. ptxas removes them.
inline constexpr unsigned kStandInInstructions = 3;

struct TimedCall {
  Language language = Language::cuda;
  unsigned width = 1;  // Of OpenCL's vectors.
  Signature signature;
  std::vector<std::string> expressions;  // By argument; empty for one that is made of scalars.
  std::vector<const Format*> scalars;
  std::size_t loaded = 0;  // So many of those are loaded. The rest are these constants.
  Values constants{};
};

// Empty for a case that is not one call. In mode literal, the arguments after the first are the
// constants in `example`; were all constant, no work would be left.
std::optional<TimedCall> timed_call(const Case& subject, Language language, Mode mode,
                                    const Values& example);

// The kernel's columns are the loaded scalars, with a workload at their start; a column of 64 bits
// that starts with loop_number(), the trips and then zeros; and a result of 64 bits, which is the
// sum of each chain's last results.
std::string loop_kernel(const std::string& name, const TimedCall& call,
                        const std::string& callable);
constexpr unsigned loop_number(Pace pace, bool empty) {
  return 2 * static_cast<unsigned>(pace) + (empty ? 1 : 0);
}

}  // namespace ulpgate
