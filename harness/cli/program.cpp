#include "harness/cli/program.h"

#include "harness/cli/commands.h"
#include "suites/catalog.h"

namespace ulpgate {

int run_ulpgate(int argc, char** argv, std::vector<Case> own_cases) {
  if (!own_cases.empty()) extend_catalog(std::move(own_cases));
  const std::vector<Command> commands{
      run_command(),   eval_command(),    search_command(),    bench_command(),
      list_command(),  devices_command(), diff_command(),      triage_command(),
      merge_command(), report_command(),  calibrate_command(), cross_check_command(),
  };
  return run_program(commands, argc, argv);
}

}  // namespace ulpgate
