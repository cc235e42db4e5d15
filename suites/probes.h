// Kernels of one or two instructions, for the behaviour that executors of PTX get wrong. They have
// no reference: the cross-check compares them between devices.
#pragma once

#include <vector>

#include "suites/case.h"

namespace ulpgate {

const std::vector<Case>& probes();

}  // namespace ulpgate
