// Reads and writes a value at any offset of an array of bytes, in each memory space.
#pragma once

#include "group.cuh"

namespace ulpgate {

// As views.cpp has them.
enum MemorySpace : unsigned char { kGlobal, kShared, kLocal, kConstant };
constexpr int kViewedBytes = 256;

struct alignas(32) ViewedBytes {
  unsigned char at[kViewedBytes];
};

__device__ constexpr ViewedBytes counting_bytes() {
  ViewedBytes bytes{};
  for (int i = 0; i < kViewedBytes; ++i) bytes.at[i] = i;
  return bytes;
}
__constant__ ViewedBytes constant_bytes = counting_bytes();

template <class T>
__device__ T view(const unsigned char* bytes, unsigned offset) {
  T value;
  if (offset % alignof(T) == 0) {
    apart<0>([&] { value = *reinterpret_cast<const T*>(bytes + offset); });
  } else {
    memcpy(&value, bytes + offset, sizeof(value));
  }
  return value;
}

template <class T>
__device__ void store(unsigned char* bytes, unsigned offset, T value) {
  if (offset % alignof(T) == 0) {
    apart<0>([&] { *reinterpret_cast<T*>(bytes + offset) = value; });
  } else {
    memcpy(bytes + offset, &value, sizeof(value));
  }
}

// By name, so that components in the wrong order are seen.
template <class T>
__device__ void take_apart(const T& value, T& only) {
  only = value;
}
template <class Vector, class Part, class... Rest>
__device__ auto take_apart(const Vector& value, Part& x, Rest&... rest) -> decltype(void(value.x)) {
  Part* const parts[] = {&x, &rest...};
  x = value.x;
  if constexpr (sizeof...(rest) > 0) *parts[1] = value.y;
  if constexpr (sizeof...(rest) > 1) *parts[2] = value.z;
  if constexpr (sizeof...(rest) > 2) *parts[3] = value.w;
}

// Not inlined, so that it is compiled once and not for each kernel.
inline __device__ __noinline__ void copy_bytes(ViewedBytes& to, const unsigned char* from) {
  to = *reinterpret_cast<const ViewedBytes*>(from);
}

template <class T, class Access>
__device__ __forceinline__ void at_offset(unsigned offset, Access access) {
  as_literal<0, 1, 2 * sizeof(T), kViewedBytes - sizeof(T)>(offset, access);
}

// Each thread brings one byte of the block's array, and reads at an offset of its own.
template <class T, class F, class... Parts>
__device__ void drive_view(F f, unsigned char space, const unsigned char& byte, unsigned offset,
                           Parts&... parts) {
  __shared__ ViewedBytes shared;
  ViewedBytes local;
  const unsigned char* const global = &byte - threadIdx.x;
  const auto read = [&](const unsigned char* bytes) {
    at_offset<T>(offset, [&](unsigned at) { take_apart(T(f(bytes, at)), parts...); });
  };
  if (space == kGlobal) {
    apart<kGlobal>([&] { read(global); });
  } else if (space == kShared) {
    shared.at[threadIdx.x] = byte;
    __syncthreads();
    apart<kShared>([&] { read(shared.at); });
  } else if (space == kLocal) {
    copy_bytes(local, global);
    apart<kLocal>([&] { read(local.at); });
  } else {
    apart<kConstant>([&] { read(constant_bytes.at); });
  }
}

// Each thread fills one word of the array with `guard`, and reports it after the nearest write.
template <class T, class F>
__device__ void store_and_report(F f, unsigned char space, unsigned guard, unsigned offset, T value,
                                 unsigned& word) {
  __shared__ ViewedBytes shared;
  ViewedBytes local;
  const auto write = [&](unsigned char* bytes, bool is_writer) {
    void* const own = __builtin_assume_aligned(bytes + threadIdx.x * sizeof(word), sizeof(word));
    memcpy(own, &guard, sizeof(guard));
    __syncthreads();
    if (is_writer) at_offset<T>(offset, [&](unsigned at) { f(bytes, at, value); });
    __syncthreads();
    unsigned after;
    memcpy(&after, own, sizeof(after));
    word = after;
  };
  const bool holds_first_byte = offset / sizeof(word) == threadIdx.x;
  if (space == kGlobal) {
    auto* const global = reinterpret_cast<unsigned char*>(&word - threadIdx.x);
    apart<kGlobal>([&] { write(global, holds_first_byte); });
  } else if (space == kShared) {
    apart<kShared>([&] { write(shared.at, holds_first_byte); });
  } else {
    apart<kLocal>([&] { write(local.at, true); });
  }
}

template <class T, class... Parts>
struct Storing {
  template <class F>
  static __device__ void drive(F f, unsigned char space, unsigned guard, unsigned offset,
                               Parts... parts, unsigned& word) {
    store_and_report(f, space, guard, offset, T{parts...}, word);
  }
};

}  // namespace ulpgate
