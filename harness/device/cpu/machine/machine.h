// Runs a decoded kernel over a grid.
#pragma once

#include "harness/device/cpu/code.h"
#include "harness/device/cpu/executor.h"

namespace ulpgate::ptx {

// The dispatch has been checked against the kernel. Throws Fault.
void execute(const Executable& executable, const Dispatch& dispatch);

}  // namespace ulpgate::ptx
