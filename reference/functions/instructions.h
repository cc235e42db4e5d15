// The references of single instructions, where they differ from the plain operation's.
#pragma once

#include "reference/function.h"

namespace ulpgate::ref {

// For rounding downward, under which terms that cancel give -0.
Function add_downward();
Function subtract_downward();
Function fma_downward();

// x * y + z, with the product rounded to the format first.
Function unfused_multiply_add(const Format& format);

// Within [+0, top]. That commutes with rounding if top is representable. `operation` is an exact
// one.
Function clamped(const Function& operation, double top, double for_nan);
// Clamped to [+0, 1], with +0 for NaN.
Function saturated(const Function& operation);
Function saturate();

// These order -0 below +0.
Function minimum_number();
Function maximum_number();

// x / y, except that the reciprocal of a y beyond 2^126 is zero.
Function divide_by_flushed_reciprocal();
inline constexpr double kGreatestInvertible = 0x1p126;

}  // namespace ulpgate::ref
