// PTX's fundamental types and state spaces.
#pragma once

#include <cstdint>
#include <string_view>

namespace ulpgate::ptx {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s32 = std::int32_t;
using s64 = std::int64_t;

enum class Space : u8 { generic, global, constant, shared, local, parameter, reg };
enum class Rounding : u8 { nearest, zero, down, up, nearest_away };

// How the executor holds a register. Narrow ones have up to 32 bits, zero-extended.
enum class Width : u8 { none, predicate, narrow, wide };

struct FloatFormat {
  enum class Specials : u8 { ieee, nan_only, none };
  int exponent_bits = 0;
  int fraction_bits = 0;
  Specials specials = Specials::ieee;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr u64 sign_bit() const { return u64{1} << (exponent_bits + fraction_bits); }
  constexpr u64 canonical_nan() const { return sign_bit() - 1; }
  constexpr u64 largest_finite() const {
    if (specials == Specials::ieee) return canonical_nan() - (u64{1} << fraction_bits);
    return canonical_nan() - (specials == Specials::nan_only ? 1 : 0);
  }
};

inline constexpr FloatFormat kHalf{5, 10};
inline constexpr FloatFormat kBfloat{8, 7};
inline constexpr FloatFormat kSingle{8, 23};
inline constexpr FloatFormat kDouble{11, 52};

struct Type {
  enum class Kind : u8 { predicate, bits, unsigned_integer, signed_integer, floating };
  std::string_view name;
  Kind kind = Kind::bits;
  unsigned bits = 0;   // Of the whole register.
  unsigned parts = 1;  // 2 for f16x2.
  FloatFormat format;

  bool is_signed() const { return kind == Kind::signed_integer; }
  bool is_float() const { return kind == Kind::floating; }
  unsigned part_bits() const { return bits / parts; }
  Width width() const {
    if (kind == Kind::predicate) return Width::predicate;
    return bits > 32 ? Width::wide : Width::narrow;
  }
  bool operator==(std::string_view other) const { return name == other; }
};

// The name has no leading dot. Null if there is no such type.
const Type* find_type(std::string_view name);
inline const Type& type_named(std::string_view name) { return *find_type(name); }

constexpr u64 low_mask(u64 bits) { return bits >= 64 ? ~u64{0} : (u64{1} << bits) - 1; }
constexpr u64 align_up(u64 value, u64 unit) { return (value + unit - 1) / unit * unit; }

// The low `bits` (1 to 64) of `value`, as a number.
constexpr s64 extend(u64 value, unsigned bits, bool is_signed) {
  if (!is_signed) return static_cast<s64>(value & low_mask(bits));
  return static_cast<s64>(value << (64 - bits)) >> (64 - bits);
}

// The nearest number that fits in `bits` (1 to 32).
constexpr s64 clamp_to(s64 value, unsigned bits, bool is_signed) {
  const auto greatest = static_cast<s64>(low_mask(is_signed ? bits - 1 : bits));
  const s64 least = is_signed ? -greatest - 1 : 0;
  return value < least ? least : value > greatest ? greatest : value;
}

}  // namespace ulpgate::ptx
