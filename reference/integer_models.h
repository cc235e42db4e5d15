// The integer intrinsics as their manuals define them, in loops for the host's widest vectors.
#pragma once

#include "reference/function.h"

namespace ulpgate::integers {

// The operations on whole words.
enum class Word : std::uint8_t {
  leading_zeros,
  first_set,
  population,
  reversed_bits,
  reversed_bytes,
  high_product,
  absolute,
  minimum,
  maximum,
  maximum_with_magnitude,  // Of the first's magnitude and the second.
  // These are for 32 bits only.
  product_of_24_bits,
  distance_plus,
  nth_set,
  permuted_bytes,
  funnel_left,
  funnel_left_clamped,
  funnel_right,
  funnel_right_clamped,
  dot_of_bytes,
  dot_with_low_bytes,
  dot_with_high_bytes,
};
// `format` is the first argument's.
BitModel of_words(Word operation, const Format& format);

// The operations on the lanes of a 32-bit word, which may be a single one.
enum class Lane : std::uint8_t {
  absolute,
  negated,
  sum,
  difference,
  distance,
  half_sum_down,
  half_sum_up,
  half_sum_away,  // From zero.
  minimum,
  maximum,
  minimum_of_three,
  maximum_of_three,
  minimum_with_sum,  // Of the third and the wrapped sum of the first two.
  maximum_with_sum,
  equal,
  unequal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
};

// How the lanes' exact values make the result.
enum class Packing : std::uint8_t {
  wrapped,
  saturated,
  rectified,  // No less than zero.
  as_masks,   // A true lane is all ones.
  added_up,
  lowest_alone,
  highest_alone,
};
BitModel of_lanes(Lane operation, const Format& lane, Packing packing = Packing::wrapped);
std::size_t argument_count(Lane operation);

}  // namespace ulpgate::integers
