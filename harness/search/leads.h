// The inputs with the largest errors so far, one for each cell of the domain.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "reference/format.h"

namespace ulpgate {

struct Lead {
  Values input{};
  double result = 0;         // The first, correctly rounded.
  double ulp = 0;            // Normwise, for a case that is measured so.
  std::uint64_t effort = 0;  // The inputs that were tried because of its cell.
};

// Keeping one input a cell stops a single peak from crowding out all others.
class Leads {
 public:
  explicit Leads(std::span<const Format* const> formats) : formats_(formats) {}

  void offer(const Lead& lead);
  void charge(const Lead& followed, std::uint64_t effort);
  void keep_best(std::size_t count);

  // The best `count`, best first. Optimism favours the cells that have had little effort, whose
  // errors are further below what they can reach.
  std::vector<Lead> ranked(double optimism, std::size_t count) const;

 private:
  std::uint64_t cell_of(const Lead& lead) const;

  std::span<const Format* const> formats_;
  std::map<std::uint64_t, Lead> cells_;
};

}  // namespace ulpgate
