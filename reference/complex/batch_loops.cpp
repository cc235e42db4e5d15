#include "reference/complex/batch_loops.h"

#include <algorithm>
#include <cmath>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/complex/batch_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::ref::HWY_NAMESPACE {
namespace {

using Exponent = std::int64_t;
using Doubles = std::array<double, kEstimateBatch>;

constexpr double kUnknown = __builtin_nan("");
constexpr Exponent kOfZero = -(1 << 24);
constexpr double kRounding = 0x1p-102;  // Of a product, a quotient or a root of two-double numbers.
constexpr double kIntegerShift = 0x1.8p52;

// Errors are relative, and may exceed 1 after a cancellation.
struct Lane {
  double high;
  double low;
  double error;
  Exponent exponent;
};

HWY_INLINE Exponent bits_of(double x) { return __builtin_bit_cast(Exponent, x); }
HWY_INLINE double two_to(Exponent n) { return __builtin_bit_cast(double, (n + 1023) << 52); }
HWY_INLINE Exponent binade_of(double x) {
  return static_cast<Exponent>(static_cast<Bits>(bits_of(x)) << 1 >> 53) - 1023;
}
HWY_INLINE Exponent integer_of(double x) {
  // A lane that is out of range is marked unknown, but must not overflow here.
  return bits_of(std::abs(x) < 0x1p50 ? x + kIntegerShift : kIntegerShift) - bits_of(kIntegerShift);
}
HWY_INLINE double nearest(double x) { return (x + kIntegerShift) - kIntegerShift; }
// Whatever is further down than this is only a sticky bit.
HWY_INLINE double clamped_scale(Exponent n) {
  return two_to(n < -300 ? -300 : (n > 300 ? 300 : n));
}
HWY_INLINE Lane pick(bool first, Lane a, Lane b) {
  return {first ? a.high : b.high, first ? a.low : b.low, first ? a.error : b.error,
          first ? a.exponent : b.exponent};
}
HWY_INLINE double unless_beyond(double error, double limit) { return error < limit ? 0 : kUnknown; }

HWY_INLINE Lane normalised(DoubleDouble x, double error, Exponent exponent) {
  const Exponent binade = binade_of(x.high);
  const double scale = two_to(-binade);
  const double high = x.high * scale;
  return {high, x.low * scale, error + unless_beyond(std::abs(high), 2),
          x.high == 0 ? kOfZero : exponent + binade};
}

// With an absolute error. A value that is lost in it becomes one that can still carry it.
HWY_INLINE Lane give_or_take(DoubleDouble x, double radius, Exponent exponent) {
  const bool lost = std::abs(x.high) < radius;
  const double high = lost ? radius : x.high;
  Lane lane = normalised({high, lost ? 0 : x.low}, 0, exponent);
  // The chord of 1/x from 1 to 2 saves a division.
  const double error = radius * two_to(-binade_of(high)) * (1.5 - 0.5 * std::abs(lane.high));
  lane.error += lost ? 3 : error;
  return lane;
}

HWY_INLINE Lane of_double(double x) {
  const bool small = std::abs(x) < 1;
  return normalised({x * (small ? 0x1p200 : 0x1p-200), 0}, 0, small ? -200 : 200);
}

HWY_INLINE Lane negate(Lane a) { return {-a.high, -a.low, a.error, a.exponent}; }

HWY_INLINE Lane add(Lane a, Lane b) {
  const Exponent top = a.exponent > b.exponent ? a.exponent : b.exponent;
  const Exponent bottom = a.exponent > b.exponent ? b.exponent : a.exponent;
  const double of_a = clamped_scale(a.exponent - top);
  const double of_b = clamped_scale(b.exponent - top);
  const DoubleDouble highs = exact_sum(a.high * of_a, b.high * of_b);
  const double lows = std::abs(a.low * of_a) + std::abs(b.low * of_b);
  DoubleDouble total = exact_sum(highs.high, highs.low + (a.low * of_a + b.low * of_b));
  total.high = lows == 0 ? highs.high : total.high;  // Keeps the sign of a zero.
  const double inherited = std::abs(a.high * of_a) * a.error + std::abs(b.high * of_b) * b.error;
  const double rounding = lows == 0 ? 0 : (lows + std::abs(highs.low)) * 0x1p-52;
  const double clamping = top - bottom > 300 ? std::abs(a.high * b.high) * 0x1p-298 : 0;
  return give_or_take(total, inherited + rounding + clamping, top);
}

HWY_INLINE Lane subtract(Lane a, Lane b) { return add(a, negate(b)); }

HWY_INLINE Lane multiply(Lane a, Lane b) {
  DoubleDouble product = DoubleDouble{a.high, a.low} * DoubleDouble{b.high, b.low};
  product.high = std::copysign(product.high, a.high * b.high);
  const double rounding = std::abs(a.low) + std::abs(b.low) == 0 ? 0 : kRounding;
  return normalised(product, a.error + b.error * (1 + a.error) + rounding, a.exponent + b.exponent);
}

HWY_INLINE Lane divide(Lane a, Lane b) {
  DoubleDouble quotient = DoubleDouble{a.high, a.low} / DoubleDouble{b.high, b.low};
  quotient.high = std::copysign(quotient.high, a.high * b.high);
  const double error = (a.error + b.error) * (1 + 0x1p-9) + 2 * kRounding;
  return normalised(quotient, error + unless_beyond(b.error, 0x1p-10), a.exponent - b.exponent);
}

HWY_INLINE Lane root(Lane a) {
  const Exponent odd = a.exponent & 1;
  const double high = a.high * two_to(odd);
  const double first = std::sqrt(high);
  const double rest = (__builtin_fma(-first, first, high) + a.low * two_to(odd)) / (2 * first);
  const auto half = static_cast<Exponent>(static_cast<Bits>(a.exponent - odd - 4 * kOfZero) >> 1);
  return normalised(exact_sum(first, high == 0 ? first : rest),
                    a.error * 0.51 + kRounding + unless_beyond(a.error, 0x1p-10),
                    half + 2 * kOfZero);
}

HWY_INLINE Lane by_sign(Lane a, Lane then, Lane otherwise) {
  Lane chosen = pick(bits_of(a.high) < 0, then, otherwise);
  chosen.error += unless_beyond(a.error, 0.5);
  return chosen;
}

HWY_INLINE Lane with_sign(Lane a, Lane sign) {
  const double flip = std::copysign(1.0, a.high) * std::copysign(1.0, sign.high);
  return {a.high * flip, a.low * flip, a.error + unless_beyond(sign.error, 0.5), a.exponent};
}

HWY_INLINE Lane magnitude(Lane a) { return with_sign(a, {1, 0, 0, 0}); }

HWY_INLINE Lane by_size(Lane a, Lane b, Lane then, Lane otherwise) {
  const double scaled = std::abs(a.high) * clamped_scale(a.exponent - b.exponent);
  Lane chosen = pick(scaled < std::abs(b.high), then, otherwise);
  // A vague operand will do where the other is far from it.
  const double doubt = scaled * a.error + std::abs(b.high) * b.error;
  const double room = std::abs(scaled - std::abs(b.high)) + 0x1p-10;
  chosen.error += doubt < room ? 0 : kUnknown;
  return chosen;
}

HWY_INLINE double number_of(Lane a) { return a.high * clamped_scale(a.exponent); }

HWY_INLINE Lane round(Lane a) {
  const double x = number_of(a);
  return normalised(
      {nearest(x), 0},
      unless_beyond(std::abs(x), 0x1p50) + unless_beyond(std::abs(x) * a.error, 0x1p-10), 0);
}

HWY_INLINE Lane raise(Lane a) {
  const double n = number_of(a);
  return {1, 0, a.error + unless_beyond(std::abs(n), 0x1p16),
          integer_of(std::abs(n) < 0x1p16 ? n : 0)};
}

HWY_INLINE Lane binade(Lane a) {
  const double n = __builtin_bit_cast(double, bits_of(kIntegerShift) + a.exponent) - kIntegerShift;
  return normalised({n, 0}, unless_beyond(a.error, 0x1p-10) + unless_beyond(std::abs(n), 0x1p16),
                    0);
}

// The first coordinate after the turn.
HWY_INLINE Lane turn(Lane right_angles, Lane x, Lane y) {
  const Exponent n = integer_of(number_of(right_angles));
  const Lane chosen = pick((n & 1) == 0, x, y);
  const double flip = ((n + 1) & 2) == 0 ? 1 : -1;
  return {chosen.high * flip, chosen.low * flip, chosen.error + right_angles.error,
          chosen.exponent};
}

HWY_INLINE Lane load(const Estimates* from, std::size_t i) {
  return {from->high[i], from->low[i], from->error[i], from->exponent[i]};
}
HWY_INLINE double load(const double* from, std::size_t i) { return from[i]; }
HWY_INLINE void store(Lane lane, Estimates* to, std::size_t i) {
  to->high[i] = lane.high;
  to->low[i] = lane.low;
  to->error[i] = lane.error;
  to->exponent[i] = lane.exponent;
}

template <auto kOperation, class... In>
HWY_INLINE void each(Estimates* HWY_RESTRICT out, const In*... in) {
#pragma GCC ivdep
  for (std::size_t i = 0; i < kEstimateBatch; ++i) store(kOperation(load(in, i)...), out, i);
}

using In = const Estimates*;
void each_of_double(Estimates* out, const double* a) { each<of_double>(out, a); }
void each_negate(Estimates* out, In a) { each<negate>(out, a); }
void each_add(Estimates* out, In a, In b) { each<add>(out, a, b); }
void each_subtract(Estimates* out, In a, In b) { each<subtract>(out, a, b); }
void each_multiply(Estimates* out, In a, In b) { each<multiply>(out, a, b); }
void each_divide(Estimates* out, In a, In b) { each<divide>(out, a, b); }
void each_root(Estimates* out, In a) { each<root>(out, a); }
void each_magnitude(Estimates* out, In a) { each<magnitude>(out, a); }
void each_with_sign(Estimates* out, In a, In b) { each<with_sign>(out, a, b); }
void each_by_sign(Estimates* out, In a, In b, In c) { each<by_sign>(out, a, b, c); }
void each_by_size(Estimates* out, In a, In b, In c, In d) { each<by_size>(out, a, b, c, d); }
void each_round(Estimates* out, In a) { each<round>(out, a); }
void each_raise(Estimates* out, In a) { each<raise>(out, a); }
void each_binade(Estimates* out, In a) { each<binade>(out, a); }
void each_turn(Estimates* out, In a, In b, In c) { each<turn>(out, a, b, c); }

void fill(Estimates* out, double high, double low, double error) {
  const Lane lane = normalised({high, low}, error, 0);
  for (std::size_t i = 0; i < kEstimateBatch; ++i) store(lane, out, i);
}

void sum_series(Estimates* HWY_RESTRICT out, const Series* series, In x) {
  alignas(64) Doubles x_high;
  alignas(64) Doubles x_low;
  alignas(64) Doubles high{};
  alignas(64) Doubles low{};
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    x_high[i] = x->high[i] * clamped_scale(x->exponent[i]);
    x_low[i] = x->low[i] * clamped_scale(x->exponent[i]);
  }
  for (std::size_t k = series->terms; k-- > series->wide;) {
    const double coefficient = series->coefficients[k].high;
    for (std::size_t i = 0; i < kEstimateBatch; ++i) {
      high[i] = __builtin_fma(high[i], x_high[i], coefficient);
    }
  }
  for (std::size_t k = series->wide; k-- > 0;) {
    const DoubleDouble coefficient = series->coefficients[k];
    for (std::size_t i = 0; i < kEstimateBatch; ++i) {
      // Each coefficient is above the product, so three operations give their sum's error.
      const DoubleDouble product = exact_product(high[i], x_high[i]);
      const double cross = __builtin_fma(high[i], x_low[i], product.low);
      const double rest = __builtin_fma(low[i], x_high[i], cross) + coefficient.low;
      high[i] = coefficient.high + product.high;
      low[i] = (product.high - (high[i] - coefficient.high)) + rest;
    }
  }
#pragma GCC ivdep
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    const double error = 4 * kRounding + std::abs(x_high[i]) * x->error[i];
    store(normalised(exact_sum(high[i], low[i]), error, 0), out, i);
  }
}

// The significand, as an integer, times three parts of 2^(exponent - 52) / pi modulo 2.
void multiply_modulo_two(Estimates* HWY_RESTRICT out, In x, const Doubles* parts) {
#pragma GCC ivdep
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    const double digits = x->high[i] * 0x1p52;
    const DoubleDouble first = exact_product(digits, parts[0][i]);
    const double kept = first.high - 16 * nearest(first.high / 16);
    const DoubleDouble rest =
        exact_product(digits, parts[1][i]) + DoubleDouble{digits * parts[2][i]};
    store(give_or_take(exact_sum(kept, first.low) + rest, 0x1p-99 + x->error[i], 0), out, i);
  }
}

}  // namespace
}  // namespace ulpgate::ref::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate::ref {

HWY_EXPORT(each_of_double);
HWY_EXPORT(each_negate);
HWY_EXPORT(each_add);
HWY_EXPORT(each_subtract);
HWY_EXPORT(each_multiply);
HWY_EXPORT(each_divide);
HWY_EXPORT(each_root);
HWY_EXPORT(each_magnitude);
HWY_EXPORT(each_with_sign);
HWY_EXPORT(each_by_sign);
HWY_EXPORT(each_by_size);
HWY_EXPORT(each_round);
HWY_EXPORT(each_raise);
HWY_EXPORT(each_binade);
HWY_EXPORT(each_turn);
HWY_EXPORT(fill);
HWY_EXPORT(sum_series);
HWY_EXPORT(multiply_modulo_two);

namespace {

template <class... In>
Batch made_by(auto loop, const In&... in) {
  Batch out;
  loop(&out, &in...);
  return out;
}

using Parts = std::array<double, 3>;

std::vector<Parts> reduction_table() {
  std::vector<Parts> table(kF64.exponent_limit());
  Mp turns(kF64.exponent_limit() + 256);
  mpfr_const_pi(turns, MPFR_RNDN);
  mpfr_d_div(turns, 0x1p-53, turns, MPFR_RNDN);
  Mp rest(256);
  for (Parts& parts : table) {
    mpfr_frac(turns, turns, MPFR_RNDN);
    mpfr_mul_2ui(turns, turns, 1, MPFR_RNDN);
    mpfr_set(rest, turns, MPFR_RNDN);
    for (double& part : parts) {
      part = mpfr_get_d(rest, MPFR_RNDN);
      mpfr_sub_d(rest, rest, part, MPFR_RNDN);
    }
  }
  return table;
}

}  // namespace

// clang-format off
Batch::Batch(double constant) { HWY_DYNAMIC_DISPATCH(fill)(this, constant, 0, 0); }
Batch::Batch(const double* column) { HWY_DYNAMIC_DISPATCH(each_of_double)(this, column); }
Batch operator-(const Batch& a) { return made_by(HWY_DYNAMIC_DISPATCH(each_negate), a); }
Batch operator+(const Batch& a, const Batch& b) { return made_by(HWY_DYNAMIC_DISPATCH(each_add), a, b); }
Batch operator-(const Batch& a, const Batch& b) { return made_by(HWY_DYNAMIC_DISPATCH(each_subtract), a, b); }
Batch operator*(const Batch& a, const Batch& b) { return made_by(HWY_DYNAMIC_DISPATCH(each_multiply), a, b); }
Batch operator/(const Batch& a, const Batch& b) { return made_by(HWY_DYNAMIC_DISPATCH(each_divide), a, b); }
Batch sqrt(const Batch& a) { return made_by(HWY_DYNAMIC_DISPATCH(each_root), a); }
Batch abs(const Batch& a) { return made_by(HWY_DYNAMIC_DISPATCH(each_magnitude), a); }
Batch nearest_integer(const Batch& x) { return made_by(HWY_DYNAMIC_DISPATCH(each_round), x); }
Batch power_of_two(const Batch& integer) { return made_by(HWY_DYNAMIC_DISPATCH(each_raise), integer); }
Batch exponent_of(const Batch& x) { return made_by(HWY_DYNAMIC_DISPATCH(each_binade), x); }
// clang-format on

Batch copysign(const Batch& magnitude, const Batch& sign) {
  return made_by(HWY_DYNAMIC_DISPATCH(each_with_sign), magnitude, sign);
}

Batch if_negative(const Batch& a, const Batch& then, const Batch& otherwise) {
  return made_by(HWY_DYNAMIC_DISPATCH(each_by_sign), a, then, otherwise);
}

Batch if_smaller(const Batch& a, const Batch& b, const Batch& then, const Batch& otherwise) {
  return made_by(HWY_DYNAMIC_DISPATCH(each_by_size), a, b, then, otherwise);
}

std::array<Batch, 2> turned(const Batch& right_angles, const Batch& x, const Batch& y) {
  return {made_by(HWY_DYNAMIC_DISPATCH(each_turn), right_angles, x, y),
          made_by(HWY_DYNAMIC_DISPATCH(each_turn), right_angles, y, -x)};
}

Batch sum(const Series& series, const Batch& x) {
  return made_by(HWY_DYNAMIC_DISPATCH(sum_series), series, x);
}

Batch reduced_half_turns(const Batch& x) {
  static const std::vector<Parts> table = reduction_table();
  std::array<std::array<double, kEstimateBatch>, 3> parts;
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    const Parts& row = table[std::clamp<std::int64_t>(x.exponent[i], 0, std::ssize(table) - 1)];
    for (std::size_t j = 0; j < row.size(); ++j) parts[j][i] = row[j];
  }
  return made_by(HWY_DYNAMIC_DISPATCH(multiply_modulo_two), x, parts[0]);
}

DoubleDouble nearest_pair(mpfr_srcptr value) {
  const double high = mpfr_get_d(value, MPFR_RNDN);
  Mp rest;
  mpfr_sub_d(rest, value, high, MPFR_RNDN);
  return {high, mpfr_get_d(rest, MPFR_RNDN)};
}

Batch constant(mpfr_srcptr value) {
  const auto [high, low] = nearest_pair(value);
  Batch out;
  HWY_DYNAMIC_DISPATCH(fill)(&out, high, low, 0x1p-105);
  return out;
}

}  // namespace ulpgate::ref
#endif
