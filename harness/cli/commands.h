// The commands of `ulpgate`. Each has a file of its own, and main.cpp lists them.
#pragma once

#include "harness/cli/command.h"

namespace ulpgate {

Command list_command();
Command run_command();
Command eval_command();
Command search_command();
Command bench_command();
Command devices_command();
Command diff_command();
Command merge_command();
Command report_command();
Command triage_command();
Command calibrate_command();
Command cross_check_command();

}  // namespace ulpgate
