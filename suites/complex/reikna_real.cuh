// Our kernels for Reikna's real and integer powers. They spare NVRTC libcu++'s slow header.
#pragma once

namespace ulpgate::reikna {

template <class Number, class Multiply>
__device__ Number by_squaring(Number base, unsigned exponent, Multiply mul) {
  Number power(1);
  for (; exponent != 0; exponent >>= 1, base = mul(base, base)) {
    if (exponent & 1) power = mul(power, base);
  }
  return power;
}

__device__ inline long long pow_widened(int base, int exponent) {
  using Word = unsigned long long;
  return by_squaring(Word(base), exponent, [](Word a, Word b) { return a * b; });
}

__device__ inline int pow(int base, int exponent) { return pow_widened(base, exponent); }

template <class T, class Exponent>
__device__ T pow(T base, Exponent exponent) {
  if (base == 0) return exponent == 0 ? 1 : 0;
  return ::pow(base, exponent);
}

template <class T>
__device__ T pow_of_integer(int base, T exponent) {
  return reikna::pow(T(base), exponent);
}

}  // namespace ulpgate::reikna
