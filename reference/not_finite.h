// For inputs at which a specification rules out a finite value, but leaves open which parts are
// NaN and which are infinite.
#pragma once

#include "reference/bound.h"

namespace ulpgate {

// Unmeasured, but not any result: one that is finite in every part is measured after all.
inline constexpr Tolerance kNotFinite{.unmeasured = true};

}  // namespace ulpgate
