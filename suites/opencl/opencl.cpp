#include "suites/opencl/opencl.h"

#include <algorithm>
#include <stdexcept>

namespace ulpgate::opencl {

const Case& Shared::at(std::string_view id) const {
  const auto found = std::ranges::lower_bound(cases_, id, {}, &Case::id);
  if (found == cases_.end() || found->id != id)
    throw std::logic_error("no case " + std::string(id));
  return *found;
}

Cases all_cases(std::span<const Case> cuda_cases) {
  const Shared shared(cuda_cases);
  Cases cases;
  add_math(cases, shared);
  add_conversions(cases);
  add_integer_functions(cases);
  add_sub_groups(cases);
  for (Case& each : cases) each.cuda.reset();
  // Those that another project has added.
  std::ranges::copy_if(cuda_cases, std::back_inserter(cases),
                       [](const Case& added) { return added.opencl.has_value(); });
  return cases;
}

}  // namespace ulpgate::opencl
