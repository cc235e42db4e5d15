// The bound that users state for their own function.
#pragma once

#include <span>
#include <string>

#include "suites/case.h"

namespace ulpgate {

// Reads "2ulp", or alternatives such as "3steps,1e-7absolute". Throws UsageError, also if one of
// the cases is judged bit for bit, so that the bound would do nothing.
Bound stated_bound(const std::string& text, std::span<const Case* const> cases);

}  // namespace ulpgate
