// Our kernels for the contracts of Reikna's functions, on CUDA's real ones.
#pragma once

#include <cuda/std/complex>

#include "reikna_real.cuh"

namespace ulpgate::reikna {

using cuda::std::complex;

__device__ inline complex<float> polar_unit(float angle) {
  float sine, cosine;
  sincosf(angle, &sine, &cosine);
  return {cosine, sine};
}

__device__ inline complex<double> polar_unit(double angle) {
  double sine, cosine;
  sincos(angle, &sine, &cosine);
  return {cosine, sine};
}

// clang-format off
template <class T> __device__ complex<T> mul(complex<T> z, T x) { return {z.real() * x, z.imag() * x}; }
template <class T> __device__ complex<T> mul(T x, complex<T> z) { return mul(z, x); }
template <class T> __device__ complex<T> conj(complex<T> z) { return {z.real(), -z.imag()}; }
template <class T> __device__ T norm(complex<T> z) { return z.real() * z.real() + z.imag() * z.imag(); }
template <class T> __device__ complex<T> div(complex<T> z, T x) { return {z.real() / x, z.imag() / x}; }
template <class T> __device__ complex<T> div(T x, complex<T> z) { return div(mul(reikna::conj(z), x), reikna::norm(z)); }
template <class T> __device__ complex<T> polar(T modulus, T angle) { return mul(polar_unit(angle), modulus); }
template <class T> __device__ complex<T> exp(complex<T> z) { return reikna::polar(::exp(z.real()), z.imag()); }
// clang-format on

template <class T>
__device__ complex<T> mul(complex<T> z, complex<T> w) {
  return {z.real() * w.real() - z.imag() * w.imag(), z.real() * w.imag() + z.imag() * w.real()};
}

template <class T>
__device__ complex<T> pow(complex<T> z, T exponent) {
  if (z.real() == 0 && z.imag() == 0) return T(exponent == 0 ? 1 : 0);
  return reikna::polar(::pow(reikna::norm(z), exponent / 2), atan2(z.imag(), z.real()) * exponent);
}

template <class T>
__device__ complex<T> pow(complex<T> z, int exponent) {
  if (z.real() == 0 && z.imag() == 0) return T(exponent == 0 ? 1 : 0);
  const complex<T> power = by_squaring(z, exponent < 0 ? 0U - exponent : exponent,
                                       [](complex<T> a, complex<T> b) { return mul(a, b); });
  return exponent < 0 ? div(T(1), power) : power;
}

template <class T>
__device__ complex<T> pow_to_complex(T base, T exponent) {
  return reikna::pow(complex<T>(base), exponent);
}

// The per-element chains of its users.

template <class T>
__device__ complex<T> unit_modulus(complex<T> z, unsigned index, unsigned size) {
  return index > size / 2 ? complex<T>() : polar_unit(atan2(z.imag(), z.real()));
}

template <class T>
__device__ complex<T> recombine(T square, complex<T> z) {
  return reikna::polar(square < 0 ? 0 : reikna::pow(square, T(0.5)), atan2(z.imag(), z.real()));
}

}  // namespace ulpgate::reikna
