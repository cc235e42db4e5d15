// The forms that bounds take in the OpenCL C specification, for the full profile.
#pragma once

#include "reference/bound.h"

namespace ulpgate::opencl {

// In ulp from the exact value. Zero is correctly rounded, and infinity is no bound.
Bound ulps(double count, std::string_view source = "OpenCL C 3.0, Relative Error as ULPs");

// The arguments at which the specification prescribes a result, so that no error is allowed.
enum Prescribed : std::uint8_t {
  kAtZero = 1,
  kAtOne = 2,
  kAtTwo = 4,
  kAtInfinity = 8,
  kAtSecondZero = 16,
  kAtSecondInfinity = 32,
};
Bound prescribed_results(int where);

// What replaces an f32 function's bound in mode fast-math. Empty if nothing does.
Bound relaxed_bound(std::string_view name);

inline Bound operator+(Bound first, const Bound& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

}  // namespace ulpgate::opencl
