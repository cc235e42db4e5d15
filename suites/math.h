// What the parts of the math suite share.
#pragma once

#include "suites/family.h"

namespace ulpgate::math {

using Cases = std::vector<Case>;

inline void add(Cases& cases, const Family& family) { add_family(cases, "math", family); }

void add_exact_operations(Cases& cases);

}  // namespace ulpgate::math
