#include "harness/search/leads.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/random.h"
#include "reference/real.h"

namespace ulpgate {

// A cell is a part of a binade for each argument, and a binade of the result: an error in ulp
// peaks at the top of each of those.
std::uint64_t Leads::cell_of(const Lead& lead) const {
  std::uint64_t cell = 0;
  const auto add = [&](double value, int fraction_bits) {
    cell = Random(cell ^ std::bit_cast<Bits>(value) >> (kF64.precision - 1 - fraction_bits)).bits();
  };
  for (std::size_t i = 0; i < formats_.size(); ++i) {
    add(to_double(*formats_[i], lead.input[i]), formats_.size() == 1 ? 3 : 1);
  }
  add(lead.result, 0);
  return cell;
}

void Leads::offer(const Lead& lead) {
  if (lead.ulp == 0) return;
  Lead& kept = cells_.try_emplace(cell_of(lead), lead).first->second;
  if (lead.ulp > kept.ulp) kept = {lead.input, lead.result, lead.ulp, kept.effort};
}

void Leads::charge(const Lead& followed, std::uint64_t effort) {
  if (const auto found = cells_.find(cell_of(followed)); found != cells_.end()) {
    found->second.effort += effort;
  }
}

void Leads::keep_best(std::size_t count) {
  if (cells_.size() <= count) return;
  const std::vector<Lead> best = ranked(0, count);
  cells_.clear();
  for (const Lead& lead : best) offer(lead);
}

std::vector<Lead> Leads::ranked(double optimism, std::size_t count) const {
  // An error is a sum of a few roundings, so its maximum is approached like a root of the effort.
  // Square roots are the same on every host.
  std::vector<std::pair<double, const Lead*>> scored;
  for (const auto& [cell, lead] : cells_) {
    const double shortfall = 1 / std::sqrt(std::sqrt(static_cast<double>(lead.effort)));
    scored.emplace_back(lead.ulp * (1 + optimism * shortfall), &lead);
  }
  const auto end = scored.begin() + static_cast<std::ptrdiff_t>(std::min(count, scored.size()));
  std::partial_sort(scored.begin(), end, scored.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second->input < b.second->input;
  });
  std::vector<Lead> best;
  for (auto each = scored.begin(); each != end; ++each) best.push_back(*each->second);
  return best;
}

}  // namespace ulpgate
