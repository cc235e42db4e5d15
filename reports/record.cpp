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

void apply_allowances(CaseRecord& record, bool is_whole) {
  const auto raise = [&](Verdict verdict, std::string reason) {
    constexpr std::array kOrder{Verdict::pass, Verdict::xfail, Verdict::inconclusive,
                                Verdict::xpass, Verdict::fail};
    if (std::ranges::find(kOrder, verdict) <= std::ranges::find(kOrder, record.verdict)) return;
    record.verdict = verdict;
    record.reason = std::move(reason);
  };
  for (const Allowance& allowance : record.allowances) {
    if (allowance.max_failed && allowance.failed > *allowance.max_failed) {
      raise(Verdict::fail, fmt::format("{} inputs fail, and {} allows {}", allowance.failed,
                                       allowance.origin, *allowance.max_failed));
    } else if (allowance.failed > 0) {
      raise(Verdict::xfail, allowance.reason);
    } else if (allowance.due && is_whole) {
      raise(Verdict::xpass, fmt::format("{} expects a failure that did not show: {}",
                                        allowance.origin, allowance.reason));
    }
  }
}

bool is_worse(const Witness& a, const Witness& b) {
  const auto rank = [](const Witness& witness) {
    const bool special = !witness.wrong_special.empty();
    return std::tuple(witness.failed && !witness.expected, witness.failed, special,
                      special ? 0 : witness.normwise.value_or(witness.ulp), ~witness.index);
  };
  return rank(a) > rank(b);
}

}  // namespace ulpgate
