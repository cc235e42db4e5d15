// The suites that make up the catalog. Each appends its cases.
#pragma once

#include <vector>

#include "suites/case.h"

namespace ulpgate {

void add_fast_suite(std::vector<Case>& cases);
void add_integer_suite(std::vector<Case>& cases);
void add_ptx_suite(std::vector<Case>& cases);
void add_rounded_suite(std::vector<Case>& cases);
void add_math_suite(std::vector<Case>& cases);
void add_math_mode_bounds(std::vector<Case>& cases);  // To the math suite's cases.
void add_complex_suite(std::vector<Case>& cases);     // After those two.
void add_warp_suite(std::vector<Case>& cases);
void add_reinterpret_suite(std::vector<Case>& cases);
void add_half_cases(std::vector<Case>& cases);  // The math suite's, for f16 and bf16.
void add_convert_suite(std::vector<Case>& cases);
void add_regression_suite(std::vector<Case>& cases);

}  // namespace ulpgate
