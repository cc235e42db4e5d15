// The inputs at which a conversion changes its result, and NaNs with every kind of payload.
#pragma once

#include "suites/case.h"

namespace ulpgate::narrow {

// Each midpoint of `to`, and for a directed rounding each of its values too, between its two
// neighbours in `from`. A destination of more than 16 bits gets a few from an end of its binades.
// Each of the argument's scalars gets all of them.
std::vector<Run> conversion_runs(const Format& from, std::size_t scalars, const Format& to,
                                 Rounding rounding);

}  // namespace ulpgate::narrow
