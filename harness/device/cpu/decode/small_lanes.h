// Floating-point numbers no wider than an f32, in a form that vectorises. Each function reads only
// its format's bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/device/cpu/decode/small_float.h"

namespace ulpgate::ptx {

// The format's constants, as 32-bit lanes hold them.
struct LaneFormat {
  explicit LaneFormat(const FloatFormat& format)
      : fraction_bits(format.fraction_bits),
        rebias(kSingle.bias() - format.bias()),
        sign_place(format.exponent_bits + format.fraction_bits),
        magnitudes(format.canonical_nan()),
        largest(format.largest_finite()),
        last_number(largest + (format.specials == FloatFormat::Specials::ieee ? 1 : 0)) {}

  s32 dropped_bits() const { return kSingle.fraction_bits - fraction_bits; }
  s32 magnitude(u32 bits) const { return static_cast<s32>(bits) & magnitudes; }
  u32 negative(u32 bits) const { return bits >> sign_place & 1; }

  s32 fraction_bits;
  s32 rebias;  // What an f32 adds to the exponent field.
  s32 sign_place;
  s32 magnitudes;  // Their mask, and the canonical NaN.
  s32 largest;
  s32 last_number;  // All greater magnitudes are NaNs.
};

inline constexpr s32 kSingleInfinity = 0x7f800000;
inline constexpr s32 kSingleNan = 0x7fffffff;

// To an f32, exactly; a NaN becomes the canonical one. Only f16 has `ftz`.
class Widening {
 public:
  explicit Widening(const FloatFormat& format, bool ftz = false)
      : from_(format),
        least_shifted_(from_.rebias == 0 ? 0 : 1 << format.fraction_bits),
        subnormal_unit_(static_cast<float>(decode_float(1, format, ftz || from_.rebias == 0))) {}

  float operator()(u32 bits) const {
    const s32 magnitude = from_.magnitude(bits);
    const s32 shifted =
        (magnitude << from_.dropped_bits()) + (from_.rebias << kSingle.fraction_bits);
    const s32 scaled = std::bit_cast<s32>(static_cast<float>(magnitude) * subnormal_unit_);
    const s32 finite = magnitude < least_shifted_ ? scaled : shifted;
    const u32 number = (magnitude > from_.largest ? kSingleInfinity : finite) | from_.negative(bits)
                                                                                    << 31;
    return std::bit_cast<float>(magnitude > from_.last_number ? kSingleNan : number);
  }

 private:
  LaneFormat from_;
  s32 least_shifted_;  // A format with an f32's range keeps its subnormals as they are.
  float subnormal_unit_;
};

// From an f32, as encode_float() does it. With `ftz` the rounding must be to nearest.
class Narrowing {
 public:
  explicit Narrowing(const Encoding& encoding)
      : to_(encoding.format),
        to_nearest_(mask_if(encoding.rounding == Rounding::nearest ||
                            encoding.rounding == Rounding::nearest_away)),
        ties_away_(encoding.rounding == Rounding::nearest_away ? 1 : 0),
        upward_(mask_if(encoding.rounding == Rounding::up)),
        downward_(mask_if(encoding.rounding == Rounding::down)),
        may_overflow_(encoding.finite ? 0 : 1),
        saturates_(mask_if(encoding.saturate)),
        drops_negatives_(mask_if(encoding.saturate || encoding.relu)),
        // What is no further below the least normal number than a tie rounds up to it.
        least_kept_(encoding.ftz ? ((to_.rebias + 1) << kSingle.fraction_bits) -
                                       (1 << (to_.dropped_bits() - 1))
                                 : 0) {}

  u32 operator()(float value) const {
    const s32 negative = std::bit_cast<s32>(value) >> 31;
    const s32 given = std::bit_cast<s32>(value) & kSingleNan;
    const s32 magnitude =
        std::min(given, saturates_ != 0 ? std::bit_cast<s32>(1.0F) : kSingleInfinity);
    const s32 outward = (negative & downward_) | (~negative & upward_);
    const s32 overflows =
        (to_nearest_ | outward | mask_if(magnitude == kSingleInfinity)) & may_overflow_;
    const s32 size = std::min(rounded(magnitude, outward), to_.largest + overflows) &
                     mask_if(magnitude >= least_kept_);
    const s32 number = (size | (negative & (to_.magnitudes + 1))) & ~(negative & drops_negatives_);
    return given > kSingleInfinity ? to_.magnitudes & ~saturates_ : number;
  }

 private:
  static s32 mask_if(bool holds) { return holds ? -1 : 0; }

  // It may be past the largest finite one.
  s32 rounded(s32 magnitude, s32 outward) const {
    const s32 field = std::max(magnitude >> kSingle.fraction_bits, 1) - 1;
    const s32 lowered = std::min(field, s32{to_.rebias});
    const s32 unrounded = magnitude - (lowered << kSingle.fraction_bits);
    const s32 count = std::min(to_.dropped_bits() + to_.rebias - lowered, 30);
    const s32 rest = (1 << count) - 1;
    const s32 to_even = (rest >> 1) + ((unrounded >> count | ties_away_) & 1);
    return (unrounded + ((to_even & to_nearest_) | (rest & outward))) >> count;
  }

  LaneFormat to_;
  // Flags are as wide as the lanes, or the loop would not vectorise.
  s32 to_nearest_;
  s32 ties_away_;
  s32 upward_;
  s32 downward_;
  s32 may_overflow_;
  s32 saturates_;
  s32 drops_negatives_;
  s32 least_kept_;
};

// a + b, rounded to odd, so that Narrowing then gives what rounding the exact sum would.
inline float sum_to_odd_single(double a, double b) {
  const double sum = a + b;
  const auto nearest = static_cast<float>(sum);
  const auto excess = std::copysign(1.0, sum) * ((nearest - sum) - error_of_sum(a, b));
  return std::bit_cast<float>((std::bit_cast<u32>(nearest) - (excess > 0 ? 1 : 0)) |
                              (std::fabs(excess) > 0 ? 1 : 0));
}

// PTX's min or max.
class Extreme {
 public:
  struct Options {
    bool greatest = false;
    bool ftz = false;
    bool keep_nan = false;
    bool absolute = false;
    bool xor_sign = false;
  };

  Extreme(const FloatFormat& format, const Options& options)
      : format_(format),
        reversal_(options.greatest ? -1 : 0),
        least_kept_(options.ftz ? 1 << format.fraction_bits : 0),
        nans_for_nan_(options.keep_nan ? 1 : 2),
        has_signs_(options.absolute ? 0 : 1),
        xor_sign_(options.xor_sign ? 1 : 0) {}

  u32 operator()(u32 a, u32 b) const {
    const s32 chosen = std::min(rank(a), rank(b)) ^ reversal_;
    const u32 negative = static_cast<u32>(chosen) >> 31 | (format_.negative(a ^ b) & xor_sign_);
    const u32 number = (chosen ^ chosen >> 31) | negative << format_.sign_place;
    return is_nan(a) + is_nan(b) >= nans_for_nan_ ? format_.magnitudes : number;
  }

 private:
  s32 is_nan(u32 bits) const { return format_.magnitude(bits) > format_.last_number ? 1 : 0; }

  // The lowest wins. -0 is less than +0.
  s32 rank(u32 bits) const {
    const s32 size = format_.magnitude(bits) < least_kept_ ? 0 : format_.magnitude(bits);
    const s32 place = size ^ -static_cast<s32>(format_.negative(bits) & has_signs_);
    return is_nan(bits) != 0 ? kSingleNan : place ^ reversal_;
  }

  LaneFormat format_;
  s32 reversal_;
  s32 least_kept_;
  s32 nans_for_nan_;
  u32 has_signs_;
  u32 xor_sign_;
};

}  // namespace ulpgate::ptx
