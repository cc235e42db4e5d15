// What the drivers of whole blocks share: a thread's rank, and control over what is folded.
#pragma once

namespace ulpgate {

#ifdef ULPGATE_LITERALS
constexpr bool kLiteralMode = true;
#else
constexpr bool kLiteralMode = false;
#endif

__device__ __forceinline__ unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ __forceinline__ unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ unsigned rank_in_grid() {
  return blockIdx.x * block_threads() + rank_in_block();
}

// Keeps the compiler from merging this arm of a branch with one that has another number.
template <int kNumber, class Arm>
__device__ __forceinline__ void apart(Arm arm) {
  asm volatile("// arm %0" ::"n"(kNumber) : "memory");
  arm();
  asm volatile("// end of arm %0" ::"n"(kNumber) : "memory");
}

// Passes `value` on. In mode literal it is a constant, if it is one of those listed.
template <int... kValues, class Call>
__device__ __forceinline__ void as_literal(int value, Call call) {
  if constexpr (kLiteralMode) {
    if (((value == kValues && (apart<kValues>([&] { call(kValues); }), true)) || ...)) return;
  }
  call(value);
}

}  // namespace ulpgate
