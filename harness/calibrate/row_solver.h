// Finds the integer coefficients of one row from the bounds on its values.
#pragma once

#include <span>

#include "harness/calibrate/rows.h"

namespace ulpgate::calibrate {

// A row that meets every observation, if there is one. Otherwise one that meets most of them, so
// that the mismatches which remain point at what the datapath lacks.
sfu::Row solve_row(std::span<const Observation> observations);

}  // namespace ulpgate::calibrate
