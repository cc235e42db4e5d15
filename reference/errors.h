// The two ways in which a command can end without a verdict.
#pragma once

#include <stdexcept>

namespace ulpgate {

// The user's command line or file is at fault: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The device, the toolchain or the judge could not do its work: exit status 3.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ulpgate
