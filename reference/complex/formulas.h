// The complex functions of finite arguments, for N = Batch and N = Big. No formula cancels, unless
// the part that it gives is itself close to a zero. Signed zeros choose the side of a cut.
#pragma once

#include <array>

namespace ulpgate::ref::formulas {

template <class N>
using Pair = std::array<N, 2>;

// Past this, e^x is out of every format's range whatever sine it is multiplied by.
template <class N>
N saturated(const N& x) {
  return if_smaller(x, 4096, x, copysign(N(4096), x));
}

template <class N>
Pair<N> swapped(const Pair<N>& z) {
  return {z[1], z[0]};
}

template <class N>
Pair<N> scaled(const N& factor, const Pair<N>& z) {
  return {factor * z[0], factor * z[1]};
}

template <class N>
N norm(const N& x, const N& y) {
  return x * x + y * y;
}

template <class N>
Pair<N> product(const N& a, const N& b, const N& c, const N& d) {
  return {a * c - b * d, a * d + b * c};
}

template <class N>
Pair<N> quotient(const N& a, const N& b, const N& c, const N& d) {
  const N size = norm(c, d);
  return {(a * c + b * d) / size, (b * c - a * d) / size};
}

// The argument over pi, as the nearest axis's and the rest. Apart, neither loses the other's bits.
template <class N>
Pair<N> half_turns(const N& x, const N& y) {
  const N across = if_smaller(x, y, -x, y);
  const N along = if_smaller(x, y, y, x);
  const N axis = if_smaller(x, y, N(0.5), if_negative(x, N(1), N(0.0)));
  const N divisor = if_smaller(N(0.0), along, along, copysign(N(1), along));
  return {copysign(axis, y), atanpi(across / divisor)};
}

template <class N>
N argument(const N& x, const N& y) {
  const auto [axis, rest] = half_turns(x, y);
  return times_pi(axis + rest);
}

template <class N>
Pair<N> direction(const N& x, const N& y) {
  const auto [axis, rest] = half_turns(x, y);
  return cispi(axis, rest);
}

template <class N>
N log_modulus(const N& x, const N& y) {
  const N greater = if_smaller(x, y, y, x);
  const N lesser = if_smaller(x, y, x, y);
  const N square = lesser * lesser;
  return 0.5 * log(greater * greater + square, (greater - 1) * (greater + 1) + square);
}

template <class N>
N log_of_one_plus(const N& x) {
  return log(x + 1, x);
}

template <class N>
Pair<N> logarithm(const N& x, const N& y) {
  return {log_modulus(x, y), argument(x, y)};
}

template <class N>
Pair<N> root(const N& x, const N& y) {
  const N greater = sqrt(0.5 * (sqrt(norm(x, y)) + abs(x)));
  const N lesser = abs(y) / (2 * greater);
  return {if_negative(x, lesser, greater), copysign(if_negative(x, greater, lesser), y)};
}

template <class N>
Pair<N> exponential(const N& x, const N& y) {
  return scaled(exp(saturated(x)), cis(y));
}

template <class N>
Pair<N> real_power(const N& x, const N& y, const N& c) {
  const auto [axis, rest] = half_turns(x, y);
  return scaled(exp(saturated(c * log_modulus(x, y))), cispi(c * axis, c * rest));
}

template <class N>
Pair<N> power(const N& x, const N& y, const N& c, const N& d) {
  const auto [axis, rest] = half_turns(x, y);
  const N size = log_modulus(x, y);
  return scaled(exp(saturated(c * size - d * times_pi(axis + rest))),
                cispi(c * axis, c * rest + over_pi(d * size)));
}

template <class N>
Pair<N> cosh_and_sinh(const N& x) {
  const N excess = expm1(abs(saturated(x)));
  const N inverse = 1 / (excess + 1);
  const N odd = 0.5 * (excess + excess * inverse);
  return {odd + inverse, copysign(odd, x)};
}

template <class N>
Pair<N> hyperbolic_sine(const N& x, const N& y) {
  const auto [even, odd] = cosh_and_sinh(x);
  const auto [cosine, sine] = cis(y);
  return {odd * cosine, even * sine};
}

template <class N>
Pair<N> hyperbolic_cosine(const N& x, const N& y) {
  const auto [even, odd] = cosh_and_sinh(x);
  const auto [cosine, sine] = cis(y);
  return {even * cosine, odd * sine};
}

template <class N>
Pair<N> hyperbolic_tangent(const N& x, const N& y) {
  const auto [even, odd] = cosh_and_sinh(x);
  const auto [cosine, sine] = cis(y);
  const N size = norm(odd, cosine);
  return {odd * even / size, sine * cosine / size};
}

// asin and acos come from the roots of 1 - z and 1 + z, as W. Kahan showed. This is the imaginary
// part of the first, and minus that of the second.
template <class N>
N arc_height(const Pair<N>& below, const Pair<N>& above) {
  const N t = below[0] * above[1] - below[1] * above[0];
  const N square = t * t;
  return log_of_one_plus(abs(t) + square / (1 + sqrt(1 + square)));
}

template <class N>
Pair<N> arc_sine(const N& x, const N& y) {
  const Pair<N> below = root(1 - x, -y);
  const Pair<N> above = root(1 + x, y);
  return {argument(below[0] * above[0] + abs(below[1] * above[1]), x),
          copysign(arc_height(below, above), y)};
}

template <class N>
Pair<N> arc_cosine(const N& x, const N& y) {
  const Pair<N> below = root(1 - x, -y);
  const Pair<N> above = root(1 + x, y);
  return {2 * argument(above[0], below[0]), copysign(arc_height(below, above), -y)};
}

template <class N>
Pair<N> area_cosine(const N& x, const N& y) {
  const auto [angle, height] = arc_cosine(x, y);
  return {abs(height), copysign(angle, y)};
}

template <class N>
Pair<N> area_tangent(const N& x, const N& y) {
  const N size = abs(x);
  const N greater = if_smaller(x, y, y, x);
  const N lesser = if_smaller(x, y, x, y);
  return {copysign(0.25 * log_of_one_plus(4 * size / norm(1 - size, y)), x),
          0.5 * argument((1 - greater) * (1 + greater) - lesser * lesser, 2 * y)};
}

}  // namespace ulpgate::ref::formulas
