// Gives a callable's name to casts, to operators that work in place, and to calls with options.
#pragma once

#include "wrappers.cuh"

namespace ulpgate {

// clang-format off
template <class To, class From> __device__ To cast(From x) { return static_cast<To>(x); }
template <class To, class From> __device__ To assign(From x) { To to; return to = x; }

template <class T> __device__ T plus(T x) { return +x; }
template <class T> __device__ T increment(T x) { return ++x; }
template <class T> __device__ T decrement(T x) { return --x; }
template <class T> __device__ T post_increment(T x) { x++; return x; }
template <class T> __device__ T post_decrement(T x) { x--; return x; }
template <class T> __device__ T add_assign(T x, T y) { return x += y; }
template <class T> __device__ T subtract_assign(T x, T y) { return x -= y; }
template <class T> __device__ T multiply_assign(T x, T y) { return x *= y; }
template <class T> __device__ T divide_assign(T x, T y) { return x /= y; }
// clang-format on

// A cast out of range is undefined, and the compiler may drop the store of its result. Such values
// get what cvt would give, which also keeps them on the judge's fast path.
template <class To, class From>
__device__ To cast_within(From x) {
  constexpr bool kSigned = To(-1) < To(1);
  constexpr unsigned long long kTopBit = 1ULL << (8 * sizeof(To) - 1);
  constexpr From kEnd = From(kTopBit) * (kSigned ? 1 : 2);
  constexpr From kLeast = kSigned ? -kEnd : 0;
  if (x < kEnd && (x >= kLeast || x > kLeast - 1)) return static_cast<To>(x);
  if (x != x) return To(sizeof(From) == 8 || sizeof(To) == 8 ? kTopBit : 0);
  return To((kSigned ? kTopBit : 0) - (x < 0 ? 0 : 1));
}

template <auto function, auto... options, class From>
__device__ auto with(From x) {
  return function(x, options...);
}

// CUDA packs fp4 values two to a byte, and a case has a byte for each scalar.
template <class To, class From>
__device__ To repack(From from) {
  if constexpr (sizeof(To) == sizeof(From)) return from;
  constexpr bool kSpreads = sizeof(To) > sizeof(From);
  To to = 0;
  for (unsigned i = 0; i < (kSpreads ? sizeof(To) : sizeof(From)); ++i) {
    to |= (from >> i * (kSpreads ? 4 : 8) & 15) << i * (kSpreads ? 8 : 4);
  }
  return to;
}

template <auto function, auto... options, class From>
__device__ unsigned short with_nibbles_out(From x) {
  return repack<unsigned short>(function(x, options...));
}

template <auto function, auto... options>
__device__ auto with_nibbles_in(unsigned short x) {
  return function(repack<unsigned char>(x), options...);
}

// The constructors and conversion operators of a class such as __nv_fp8_e4m3.
template <class Class, class Bytes, class From>
__device__ Bytes construct(From x) {
  return repack<Bytes>(Class(x).__x);
}

template <class Class, class To, class Bytes>
__device__ To cast_from(Bytes bytes) {
  Class x;
  x.__x = repack<decltype(x.__x)>(bytes);
  return static_cast<To>(x);
}

}  // namespace ulpgate
