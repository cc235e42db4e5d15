#include "reports/record.h"

#include <array>
#include <tuple>

#include "reference/names.h"

namespace ulpgate {

constexpr std::array<std::string_view, 7> kVerdictNames{"pass",         "fail", "xfail", "xpass",
                                                        "inconclusive", "skip", "error"};

std::string_view name_of(Verdict verdict) {
  return kVerdictNames[static_cast<std::size_t>(verdict)];
}
Verdict parse_verdict(std::string_view name) {
  return parse_name<Verdict>(kVerdictNames, "verdict", name);
}

bool is_worse(const Witness& a, const Witness& b) {
  const auto rank = [](const Witness& witness) {
    const bool special = !witness.wrong_special.empty();
    return std::tuple(witness.failed && !witness.expected, witness.failed, special,
                      special ? 0 : witness.ulp, ~witness.index);
  };
  return rank(a) > rank(b);
}

}  // namespace ulpgate
