#include "suites/hard_roundings.h"

#include <cmath>

#include "suites/draws.h"

namespace ulpgate::hard_roundings {
namespace {

bool heads(Random& random) { return random.below(2) == 0; }
double either_sign(Random& random, double x) { return heads(random) ? x : -x; }
Bits low_bits(Bits value, int count) { return value & ((Bits{1} << count) - 1); }
Bits small_residue(Random& random) { return static_cast<Bits>(random.between(-4, 4)); }

Bits odd_significand(Random& random, const Format& format) {
  return low_bits(random.bits(), format.precision) | format.least_normal() | 1;
}

// Modulo 2^64, by Newton's iteration.
Bits inverse_of_odd(Bits odd) {
  Bits inverse = odd;
  for (int correct = 3; correct < 64; correct *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// A number whose square is `residue` modulo 2^count. The residue is 1 modulo 8.
Bits root_of(Bits residue, int count) {
  Bits root = 1;
  for (int bit = 3; bit < count; ++bit) root += ((root * root - residue) >> bit & 1) << (bit - 1);
  return root;
}

// The digits of `significand`, with the sign and the exponent of `model`.
double sized_like(double model, Bits significand) {
  if (significand == 0 || model == 0 || !std::isfinite(model)) return model;
  const auto digits = static_cast<double>(significand);
  return std::copysign(std::ldexp(digits, std::ilogb(model) - std::ilogb(digits)), model);
}

// An exponent at which a number and its last place are both normal.
int inner_exponent(Random& random, const Format& format) {
  return random.between(format.least_exponent() + 2 * format.precision,
                        format.exponent_limit() - 1);
}

// A few ulp from 1, or up to a little more than the square root of their number.
double offset_from_one(Random& random, const Format& format) {
  const Bits count = random.below(Bits{1} << random.between(1, format.precision / 2 + 3));
  return std::ldexp(static_cast<double>(count), 1 - format.precision);
}

// The bits below a subnormal result's last place, from 1 to all of a significand's.
int bits_lost(Random& random, const Format& format) { return random.between(1, format.precision); }

// A significand that is a tie once it loses that many bits.
Bits tie_losing(int lost, Random& random, const Format& format) {
  return (odd_significand(random, format) >> (lost - 1) | 1) << (lost - 1);
}

// Operands whose product or quotient is within a last bit of a tie between two subnormals.
Point near_subnormal_tie(Random& random, const Format& format, bool dividing) {
  const int lost = bits_lost(random, format);
  const auto tie = static_cast<double>(tie_losing(lost, random, format));
  const double y = either_sign(random, sized_like(1, odd_significand(random, format)));
  const int scale = format.least_exponent() - lost;
  const int share = scale * random.between(1, 7) / 8;
  return {either_sign(random, std::ldexp(dividing ? tie * y : tie / y, share)),
          std::ldexp(y, dividing ? share - scale : scale - share)};
}

}  // namespace

// The second term is a multiple of half the first one's last place, give or take its own.
Point sum(Random& random, const Format& format) {
  if (random.below(3) == 0) return draws::nearly_equal(random, format);
  const int exponent = inner_exponent(random, format);
  const double large = sized_like(std::ldexp(1, exponent), odd_significand(random, format) - 1);
  const double halves = std::ldexp(random.between(1, 7), exponent - format.precision);
  const Bits small = neighbour(format, from_double(format, halves), random.between(-1, 1));
  Point terms{either_sign(random, large), either_sign(random, to_double(format, small))};
  if (heads(random)) std::swap(terms[0], terms[1]);
  return terms;
}

// The product's lower half is nearly a multiple of a quarter of its range.
Point product(Random& random, const Format& format) {
  if (random.below(8) == 0) return near_subnormal_tie(random, format, false);
  const Point sizes = draws::extreme_product(random, format);
  if (random.below(4) == 0) return sizes;
  const Bits x = odd_significand(random, format);
  const Bits lower_half = (random.below(4) << (format.precision - 2)) + small_residue(random);
  const Bits y = low_bits(lower_half * inverse_of_odd(x), format.precision);
  return {sized_like(sizes[0], x), sized_like(sizes[1], y)};
}

Point fused(Random& random, const Format& format) {
  if (random.below(3) == 0) return draws::cancelling_addend(random, format);
  if (heads(random)) {  // An addend far below the product decides the rounding.
    Point point = product(random, format);
    const int below = random.between(format.precision, 4 * format.precision);
    point[2] = either_sign(random, std::ldexp(point[0], -below) * point[1]);
    return point;
  }
  // (1 + d)(1 - d) falls short of half the addend's last place, or of all of it, by d^2.
  const int exponent = inner_exponent(random, format);
  const double d = offset_from_one(random, format);
  const double place = std::ldexp(1, exponent - format.precision + random.between(0, 1));
  const Bits addend = odd_significand(random, format) - random.below(2);
  return {either_sign(random, 1 + d), (1 - d) * place,
          either_sign(random, sized_like(std::ldexp(1, exponent), addend))};
}

// With q one bit longer than the format, q * y is nearly a multiple x of 2^(precision + 1).
Point quotient(Random& random, const Format& format) {
  if (random.below(8) == 0) return near_subnormal_tie(random, format, true);
  const Point sizes = draws::extreme_quotient(random, format);
  if (random.below(4) == 0) return sizes;
  const int length = format.precision + 1;
  const Bits y = odd_significand(random, format);
  const Bits q = low_bits(small_residue(random) * inverse_of_odd(y), length);
  const auto x = static_cast<Bits>((Uint128{q} * y + (Bits{1} << format.precision)) >> length);
  return {sized_like(sizes[0], x), sized_like(sizes[1], y)};
}

// The result is a tie between two subnormals, give or take the last bit of x. Scaling in two steps
// rounds twice only if the first step underflows too, so x is often near 1.
Point scaling(Random& random, const Format& format) {
  if (heads(random)) return draws::extreme_scaling(random, format);
  const int lost = bits_lost(random, format);
  const Bits digits = tie_losing(lost, random, format) + static_cast<Bits>(random.between(-1, 1));
  const int exponent = heads(random) ? random.between(-format.precision, format.precision)
                                     : inner_exponent(random, format);
  const int last_place = exponent + 1 - format.precision;
  return {either_sign(random, std::ldexp(static_cast<double>(digits), last_place)),
          1.0 * format.least_exponent() - lost - last_place};
}

// The square of a value, or of a tie, is nearly a multiple x of 2^cut.
Point square_root(Random& random, const Format& format) {
  const int length = format.precision + random.between(0, 1);
  const int cut = 2 * length - format.precision;
  const Bits root = root_of(8 * static_cast<Bits>(random.between(-512, 512)) + 1, cut);
  const Bits q = low_bits(heads(random) ? root : -root, length) | Bits{1} << (length - 1);
  const auto x = static_cast<Bits>((Uint128{q} * q + (Bits{1} << (cut - 1))) >> cut);
  const int scale = inner_exponent(random, format) / 2 - length;
  return {std::ldexp(static_cast<double>(x), cut + 2 * scale)};
}

// The series of 1 / (1 + d) leaves only d^2 beyond a short sum.
Point reciprocal(Random& random, const Format& format) {
  const double d = offset_from_one(random, format);
  const int exponent =
      random.between(format.least_exponent() + format.precision - 1, format.exponent_limit() - 1);
  return {either_sign(random, std::ldexp(heads(random) ? 1 + d : 1 - d / 2, exponent))};
}

}  // namespace ulpgate::hard_roundings
