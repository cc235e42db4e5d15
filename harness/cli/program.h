// The `ulpgate` program as a function, for projects that have cases of their own.
#pragma once

#include <vector>

#include "suites/case.h"

namespace ulpgate {

// Adds the cases to the catalog, runs the command line and returns its exit status. Call it once.
// Throws UsageError if one of the ids is taken.
int run_ulpgate(int argc, char** argv, std::vector<Case> own_cases = {});

}  // namespace ulpgate
