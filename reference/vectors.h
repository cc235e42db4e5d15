// Compiles a scalar loop for each instruction set, and runs the best one that the host has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace ulpgate {

enum class Vectors : std::uint8_t { baseline, avx2, avx512 };
// Highway's choice, so that a test which narrows that narrows this too.
Vectors host_vectors();

namespace vectors {

// The body is a copy, so that no store can alias what it has captured.
template <class Body>
[[gnu::always_inline]] inline void loop(std::size_t count, const Body body) {
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (std::size_t i = 0; i < count; ++i) body(i);
}

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,fma"), gnu::flatten]] void loop_avx2(std::size_t count, const Body& body) {
  loop(count, body);
}

template <class Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma"), gnu::flatten]] void loop_avx512(
    std::size_t count, const Body& body) {
  loop(count, body);
}
#endif

}  // namespace vectors

// Calls body(i) for each i below `count`. It vectorises if the body has no branches and captures by
// value. No call may read what another writes.
template <class Body>
void for_each_index(std::size_t count, const Body& body) {
#ifdef __x86_64__
  const Vectors best = host_vectors();
  if (best == Vectors::avx512) return vectors::loop_avx512(count, body);
  if (best == Vectors::avx2) return vectors::loop_avx2(count, body);
#endif
  vectors::loop(count, body);
}

// An index for each argument of an operation whose arguments are all of one type.
template <class Operation, class Scalar, class... More>
constexpr auto argument_indices() {
  if constexpr (std::is_invocable_v<Operation, Scalar, More...>) {
    return std::index_sequence_for<Scalar, More...>{};
  } else {
    return argument_indices<Operation, Scalar, Scalar, More...>();
  }
}

}  // namespace ulpgate
