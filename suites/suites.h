// The suites that make up the catalog. Each appends its cases.
#pragma once

#include <vector>

#include "suites/case.h"

namespace ulpgate {

void add_math_suite(std::vector<Case>& cases);
void add_regression_suite(std::vector<Case>& cases);

}  // namespace ulpgate
