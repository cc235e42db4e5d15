// The `ulpgate` program.
#include "harness/cli/program.h"

int main(int argc, char** argv) { return ulpgate::run_ulpgate(argc, argv); }
