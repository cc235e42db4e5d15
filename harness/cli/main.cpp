// The `ulpgate` program.
#include "harness/cli/commands.h"

int main(int argc, char** argv) {
  using namespace ulpgate;
  const std::vector<Command> commands{
      run_command(),       eval_command(),        list_command(),  devices_command(),
      diff_command(),      triage_command(),      merge_command(), report_command(),
      calibrate_command(), cross_check_command(),
  };
  return run_program(commands, argc, argv);
}
