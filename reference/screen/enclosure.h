// Intervals that hold the exact values of a block of consecutive inputs.
#pragma once

#include <array>
#include <cstddef>

#include "reference/screen/polynomial.h"

namespace ulpgate {

// Large enough to hide the work done once a block, small enough to stay in the nearest caches.
inline constexpr std::size_t kBlock = 2048;

template <class Element>
struct alignas(64) BlockOf : std::array<Element, kBlock> {};

// Each exact value, times 2^-scale, is within absolute + relative * |high| of high + low, where
// high is that sum rounded to nearest. A NaN in `low` says that nothing is known.
struct Enclosure {
  BlockOf<double> high;
  BlockOf<double> low;
  bool has_low = false;  // Otherwise `low` is not written, and counts as zero.
  int scale = 0;
  double absolute = 0;
  double relative = 0;
};

// The block of `count` inputs that starts at this offset into the polynomial's segment.
void enclose(const Polynomial& polynomial, std::size_t offset, std::size_t count, Enclosure& out);

}  // namespace ulpgate
