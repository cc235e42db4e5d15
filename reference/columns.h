// Makes a reference's fast path from its operation on one input.
#pragma once

#include "reference/function.h"
#include "reference/vectors.h"

namespace ulpgate {

// The operation takes one Bits for each argument.
template <class Operation>
BitModel bit_model(Operation operation) {
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return [operation](const BitColumns& in, std::size_t count, Bits* out) {
      for_each_index(count, [=](std::size_t i) { out[i] = operation(in[kIndex][i]...); });
    };
  }
  (argument_indices<Operation, Bits>());
}

// The operation takes one double for each argument, and gives a DoubleDouble.
template <class Operation>
Pointwise exact_path(Operation operation) {
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return [operation](const DoubleColumns& in, std::size_t count, double* high, double* low) {
      for_each_index(count, [=](std::size_t i) {
        const DoubleDouble value = operation(in[kIndex][i]...);
        high[i] = value.high;
        low[i] = value.low;
      });
    };
  }
  (argument_indices<Operation, double>());
}

}  // namespace ulpgate
