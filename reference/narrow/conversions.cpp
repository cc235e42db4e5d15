// What conversions do before they round: saturate, and replace a NaN.
#include <bit>

#include "reference/bound.h"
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
          .exact =
              [=](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                const std::array limits{largest, nan_above, for_nan};  // No store can alias these.
                const double* const x = in[0];
                for (std::size_t i = 0; i < count; ++i) {
                  const double within = std::min(std::max(x[i], -limits[0]), limits[0]);
                  high[i] = std::abs(x[i]) <= limits[1] ? within : limits[2];
                }
                std::fill_n(low, count, 0.0);
              }};
}

Function whole_part(Rounding rounding) {
  if (rounding == Rounding::nearest) return ref::rint();
  if (rounding == Rounding::toward_zero) return ref::trunc();
  return rounding == Rounding::upward ? ref::ceil() : ref::floor();
}

// The power of two that a magnitude rounds to, as e8m0 would encode it if it had no top.
std::int64_t scale_of(const Format& from, Bits magnitude, bool upward) {
  const Bits fraction = from.least_normal() - 1;
  const int shift = from.precision - 1;
  const int bias = 1 - from.least_exponent() - shift;
  // The subnormals of a format with e8m0's range hold its least value, 2^-127.
  if (magnitude <= from.least_normal() / 2) return 0;
  const auto field = static_cast<std::int64_t>((magnitude + (upward ? fraction : 0)) >> shift);
  return std::max<std::int64_t>(field - bias + kE8m0Bias, 0);
}

}  // namespace

Function unchanged() {
  return {.precise = [](mpfr_ptr out,
                        const MpArguments& in) { return mpfr_set(out, in[0], MPFR_RNDZ); },
          .exact =
              [](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                std::copy_n(in[0], count, high);
                std::fill_n(low, count, 0.0);
              }};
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
                std::replace_if(
                    high, high + count, [](double x) { return std::isnan(x); }, double{for_nan});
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
  return {.bits = [sign, mask = to.mask()](const BitColumns& in, std::size_t count, Bits* out) {
    std::transform(in[0], in[0] + count, out,
                   [sign, mask](Bits x) { return ((x ^ sign) - sign) & mask; });
  }};
}

Function to_boolean(const Format& from) {
  return {.bits = [&from](const BitColumns& in, std::size_t count, Bits* out) {
    std::transform(in[0], in[0] + count, out, [&](Bits x) { return from.magnitude(x) != 0; });
  }};
}

Function to_e8m0(const Format& from, Rounding rounding, Overflow overflow) {
  const bool upward = rounding == Rounding::upward;
  const std::int64_t top = overflow == Overflow::ieee ? kE8m0Nan : kE8m0Nan - 1;
  return {.bits = [=](const BitColumns& in, std::size_t count, Bits* out) {
    std::transform(in[0], in[0] + count, out, [=](Bits x) {
      const std::int64_t scale = std::min(scale_of(from, from.magnitude(x), upward), top);
      return from.is_nan(x) ? kE8m0Nan : static_cast<Bits>(scale);
    });
  }};
}

Function from_e8m0() {
  static constexpr auto kValue = [](double byte) {
    return byte == kE8m0Nan ? NAN : std::ldexp(1, static_cast<int>(byte) - kE8m0Bias);
  };
  return {.precise =
              [](mpfr_ptr out, const MpArguments& in) {
                return ref::set_exactly(out, kValue(mpfr_get_d(in[0], MPFR_RNDN)));
              },
          .exact =
              [](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                std::transform(in[0], in[0] + count, high, kValue);
                std::fill_n(low, count, 0.0);
              }};
}

}  // namespace ulpgate::narrow
