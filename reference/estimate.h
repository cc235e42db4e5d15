// Exact values known to about 95 bits, at any inputs: a fast path that needs no runs.
#pragma once

#include <span>

#include "reference/function.h"
#include "reference/measure.h"

namespace ulpgate {

// (high + low) * 2^exponent, within `error` of it relatively. `high` is that sum rounded to
// nearest, and is from 1 to 2 in magnitude, or zero, or NaN. A NaN in `error` says that nothing is
// known.
struct Estimate {
  double high = 0;
  double low = 0;
  double error = 0;
  int exponent = 0;
};

inline constexpr std::size_t kEstimateBatch = 64;
inline constexpr std::size_t kMaxEstimated = 2;

// One value of each input of a batch.
struct alignas(64) Estimates {
  std::array<double, kEstimateBatch> high;
  std::array<double, kEstimateBatch> low;
  std::array<double, kEstimateBatch> error;
  std::array<std::int64_t, kEstimateBatch> exponent;

  Estimate operator[](std::size_t i) const {
    return {high[i], low[i], error[i], static_cast<int>(exponent[i])};
  }
};

// Reads a whole batch from each column, and writes one Estimates for each result.
using Estimator = std::function<void(const DoubleColumns& in, Estimates* out)>;

struct EstimatedPart {
  const Estimator* estimator = nullptr;
  std::size_t index = 0;  // Of the result.
};

// Limits on an ulp_exponent, which is in doubt next to a power of two.
struct UnitRange {
  int least = kNoOtherParts;
  int most = kNoOtherParts;
};
UnitRange norm_unit_of(const Format& format, std::span<const Estimate> parts);

// False unless all but the sizes of the errors is certain; those lie between `least` and `most`.
// For results that are rounded to nearest.
bool measure(const ResultRules& rules, Bits got, const Estimate& exact, UnitRange norm_unit,
             Measurement& least, Measurement& most);

}  // namespace ulpgate
