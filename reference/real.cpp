#include "reference/real.h"

#include <algorithm>
#include <bit>

namespace ulpgate {
namespace {

Real scaled_integer(bool negative, std::uint64_t integer, int exponent) {
  if (integer == 0) return {.negative = negative};
  const int length = static_cast<int>(std::bit_width(integer));
  return {.significand = Uint128{integer} << (128 - length),
          .exponent = exponent + length,
          .negative = negative};
}

// |value| / 2^unit, rounded to an integer, for a quotient of at most 127 bits.
Uint128 round_to_unit(const Real& value, int unit, Rounding rounding) {
  const int kept = value.exponent - unit;
  const Uint128 whole = kept > 0 ? value.significand >> (128 - kept) : 0;
  const Uint128 fraction = kept >= 0 ? value.significand << kept : 1;
  constexpr Uint128 kHalf = Uint128{1} << 127;
  if (rounding == Rounding::nearest) {
    return whole + (fraction > kHalf || (fraction == kHalf && (whole & 1) != 0) ? 1 : 0);
  }
  const bool away = rounding == (value.negative ? Rounding::downward : Rounding::upward);
  return whole + (away && fraction != 0 ? 1 : 0);
}

Bits encode_integer(const Format& format, const Real& value, Rounding rounding) {
  if (value.kind == Real::Kind::nan || value.is_zero()) return 0;
  Bits limit = value.negative ? 0 : format.mask();
  if (format.kind == Format::Kind::signed_integer) {
    limit = format.sign_bit() - (value.negative ? 0 : 1);
  }
  const bool huge = value.kind == Real::Kind::infinite || value.exponent > 64;
  const auto magnitude =
      huge ? limit : static_cast<Bits>(std::min<Uint128>(round_to_unit(value, 0, rounding), limit));
  return (value.negative ? -magnitude : magnitude) & format.mask();
}

}  // namespace

Real decode(const Format& format, Bits bits) {
  const bool negative =
      format.kind != Format::Kind::unsigned_integer && (bits & format.sign_bit()) != 0;
  if (!format.is_floating()) {
    return scaled_integer(negative, (negative ? -bits : bits) & format.mask(), 0);
  }
  if (!format.is_finite(bits)) {
    return {.kind = format.is_nan(bits) ? Real::Kind::nan : Real::Kind::infinite,
            .negative = negative};
  }
  const Bits magnitude = format.magnitude(bits);
  const Bits binade = std::max<Bits>(magnitude >> (format.precision - 1), 1) - 1;
  return scaled_integer(negative, magnitude - (binade << (format.precision - 1)),
                        format.least_exponent() + static_cast<int>(binade));
}

Bits encode(const Format& format, const Real& value, Rounding rounding) {
  if (!format.is_floating()) return encode_integer(format, value, rounding);
  const Bits sign = value.negative ? format.sign_bit() : 0;
  const Bits beyond = format.has_infinity() ? format.infinity() : format.largest_finite();
  if (value.kind == Real::Kind::nan) return sign | format.quiet_nan();
  if (value.kind == Real::Kind::infinite) return sign | beyond;
  if (value.is_zero()) return sign;
  if (value.exponent <= format.exponent_limit()) {
    const int unit = std::max(value.exponent - format.precision, format.least_exponent());
    const Bits binade = static_cast<Bits>(unit - format.least_exponent()) * format.least_normal();
    const Bits magnitude = binade + static_cast<Bits>(round_to_unit(value, unit, rounding));
    if (magnitude <= format.largest_finite()) return sign | magnitude;
  }
  const bool away = rounding == Rounding::nearest ||
                    rounding == (value.negative ? Rounding::downward : Rounding::upward);
  return sign | (away ? beyond : format.largest_finite());
}

double to_double(const Format& format, Bits bits) {
  if (&format == &kF64) return std::bit_cast<double>(bits);
  if (&format == &kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(encode(kF64, decode(format, bits)));
}

Bits from_double(const Format& format, double value, Rounding rounding) {
  return encode(format, decode(kF64, std::bit_cast<Bits>(value)), rounding);
}

Real sum_of(double high, double low, int scale) {
  Real sum = decode(kF64, std::bit_cast<Bits>(high));
  const Real small = decode(kF64, std::bit_cast<Bits>(low));
  if (sum.is_zero()) return sum;
  if (!small.is_zero()) {
    const int shift = sum.exponent - small.exponent;
    const Uint128 part = shift < 127 ? small.significand >> shift : 0;
    const Uint128 addend = part | (shift >= 127 || part << shift != small.significand ? 1 : 0);
    sum.significand += sum.negative == small.negative ? addend : -addend;
    if (sum.significand >> 127 == 0) {
      sum.significand <<= 1;
      --sum.exponent;
    }
  }
  sum.exponent += scale;
  return sum;
}

Bits sort_key(const Format& format, Bits bits) {
  if (format.kind == Format::Kind::unsigned_integer) return bits;
  const bool reversed = format.is_floating() && (bits & format.sign_bit()) != 0;
  return bits ^ (reversed ? format.mask() : format.sign_bit());
}

Bits from_sort_key(const Format& format, Bits key) {
  if (format.kind == Format::Kind::unsigned_integer) return key;
  const bool reversed = format.is_floating() && (key & format.sign_bit()) == 0;
  return key ^ (reversed ? format.mask() : format.sign_bit());
}

Bits neighbour(const Format& format, Bits bits, std::int64_t steps) {
  if (format.is_floating() && format.is_nan(bits)) return bits;
  const Bits least =
      sort_key(format, encode(format, {.kind = Real::Kind::infinite, .negative = true}));
  const Bits greatest = sort_key(format, encode(format, {.kind = Real::Kind::infinite}));
  const Bits key = sort_key(format, bits);
  const auto distance = static_cast<Bits>(steps);
  return from_sort_key(format, steps < 0 ? key - std::min(-distance, key - least)
                                         : key + std::min(distance, greatest - key));
}

}  // namespace ulpgate
