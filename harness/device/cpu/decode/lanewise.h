// Makes a vector loop from a function of 32-bit lanes that has no branches.
#pragma once

#include "harness/device/cpu/code.h"
#include "reference/vectors.h"

namespace ulpgate::ptx {

// The function also meets whatever idle lanes hold.
template <class Function>
ColumnFunction lanewise(Function function) {
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return [function](const LaneColumns& in, std::size_t count, u32* out) {
      for_each_index(count, [=](std::size_t i) { out[i] = function(in[kIndex][i]...); });
    };
  }
  (argument_indices<Function, u32>());
}

// For each part of packed operands. The function finds the part in its arguments' low bits, with
// the later parts above it.
template <class Function>
ColumnFunction partwise(const Type& type, Function function) {
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return [function, &type](const LaneColumns& in, std::size_t count, u32* out) {
      for (u32 shift = 0; shift < type.bits; shift += type.part_bits()) {
        for_each_index(count, [=, done = static_cast<u32>(low_mask(shift))](std::size_t i) {
          out[i] = (out[i] & done) | function(in[kIndex][i] >> shift...) << shift;
        });
      }
    };
  }
  (argument_indices<Function, u32>());
}

}  // namespace ulpgate::ptx
