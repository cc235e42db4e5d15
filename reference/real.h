// A value precise enough to round correctly to any format, and the conversions to and from bits.
#pragma once

#include <array>

#include "reference/format.h"

namespace ulpgate {

__extension__ using Uint128 = unsigned __int128;

enum class Rounding : std::uint8_t { nearest, toward_zero, upward, downward };

// The magnitude is significand * 2^(exponent - 128), with the top bit set unless it is zero. A
// value that was cut short has its lowest bit set, so that it never looks like a tie.
struct Real {
  enum class Kind : std::uint8_t { finite, infinite, nan };

  Uint128 significand = 0;
  int exponent = 0;
  Kind kind = Kind::finite;
  bool negative = false;

  bool is_zero() const { return kind == Kind::finite && significand == 0; }
  friend bool operator==(const Real&, const Real&) = default;
};

Real decode(const Format& format, Bits bits);
// Integer formats, and floating ones without an infinity, saturate.
Bits encode(const Format& format, const Real& value, Rounding rounding = Rounding::nearest);

// Exact, except for integers of more than 53 bits.
double to_double(const Format& format, Bits bits);
Bits from_double(const Format& format, double value, Rounding rounding = Rounding::nearest);

// (high + low) * 2^scale, exactly but for a sticky bit.
Real sum_of(double high, double low, int scale);

// One call's arguments as numbers.
using Point = std::array<double, kMaxScalars>;

// The value `steps` representable values above (or below) `bits`, stopping at the format's ends.
// Both zeros count: -0 is the step below +0.
Bits neighbour(const Format& format, Bits bits, std::int64_t steps);
// A key that sorts encodings by value, with -0 below +0 and NaNs beyond the infinities.
Bits sort_key(const Format& format, Bits bits);
Bits from_sort_key(const Format& format, Bits key);

}  // namespace ulpgate
