#include "harness/device/cpu/decode/small_float.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ulpgate::ptx {
namespace {

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<u64>(exponent + 1023) << 52);
}

bool rounds_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

u64 shift_rounding(u64 significand, int count, Rounding rounding, bool negative) {
  count = std::min(count, 60);
  const u64 half = u64{1} << (count - 1);
  u64 increment = rounds_outward(rounding, negative) ? 2 * half - 1 : 0;
  if (rounding == Rounding::nearest) increment = half - 1 + (significand >> count & 1);
  if (rounding == Rounding::nearest_away) increment = half;
  return (significand + increment) >> count;
}

// The value is finite. The result may be past the largest finite one.
u64 encode_magnitude(double value, const Encoding& encoding) {
  const FloatFormat& format = encoding.format;
  const u64 bits = std::bit_cast<u64>(std::fabs(value));
  const u64 significand = (bits & low_mask(52)) | (bits >> 52 != 0 ? u64{1} << 52 : 0);
  const int field = static_cast<int>(bits >> 52) - 1023 + format.bias();
  const int dropped = 52 - format.fraction_bits;
  const auto rounded = [&](int count) {
    return shift_rounding(significand, count, encoding.rounding, value < 0);
  };
  if (field >= 1) return (static_cast<u64>(field - 1) << format.fraction_bits) + rounded(dropped);
  if (!encoding.ftz) return rounded(dropped + 1 - field);
  const bool reaches_normal = field == 0 && rounded(dropped) >> (format.fraction_bits + 1) != 0;
  return reaches_normal ? u64{1} << format.fraction_bits : 0;
}

}  // namespace

double decode_float(u64 bits, const FloatFormat& format, bool ftz) {
  if (format.fraction_bits == kDouble.fraction_bits) return std::bit_cast<double>(bits);
  const u64 magnitude = bits & (format.sign_bit() - 1);
  const int field = static_cast<int>(magnitude >> format.fraction_bits);
  const u64 fraction = bits & low_mask(format.fraction_bits);
  double value = 0;
  if (magnitude > format.largest_finite()) {
    const u64 payload = fraction == 0 ? 0 : fraction << (52 - format.fraction_bits) | u64{1} << 51;
    value = std::bit_cast<double>(u64{0x7ff} << 52 | payload);
  } else if (field != 0 || !ftz) {
    const auto significand = static_cast<s64>(fraction | u64{field != 0} << format.fraction_bits);
    value = static_cast<double>(significand) *
            power_of_two(std::max(field, 1) - format.bias() - format.fraction_bits);
  }
  return (bits & format.sign_bit()) != 0 ? -value : value;
}

u64 encode_float(double value, const Encoding& encoding) {
  const FloatFormat& format = encoding.format;
  if (encoding.saturate) value = value > 0 ? std::min(value, 1.0) : 0;
  if (std::isnan(value)) return format.canonical_nan();
  const bool negative = std::signbit(value);
  if (negative && encoding.relu) return 0;
  const u64 largest = format.largest_finite();
  const bool to_nearest =
      encoding.rounding == Rounding::nearest || encoding.rounding == Rounding::nearest_away;
  const bool overflows = !encoding.finite && (std::isinf(value) || to_nearest ||
                                              rounds_outward(encoding.rounding, negative));
  const u64 magnitude = std::isinf(value) ? largest + 1 : encode_magnitude(value, encoding);
  return std::min(magnitude, largest + (overflows ? 1 : 0)) | (negative ? format.sign_bit() : 0);
}

double sum_to_odd(double a, double b) {
  const double sum = a + b;
  const double error = error_of_sum(a, b);
  if (!std::isfinite(sum) || error == 0) return sum;
  return std::bit_cast<double>((std::bit_cast<u64>(sum) - ((error < 0) != (sum < 0) ? 1 : 0)) | 1);
}

}  // namespace ulpgate::ptx
