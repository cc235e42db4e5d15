// Passes structs and unions to kernels, and to and from functions that are not inlined.
#pragma once

#include "aggregate_types.cuh"
#include "group.cuh"

namespace ulpgate::aggregates {

// The asm keeps the compiler from seeing that this only copies.
template <class T>
__device__ __noinline__ T round_trip(T aggregate) {
  asm volatile("" ::: "memory");
  return aggregate;
}

template <class T>
__device__ __noinline__ Piece piece_of_copy(T aggregate, unsigned wanted) {
  return piece_of(aggregate, wanted);
}

template <class T>
__device__ Piece piece_after_calls(const T& aggregate, unsigned wanted) {
  return piece_of_copy(round_trip(aggregate), wanted);
}

// The bytes after the one copied are padding in one member, and live in the other.
inline __device__ unsigned copy_first_byte(unsigned word) {
  const Overlaid source{{word, word, word, word}};
  Overlaid copy{};
  memcpy(&copy, &source, 1);
  return copy.words[0];
}

template <class F, class T>
__device__ void drive_parameter(F f, const T& parameter, unsigned char wanted, Piece& result) {
  as_literal<0, 1, 2, 3>(wanted, [&](unsigned which) { result = f(parameter, which); });
}

template <class T, class F>
__device__ void drive_call(F f, bool is_constant, Piece seed, unsigned char wanted, Piece& result) {
  if (is_constant) {
    constexpr T kConstant = T::example();
    apart<0>([&] { drive_parameter(f, kConstant, wanted, result); });
    return;
  }
  T aggregate{};
  fill(aggregate, seed);
  drive_parameter(f, aggregate, wanted, result);
}

template <class T, class F>
__device__ void drive_layout(F f, unsigned char wanted, Piece& result) {
  drive_parameter(f, T{}, wanted, result);
}

}  // namespace ulpgate::aggregates
