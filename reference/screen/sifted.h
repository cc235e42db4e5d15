// What the screen knows about the results of a block, input by input and in sum.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>

#include "reference/screen/enclosure.h"

namespace ulpgate {

// A result is settled if it certainly conforms and its distance in steps is certain.
inline constexpr std::int64_t kUnsettled = std::numeric_limits<std::int64_t>::max();

// Of each input, over all of its results: its steps or kUnsettled, and limits on its error.
struct Sifted {
  BlockOf<std::int64_t> steps;
  BlockOf<double> ulp;
  BlockOf<double> distance;  // In units of 2^distance_unit, if that is set.
  std::optional<int> distance_unit;
  bool is_blank = true;  // No result has been sifted, and the arrays mean nothing.

  // Gives every input no error, if the arrays are blank.
  void fill_blank(std::size_t count);
  // An upper limit, if the distance's unit is no more than the ulp of any input's largest part.
  double normwise(std::size_t i) const {
    return distance_unit ? std::min(ulp[i], distance[i]) : ulp[i];
  }
};

// Steps are counted in classes: 0, 1, 2, 3-4, 5-8, ...
inline constexpr std::size_t kStepClasses = 66;
inline std::size_t class_of(std::uint64_t steps) {
  return steps == 0 ? 0 : std::bit_width(steps - 1) + 1;
}

struct SiftSummary {
  std::size_t unsettled = 0;
  // The rest is of the settled inputs.
  std::array<std::uint32_t, kStepClasses> by_class{};
  std::uint64_t steps = 0;
  double ulp = 0;
  double normwise = 0;
};
SiftSummary summarise(const Sifted& sifted, std::size_t count);

}  // namespace ulpgate
