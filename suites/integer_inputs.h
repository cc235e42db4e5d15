// Hard inputs for operations on 32-bit words.
#pragma once

#include "suites/case.h"

namespace ulpgate::integer_inputs {

// Puts every combination of a lane's edge values into every lane, and draws lanes that are at an
// edge or next to another argument's.
InputHints for_lanes(int lane_width, std::size_t arguments);
// Two words and a shift count, around the word's width.
InputHints for_shifts();
// Two words and a selector of their bytes.
InputHints for_selectors();
// A sparse or dense mask, a position, and a count that may reach the mask's end.
InputHints for_bit_searches();

}  // namespace ulpgate::integer_inputs
