// The parts of the reinterpret suite. Each appends its cases.
#pragma once

#include "suites/case.h"

namespace ulpgate::reinterpret {

void add_bit_casts(std::vector<Case>& cases);
void add_views(std::vector<Case>& cases);
void add_aggregates(std::vector<Case>& cases);
void add_flattened_arrays(std::vector<Case>& cases);

}  // namespace ulpgate::reinterpret
