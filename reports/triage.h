// Drafts the expectations that would cover a run's failures.
#pragma once

#include <string>

#include "reports/record.h"

namespace ulpgate {

// TOML for --expect. Each entry is as narrow as the record allows: one more failing input, or one
// more step of error, is not covered.
std::string draft_expectations(const RunRecord& run);

}  // namespace ulpgate
