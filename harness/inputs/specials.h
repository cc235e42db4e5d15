// The values of a format at which code most often goes wrong.
#pragma once

#include <vector>

#include "reference/real.h"

namespace ulpgate {

// Without repeats, and the most telling first.
std::vector<Bits> special_values(const Format& format);

// Each power of two with its neighbours, in both signs, and the ties of rounding to an integer.
std::vector<Bits> edge_values(const Format& format);

}  // namespace ulpgate
