#include "harness/cli/stated_bound.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include "reference/errors.h"

namespace ulpgate {
namespace {

Tolerance parse_tolerance(const std::string& text) {
  Tolerance tolerance;
  std::map<std::string, double*> unused{{"steps", &tolerance.steps},
                                        {"ulp", &tolerance.ulp},
                                        {"normwise", &tolerance.normwise},
                                        {"absolute", &tolerance.absolute},
                                        {"relative", &tolerance.relative}};
  std::istringstream parts(text);
  for (std::string part; std::getline(parts >> std::ws, part, ',');) {
    double amount = -1;
    const char* const first = part.data();
    const char* const end = first + part.size();
    std::string unit(std::from_chars(first, end, amount).ptr, end);
    std::erase(unit, ' ');
    const auto measure = unused.extract(unit == "step" ? "steps" : unit);
    if (measure.empty() || !std::isfinite(amount) || amount < 0) break;
    *measure.mapped() = amount;
    if (parts.eof()) return tolerance;
  }
  throw UsageError(fmt::format(
      "--bound: '{}' is not a bound such as 1.5ulp or 3steps,1e-7absolute: the units are steps, "
      "ulp, normwise, absolute and relative, each at most once",
      text));
}

}  // namespace

Bound stated_bound(const std::string& text, std::span<const Case* const> cases) {
  const Tolerance tolerance = parse_tolerance(text);
  for (const Case* subject : cases) {
    if (std::ranges::all_of(subject->references, [](const Function& f) { return !!f.bits; })) {
      throw UsageError(fmt::format("--bound: {} is judged bit for bit", subject->id));
    }
  }
  return {{.tolerance = tolerance, .source = "stated with --bound"}};
}

}  // namespace ulpgate
