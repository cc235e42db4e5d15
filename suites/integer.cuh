// Gives the integer intrinsics that need it a signature of plain words.
#pragma once

namespace ulpgate {

// A base beyond 31 is undefined.
__device__ inline unsigned fns(unsigned mask, unsigned base, int offset) {
  return __fns(mask, base % 32, offset);
}

// A compiler may make this one maximum of three.
__device__ inline int max_abs(int x, int y) { return max(abs(x), y); }

#if __CUDA_ARCH__ >= 610
// The overloads that take vectors.
#define ULPGATE_DOT(name, Word, First, Bytes)                       \
  __device__ inline Word name##_vectors(Word x, Word y, Word sum) { \
    return __##name(join<First>(x), join<Bytes>(y), sum);           \
  }
ULPGATE_DOT(dp4a, int, char4, char4)
ULPGATE_DOT(dp4a, unsigned, uchar4, uchar4)
ULPGATE_DOT(dp2a_lo, int, short2, char4)
ULPGATE_DOT(dp2a_lo, unsigned, ushort2, uchar4)
ULPGATE_DOT(dp2a_hi, int, short2, char4)
ULPGATE_DOT(dp2a_hi, unsigned, ushort2, uchar4)
#endif

}  // namespace ulpgate
