// The references of 16-bit arithmetic, of packed values and of conversions.
#pragma once

#include "reference/function.h"

namespace ulpgate::narrow {

// lanes.cpp

// One result of a packed operation, whose arguments each have `lanes` scalars. `scalar` has an
// exact path or is a bit model.
Function in_lane(const Function& scalar, std::size_t lane, std::size_t lanes);
// The encoding of one argument scalar, unchanged.
Function copy_of(std::size_t scalar);
// The two halves of a packed comparison, both true.
Function in_both_lanes(const Function& comparison);

// arithmetic.cpp. Every format here is f16 or bf16.

// Gives a function of one argument an exact path: MPFR's own values, each computed when it is
// first asked for and shared by all copies.
Function tabulated(const Function& function, const Format& format);
Function quotient();
Function offset_by(int amount);
// With NaN as +0, and the result within [0, 1].
Function saturated(const Function& function, const Format& format);
// With negative results as 0.
Function rectified(const Function& function, const Format& format);
// Part 0 or 1 of a * b + c in complex numbers, as two fused steps that are each rounded.
Function complex_fma(const Format& format, std::size_t part);

// order.cpp

// A comparison is the set of these for which it holds.
enum Relation : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
Function comparison(const Format& format, int relations, Bits if_true);
// The first argument if it is in this relation to the second, with -0 below +0. One NaN is passed
// over unless `keeps_nan`; a NaN result is the canonical one.
Function extremum(const Format& format, Relation relation, bool keeps_nan);
Function nan_test(const Format& format, Bits if_true);
Function infinity_sign(const Format& format);  // -1, 0 or 1, as an i32.

// conversions.cpp

Function unchanged();

enum class Overflow : std::uint8_t {
  ieee,               // To infinity, or to NaN in a format with none.
  saturate,           // To the largest finite value; so does infinity.
  saturate_with_nan,  // A NaN too, which is taken as positive.
};
// The value that is then rounded. With Overflow::ieee and no infinity, that must be to nearest.
Function to_floating(const Format& to, Overflow overflow);
// As PTX's cvt does it, for values out of range and NaN too.
Function to_integer(const Format& from, const Format& to, Rounding rounding);
// As C does it: nothing is promised unless the truncated value fits.
Function cast_to_integer(const Format& from, const Format& to);
Function between_integers(const Format& from, const Format& to);
Function to_boolean(const Format& from);

// The scale format, whose byte n stands for 2^(n - 127) and whose 255 is NaN.
Function to_e8m0(const Format& from, Rounding rounding, Overflow overflow);
Function from_e8m0();

}  // namespace ulpgate::narrow
