// Divides the first argument's range for the error profile: finely near one, coarsely far from it.
#pragma once

#include <cstddef>

#include "reference/bound.h"

namespace ulpgate {

inline constexpr std::size_t kBins = 64;

// Bins hold whole binades. Infinities and NaNs join the outermost bin of their sign.
std::size_t bin_of(double value);
// Its finite values in this format lie within.
Interval bin_interval(std::size_t bin, const Format& format);
// The greatest finite magnitude in a bin that holds values of this floating format.
Bits largest_in_bin(std::size_t bin, const Format& format);

// Errors in the profile are coarse, so that few results need MPFR to place them.
double binned_ulp(double ulp);
// An error below this, once recorded and binned, is no more than `binned`.
double binned_ulp_limit(double binned);

}  // namespace ulpgate
