// The reinterpret suite: one object's bits, seen as another type.
#include "suites/reinterpret/reinterpret.h"

#include "suites/suites.h"

namespace ulpgate {

void add_reinterpret_suite(std::vector<Case>& cases) {
  reinterpret::add_bit_casts(cases);
  reinterpret::add_views(cases);
  reinterpret::add_aggregates(cases);
  reinterpret::add_flattened_arrays(cases);
}

}  // namespace ulpgate
