// The error of one result against its exact value.
#pragma once

#include <string_view>

#include "reference/bound.h"
#include "reference/real.h"

namespace ulpgate {

// What is wrong with a result, apart from any bound.
enum class Special : std::uint8_t { none, nan, infinity, zero_sign, subnormal, bits };
std::string_view name_of(Special special);  // Empty for none.

struct ResultRules {
  const Format* format = nullptr;
  Rounding rounding = Rounding::nearest;
  Subnormals subnormals = Subnormals::kept;
  bool flushed_sign_is_open = false;
};

// The errors are rounded up, and zero where `special` is set.
struct Measurement {
  Bits want = 0;
  Special special = Special::none;
  std::uint64_t steps = 0;
  double ulp = 0;
  double absolute = 0;
  double relative = 0;
  bool one_overflowed = false;  // Of the result and `want`, exactly one is infinite.
  double normwise = 0;
};

// One ulp of `exact` is 2 to this power. It is the least one for a zero, an infinity or a NaN.
int ulp_exponent(const Format& format, const Real& exact);

// `norm_unit` is the greatest ulp_exponent of the parts that make up one result with this one.
inline constexpr int kNoOtherParts = std::numeric_limits<int>::min();
Measurement measure(const ResultRules& rules, Bits got, const Real& exact,
                    int norm_unit = kNoOtherParts);
// Both zeros are one place.
inline std::uint64_t steps_between(const Format& format, Bits a, Bits b) {
  const Bits x = format.magnitude(a);
  const Bits y = format.magnitude(b);
  return ((a ^ b) & format.sign_bit()) != 0 ? x + y : (x < y ? y - x : x - y);
}
bool conforms(const Measurement& measurement, const Tolerance& tolerance);

// Records give errors to the nearest multiple of this. Without a resolution, an exact tie or a
// whole range with the same tiny error would have to be ranked by MPFR, one result at a time.
inline constexpr double kUlpResolution = 0x1p-22;
double recorded_ulp(double ulp);

}  // namespace ulpgate
