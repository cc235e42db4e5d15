// Gives names to libcu++'s complex operators, and cuComplex.h's functions libcu++'s types.
#pragma once

#include <cuComplex.h>

#include <cuda/std/complex>

namespace ulpgate {

using C64 = cuda::std::complex<float>;
using C128 = cuda::std::complex<double>;

// clang-format off
template <class A> __device__ A complex_negate(A z) { return -z; }
template <class A, class B> __device__ auto complex_add(A z, B w) { return z + w; }
template <class A, class B> __device__ auto complex_subtract(A z, B w) { return z - w; }
template <class A, class B> __device__ auto complex_multiply(A z, B w) { return z * w; }
template <class A, class B> __device__ auto complex_divide(A z, B w) { return z / w; }

__device__ inline cuFloatComplex to_cu(C64 z) { return make_cuFloatComplex(z.real(), z.imag()); }
__device__ inline cuDoubleComplex to_cu(C128 z) { return make_cuDoubleComplex(z.real(), z.imag()); }
__device__ inline C64 from_cu(cuFloatComplex z) { return C64(cuCrealf(z), cuCimagf(z)); }
__device__ inline C128 from_cu(cuDoubleComplex z) { return C128(cuCreal(z), cuCimag(z)); }
__device__ inline float from_cu(float x) { return x; }
__device__ inline double from_cu(double x) { return x; }

#define ULPGATE_WRAP(name) \
  template <class... Z> __device__ auto name(Z... z) { return from_cu(::name(to_cu(z)...)); }
ULPGATE_WRAP(cuCabsf) ULPGATE_WRAP(cuCabs)
ULPGATE_WRAP(cuConjf) ULPGATE_WRAP(cuConj)
ULPGATE_WRAP(cuCaddf) ULPGATE_WRAP(cuCadd)
ULPGATE_WRAP(cuCsubf) ULPGATE_WRAP(cuCsub)
ULPGATE_WRAP(cuCmulf) ULPGATE_WRAP(cuCmul)
ULPGATE_WRAP(cuCdivf) ULPGATE_WRAP(cuCdiv)
ULPGATE_WRAP(cuCfmaf) ULPGATE_WRAP(cuCfma)
ULPGATE_WRAP(cuComplexFloatToDouble) ULPGATE_WRAP(cuComplexDoubleToFloat)
#undef ULPGATE_WRAP
// clang-format on

}  // namespace ulpgate
