// Power series that start with 1, each given by the ratio of its k-th coefficient to the one
// before.
#pragma once

#include "reference/complex/big.h"

namespace ulpgate::ref::series {

using Ratio = Big (*)(const Big& k);

inline Big expm1_over_x(const Big& k) { return 1 / (k + 1); }
// These are in x^2.
inline Big cosine(const Big& k) { return -1 / (2 * k * (2 * k - 1)); }
inline Big sine_over_x(const Big& k) { return -1 / (2 * k * (2 * k + 1)); }
inline Big atanh_over_x(const Big& k) { return (2 * k - 1) / (2 * k + 1); }

}  // namespace ulpgate::ref::series
