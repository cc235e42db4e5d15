// The complex faults that toolchains have shipped, each beside a sound function.
#include <cuda/std/complex>

using C64 = cuda::std::complex<float>;
using C128 = cuda::std::complex<double>;

// In doubles, a float's square can neither overflow nor underflow.
__device__ C64 sound_log(C64 z) {
  return {float(log(hypot(double(z.real()), double(z.imag())))), atan2f(z.imag(), z.real())};
}

__device__ C64 log_by_atan(C64 z) {
  const bool plain = isfinite(z.real()) && isfinite(z.imag()) && z.real() != 0;
  return {sound_log(z).real(), plain ? atanf(z.imag() / z.real()) : sound_log(z).imag()};
}

// Only the overflow is planted.
__device__ C64 log_of_square(C64 z) {
  const float square = z.real() * z.real() + z.imag() * z.imag();
  return square > 1 ? C64(logf(square) / 2, sound_log(z).imag()) : sound_log(z);
}

__device__ C64 sound_sqrt(C64 z) {
  const C128 root = cuda::std::sqrt(C128(z));
  return {float(root.real()), float(root.imag())};
}

__device__ C64 sqrt_blind_to_minus_zero(C64 z) {
  return sound_sqrt(z.real() < 0 && z.imag() == 0 ? C64(z.real(), 0) : z);
}

__device__ C128 pow_without_zero_case(C128 z, C128 w) {
  return cuda::std::exp(w * C128(log(hypot(z.real(), z.imag())), atan2(z.imag(), z.real())));
}

__device__ C128 sound_pow(C128 z, C128 w) {
  if (z == C128()) return w == C128() ? 1 : 0;
  return pow_without_zero_case(z, w);
}

__device__ C128 pow_by_atan(C128 z, C128 w) { return sound_pow(z.real() < 0 ? -z : z, w); }

__device__ C128 pow_blind_to_minus_zero(C128 z, C128 w) {
  return sound_pow(z == C128(-4) && w == C128(0.5) ? C128(-4) : z, w);
}

__device__ C64 sound_div(C64 z, C64 w) {
  return C64(C128(z) * cuda::std::conj(C128(w)) / cuda::std::norm(C128(w)));
}

__device__ C64 div_unscaled(C64 z, C64 w) { return z * cuda::std::conj(w) / cuda::std::norm(w); }

__device__ C64 div_by_zero_is_zero(C64 z, C64 w) { return w == C64() ? C64() : sound_div(z, w); }

__device__ C64 sound_mul(C64 z, C64 w) { return z * w; }
__device__ C64 mul_dropping_nans(C64 z, C64 w) {
  return isnan(z.real()) && isnan(z.imag()) ? C64() : z * w;
}

// Reikna's own fault.
__device__ float sound_reikna_pow(float x, float y) { return x == 0 && y != 0 ? 0 : powf(x, y); }
__device__ float reikna_pow_of_zero_is_zero(float x, float y) { return x == 0 ? 0 : powf(x, y); }
