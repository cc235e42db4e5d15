// What conversions do before they round: saturate, and replace a NaN.
#include <bit>

#include "reference/bound.h"
#include "reference/columns.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"
#include "reference/narrow/narrow.h"

namespace ulpgate::narrow {
namespace {

constexpr int kE8m0Bias = 127;
constexpr Bits kE8m0Nan = 255;

// Beyond `largest` a value saturates, and beyond `nan_above` it counts as NaN.
Function limited(double largest, double nan_above, double for_nan) {
  return {.precise =
              [=](mpfr_ptr out, const MpArguments& in) {
                const double size = std::abs(mpfr_get_d(in[0], MPFR_RNDA));
                if (std::isnan(size) || size > nan_above) return ref::set_exactly(out, for_nan);
                if (size > largest) return ref::set_exactly(out, ref::sign_of(in[0]) * largest);
                return mpfr_set(out, in[0], MPFR_RNDZ);
              },
          .exact = exact_path([=](double x) {
            const double above = x < -largest ? -largest : x;
            const double within = above > largest ? largest : above;
            return DoubleDouble{std::abs(x) <= nan_above ? within : for_nan};
          })};
}

Function whole_part(Rounding rounding) {
  if (rounding == Rounding::nearest) return ref::rint();
  if (rounding == Rounding::toward_zero) return ref::trunc();
  return rounding == Rounding::upward ? ref::ceil() : ref::floor();
}

}  // namespace

Function unchanged() {
  return {.precise = [](mpfr_ptr out,
                        const MpArguments& in) { return mpfr_set(out, in[0], MPFR_RNDZ); },
          .exact = exact_path([](double x) { return DoubleDouble{x}; })};
}

Function to_floating(const Format& to, Overflow overflow) {
  const double largest = to_double(to, to.largest_finite());
  if (overflow == Overflow::saturate) return limited(largest, kInfinity, NAN);
  if (overflow == Overflow::saturate_with_nan) return limited(largest, kInfinity, largest);
  if (to.has_infinity()) return unchanged();
  // The largest encoding of e4m3 is even, so the tie above it rounds down.
  return limited(largest, largest + (largest - to_double(to, to.largest_finite() - 1)) / 2, NAN);
}

Function to_integer(const Format& from, const Format& to, Rounding rounding) {
  const double for_nan = &from == &kF64 || to.width == 64 ? to_double(to, to.sign_bit()) : 0;
  const Function whole = whole_part(rounding);
  return {.precise =
              [for_nan, precise = whole.precise](mpfr_ptr out, const MpArguments& in) {
                return mpfr_nan_p(in[0]) ? ref::set_exactly(out, for_nan) : precise(out, in);
              },
          .exact =
              [for_nan, exact = whole.exact](const DoubleColumns& in, std::size_t count,
                                             double* high, double* low) {
                exact(in, count, high, low);
                for_each_index(count, [=](std::size_t i) {
                  high[i] = std::isnan(high[i]) ? for_nan : high[i];
                });
              }};
}

Function cast_to_integer(const Format& from, const Format& to) {
  Function function = to_integer(from, to, Rounding::toward_zero);
  const double least = to.kind == Format::Kind::signed_integer ? to_double(to, to.sign_bit()) : 0;
  function.latitude = [least, end = least + std::ldexp(1, to.width)](const Point& at) {
    return std::trunc(at[0]) >= least && at[0] < end ? Latitude::none : Latitude::any_result;
  };
  return function;
}

Function between_integers(const Format& from, const Format& to) {
  const Bits sign = from.kind == Format::Kind::signed_integer ? from.sign_bit() : 0;
  return {.bits =
              bit_model([sign, mask = to.mask()](Bits x) { return ((x ^ sign) - sign) & mask; })};
}

Function to_boolean(const Format& from) {
  return {.bits = bit_model(
              [mask = from.magnitude(from.mask())](Bits x) { return Bits{(x & mask) != 0}; })};
}

Function to_e8m0(const Format& from, Rounding rounding, Overflow overflow) {
  using Signed = std::int64_t;
  const Bits mask = from.magnitude(from.mask());
  const Bits carry = rounding == Rounding::upward ? from.least_normal() - 1 : 0;
  const Bits shift = from.precision - 1;
  const Signed rebias = kE8m0Bias - (2 - from.least_exponent() - from.precision);
  const Signed top = overflow == Overflow::ieee ? kE8m0Nan : kE8m0Nan - 1;
  // The subnormals of a format with e8m0's range hold its least value, 2^-127.
  const Bits least = from.least_normal() / 2;
  return {.bits = bit_model([=, infinity = from.infinity()](Bits x) {
            const Bits magnitude = x & mask;
            const Signed scale = static_cast<Signed>((magnitude + carry) >> shift) + rebias;
            const Signed above = magnitude <= least || scale < 0 ? 0 : scale;
            return magnitude > infinity ? kE8m0Nan : static_cast<Bits>(above < top ? above : top);
          })};
}

Function from_e8m0() {
  static constexpr auto kValue = [](double byte) {
    const Bits field = static_cast<int>(byte) - kE8m0Bias + 1023;
    return byte == kE8m0Nan ? NAN : std::bit_cast<double>(field << 52);
  };
  return {.precise =
              [](mpfr_ptr out, const MpArguments& in) {
                return ref::set_exactly(out, kValue(mpfr_get_d(in[0], MPFR_RNDN)));
              },
          .exact = exact_path([](double byte) { return DoubleDouble{kValue(byte)}; })};
}

}  // namespace ulpgate::narrow
