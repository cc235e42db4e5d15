// Makes a reference and its estimator from one formula.
#pragma once

#include "reference/complex/batch.h"
#include "reference/complex/complex.h"
#include "reference/complex/precise.h"

namespace ulpgate::ref::complex {

Estimator estimator_of(const Definition& definition, void (*formula)(const Batch* in, Batch* out));

template <class Formula, class N>
void write_parts(const N* in, N* out) {
  const auto parts = Formula{}(in);
  if constexpr (std::is_same_v<decltype(parts), const N>) {
    out[0] = parts;
  } else {
    out[0] = parts[0];
    out[1] = parts[1];
  }
}

// For operations that MPC does quickly on any arguments.
template <class Formula>
Reference by_library(const Definition& definition, Formula /*formula*/) {
  return {parts_of(definition), estimator_of(definition, write_parts<Formula, Batch>)};
}

template <class Formula>
Reference made(Definition definition, Formula formula) {
  definition.formula = write_parts<Formula, Big>;
  return by_library(definition, formula);
}

}  // namespace ulpgate::ref::complex
