// Compares a block of floating results with their enclosures, in vectors.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/measure.h"
#include "reference/screen/enclosure.h"

namespace ulpgate {

// A block in which every result is settled, and at most two steps off.
struct Glance {
  std::size_t one_step = 0;
  std::size_t two_steps = 0;
  double ulp = 0;  // No result's error is larger.
};

// Of each input, over the results glanced at so far.
using GlancedSteps = BlockOf<std::uint32_t>;

// The common case at its fastest: normal f32 results, rounded to nearest. It raises the entries of
// `each`, if that is given.
std::optional<Glance> glance_at_f32(const Enclosure& exact, const std::byte* got, std::size_t count,
                                    const Tolerance& tolerance, GlancedSteps* each);
// Whether each result is its exact value itself, for an enclosure with no radius and no scale.
bool are_identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                   std::size_t count);

// A result is settled if it certainly conforms and its distance in steps is certain.
inline constexpr double kUnsettled = kInfinity;

// Of each input, over all of its results: its steps or kUnsettled, and a limit on its ulp error.
struct Sifted {
  BlockOf<double> steps;
  BlockOf<double> ulp;
};

// Raises the entries of `out` to what this column of results gives.
void sift(const ResultRules& rules, const Enclosure& exact, const std::byte* got, std::size_t count,
          const Tolerance& tolerance, Sifted& out);

struct SiftSummary {
  Glance settled;
  std::size_t further = 0;  // Settled, but more than two steps off.
  std::size_t unsettled = 0;
};
SiftSummary summarise(const Sifted& sifted, std::size_t count);

inline Bits element(const std::byte* column, std::size_t bytes, std::size_t index) {
  Bits bits = 0;
  if (bytes == 8) __builtin_memcpy(&bits, column + index * 8, 8);
  if (bytes == 4) __builtin_memcpy(&bits, column + index * 4, 4);
  if (bytes == 2) __builtin_memcpy(&bits, column + index * 2, 2);
  if (bytes == 1) __builtin_memcpy(&bits, column + index, 1);
  return bits;
}

}  // namespace ulpgate
