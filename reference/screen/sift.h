// Compares a block of results with what is known of their exact values, in vectors.
#pragma once

#include <cstdint>
#include <optional>

#include "reference/measure.h"
#include "reference/screen/sifted.h"

namespace ulpgate {

// A block in which every result is settled, and at most two steps off.
struct Glance {
  std::size_t one_step = 0;
  std::size_t two_steps = 0;
  double ulp = 0;  // No result's error is larger.
};

// Of each input, over the results glanced at so far.
using GlancedSteps = BlockOf<std::uint32_t>;

// glance.cpp. The common case at its fastest: normal f32 results, rounded to nearest. It raises the
// entries of `each`, if that is given.
std::optional<Glance> glance_at_f32(const Enclosure& exact, const std::byte* got, std::size_t count,
                                    const Tolerance& tolerance, GlancedSteps* each);

// identical.cpp

// Whether each f32 or f64 result is its exact value itself, for an enclosure with no radius and no
// scale.
bool are_identical(const ResultRules& rules, const Enclosure& exact, const std::byte* got,
                   std::size_t count);
// The integer results for such an enclosure, saturated. Where a value is not a whole number, the
// entry is one that differs from the result.
void integers_of(const Format& format, const Enclosure& exact, const std::byte* got,
                 std::size_t count, BlockOf<Bits>& out);
bool are_wanted(const BlockOf<Bits>& want, const std::byte* got, std::size_t bytes,
                std::size_t count);

// sift.cpp

// Raises the entries of `out` to what this column of floating results gives. The tolerance's
// `normwise` applies to the distance, if `out` has a unit for that.
void sift(const ResultRules& rules, const Enclosure& exact, const std::byte* got, std::size_t count,
          const Tolerance& tolerance, Sifted& out);
// No more than the ulp_exponent of any exact value.
int least_unit(const Format& format, const Enclosure& exact, std::size_t count);

inline Bits element(const std::byte* column, std::size_t bytes, std::size_t index) {
  Bits bits = 0;
  if (bytes == 8) __builtin_memcpy(&bits, column + index * 8, 8);
  if (bytes == 4) __builtin_memcpy(&bits, column + index * 4, 4);
  if (bytes == 2) __builtin_memcpy(&bits, column + index * 2, 2);
  if (bytes == 1) __builtin_memcpy(&bits, column + index, 1);
  return bits;
}

}  // namespace ulpgate
