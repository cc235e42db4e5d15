// Draws the values that the lanes of a warp pass to a call.
#pragma once

#include "reference/warp.h"
#include "suites/case.h"

namespace ulpgate::warp {

using DrawValues = LaneValues (*)(Random& random, const Type& type);

// They differ from lane to lane in each half, and the two halves of each differ.
LaneValues distinct_values(Random& random, const Type& type);
// All true, all false, all but one, or mixed. A true one is seldom 1.
LaneValues predicates(Random& random, const Type& type);
// Equal, or one bit apart in one lane or in many: both zeros, say, or two NaNs.
LaneValues alike_values(Random& random, const Type& type);
// Alike, small with either sign, or of any size.
LaneValues terms(Random& random, const Type& type);

}  // namespace ulpgate::warp
