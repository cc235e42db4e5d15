// Adds own/f32/sech and own/f64/sech to ulpgate's catalog.
#include "harness/cli/program.h"
#include "reference/functions/parts.h"
#include "suites/family.h"

int main(int argc, char** argv) {
  using namespace ulpgate;
  // expf is within 2.5 ulp, or 5 u, which the quotient does not magnify. Two roundings follow.
  const Bound bound{{.tolerance = {.ulp = 7}, .source = "derived in gate.cpp"}};

  std::vector<Case> cases;
  add_family(cases, "own",
             {.name = "sech",
              .reference = +[] { return ref::analytic(mpfr_sech); },
              .cuda = "sech",
              .f32 = bound,
              .f64 = bound,
              .typical = {{-10, 10}}});
  // NVRTC reads the header in each run, so editing it needs no rebuild.
  for (Case& made : cases) made.cuda->headers = {SECH_HEADER};
  return run_ulpgate(argc, argv, std::move(cases));
}
