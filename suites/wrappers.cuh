// Gives a callable's name and a fixed signature to operators and to functions that lack them.
#pragma once

namespace ulpgate {

// clang-format off
template <class T> __device__ T add(T x, T y) { return x + y; }
template <class T> __device__ T subtract(T x, T y) { return x - y; }
template <class T> __device__ T multiply(T x, T y) { return x * y; }
template <class T> __device__ T divide(T x, T y) { return x / y; }
template <class T> __device__ T reciprocal(T x) { return 1 / x; }
template <class T> __device__ T negate(T x) { return -x; }
template <class T> __device__ bool equal(T x, T y) { return x == y; }
template <class T> __device__ bool not_equal(T x, T y) { return x != y; }
template <class T> __device__ bool less(T x, T y) { return x < y; }
template <class T> __device__ bool less_equal(T x, T y) { return x <= y; }
template <class T> __device__ bool greater(T x, T y) { return x > y; }
template <class T> __device__ bool greater_equal(T x, T y) { return x >= y; }

// The compiler may fuse the first, and must not fuse the others.
template <class T> __device__ T mul_add(T x, T y, T z) { return x * y + z; }
__device__ inline float mul_add_rn(float x, float y, float z) {
  return __fadd_rn(__fmul_rn(x, y), z);
}
__device__ inline double mul_add_rn(double x, double y, double z) {
  return __dadd_rn(__dmul_rn(x, y), z);
}

// As Numba has them.
template <class T> __device__ T degrees(T x) { return x * T(57.29577951308232); }
template <class T> __device__ T radians(T x) { return x * T(0.017453292519943295); }

template <double (*function)(double), class Integer>
__device__ double of_integers(Integer x) { return function(double(x)); }
template <double (*function)(double, double), class Integer>
__device__ double of_integers(Integer x, Integer y) { return function(double(x), double(y)); }
template <int (*function)(double), class Integer>
__device__ bool of_integers(Integer x) { return function(double(x)) != 0; }

// Only the quotient's sign and three lowest bits are specified.
template <class T> __device__ T remquof(T x, T y, int* quotient) {
  const T rest = ::remquof(x, y, quotient);
  *quotient %= 8;
  return rest;
}
template <class T> __device__ T remquo(T x, T y, int* quotient) {
  const T rest = ::remquo(x, y, quotient);
  *quotient %= 8;
  return rest;
}

template <class... T> __device__ float normf(T... x) {
  const float coordinates[] = {x...};
  return ::normf(sizeof...(x), coordinates);
}
template <class... T> __device__ double norm(T... x) {
  const double coordinates[] = {x...};
  return ::norm(sizeof...(x), coordinates);
}
template <class... T> __device__ float rnormf(T... x) {
  const float coordinates[] = {x...};
  return ::rnormf(sizeof...(x), coordinates);
}
template <class... T> __device__ double rnorm(T... x) {
  const double coordinates[] = {x...};
  return ::rnorm(sizeof...(x), coordinates);
}
// clang-format on

}  // namespace ulpgate
