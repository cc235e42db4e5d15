// The scalar number formats that kernels read and write.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ulpgate {

// The encoding of one scalar, zero-extended.
using Bits = std::uint64_t;

// The scalars of one call's arguments, or of its results. A complex value counts as two.
inline constexpr std::size_t kMaxScalars = 8;
using Values = std::array<Bits, kMaxScalars>;

struct Format {
  enum class Kind : std::uint8_t { floating, signed_integer, unsigned_integer };
  // What the largest exponent field encodes.
  enum class Specials : std::uint8_t { infinity_and_nan, one_nan, none };

  std::string_view name;
  Kind kind;
  int width;
  int precision = 0;  // With the hidden bit; floating formats only.
  Specials specials = Specials::infinity_and_nan;

  constexpr bool is_floating() const { return kind == Kind::floating; }
  constexpr bool has_infinity() const {
    return is_floating() && specials == Specials::infinity_and_nan;
  }
  constexpr std::size_t bytes() const { return static_cast<std::size_t>(width + 7) / 8; }
  constexpr Bits mask() const { return ~Bits{0} >> (64 - width); }
  constexpr Bits sign_bit() const { return Bits{1} << (width - 1); }
  constexpr Bits magnitude(Bits bits) const { return bits & (sign_bit() - 1); }

  // The rest is for floating formats.
  constexpr Bits least_normal() const { return Bits{1} << (precision - 1); }
  constexpr Bits largest_finite() const {
    if (specials == Specials::infinity_and_nan) return sign_bit() - least_normal() - 1;
    return sign_bit() - (specials == Specials::one_nan ? 2 : 1);
  }
  constexpr Bits infinity() const { return largest_finite() + 1; }
  constexpr Bits quiet_nan() const {
    return has_infinity() ? infinity() | least_normal() >> 1 : sign_bit() - 1;
  }
  constexpr bool is_finite(Bits bits) const { return magnitude(bits) <= largest_finite(); }
  constexpr bool is_nan(Bits bits) const {
    return magnitude(bits) > largest_finite() + (has_infinity() ? 1 : 0);
  }
  // The least subnormal is 2^least_exponent().
  constexpr int least_exponent() const { return 3 - (1 << (width - precision - 1)) - precision; }
  // Every finite value is below 2^exponent_limit().
  constexpr int exponent_limit() const {
    return static_cast<int>(largest_finite() >> (precision - 1)) + least_exponent() + precision - 1;
  }
};

inline constexpr Format kF64{"f64", Format::Kind::floating, 64, 53};
inline constexpr Format kF32{"f32", Format::Kind::floating, 32, 24};
inline constexpr Format kF16{"f16", Format::Kind::floating, 16, 11};
inline constexpr Format kBf16{"bf16", Format::Kind::floating, 16, 8};
inline constexpr Format kE5m2{"e5m2", Format::Kind::floating, 8, 3};
inline constexpr Format kE4m3{"e4m3", Format::Kind::floating, 8, 4, Format::Specials::one_nan};
inline constexpr Format kE3m2{"e3m2", Format::Kind::floating, 6, 3, Format::Specials::none};
inline constexpr Format kE2m3{"e2m3", Format::Kind::floating, 6, 4, Format::Specials::none};
inline constexpr Format kE2m1{"e2m1", Format::Kind::floating, 4, 2, Format::Specials::none};
inline constexpr Format kI8{"i8", Format::Kind::signed_integer, 8};
inline constexpr Format kI16{"i16", Format::Kind::signed_integer, 16};
inline constexpr Format kI32{"i32", Format::Kind::signed_integer, 32};
inline constexpr Format kI64{"i64", Format::Kind::signed_integer, 64};
inline constexpr Format kU8{"u8", Format::Kind::unsigned_integer, 8};
inline constexpr Format kU16{"u16", Format::Kind::unsigned_integer, 16};
inline constexpr Format kU32{"u32", Format::Kind::unsigned_integer, 32};
inline constexpr Format kU64{"u64", Format::Kind::unsigned_integer, 64};
inline constexpr Format kBool{"bool", Format::Kind::unsigned_integer, 1};

}  // namespace ulpgate
