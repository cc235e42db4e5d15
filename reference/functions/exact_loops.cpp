#include "reference/functions/exact_loops.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "reference/columns.h"

namespace ulpgate::ref {
namespace scalar {  // These hide the references of the same names.
namespace {

constexpr double kNan = __builtin_nan("");
constexpr double kInf = __builtin_inf();

Bits bits_of(double x) { return __builtin_bit_cast(Bits, x); }
double from_bits(Bits bits) { return __builtin_bit_cast(double, bits); }
bool finite(double x) { return std::abs(x) < kInf; }
bool regular(double x) { return finite(x) && x != 0; }
DoubleDouble truth(bool value) { return {value ? 1.0 : 0.0}; }

DoubleDouble add(double x, double y) { return sum_or_special(x, y); }

DoubleDouble multiply(double x, double y) {
  const DoubleDouble product = exact_product(x, y);
  const double low = std::abs(product.high + product.low * 0) >= 0x1p-960 ? product.low : kNan;
  const double lesser = std::abs(x) < std::abs(y) ? x : y;
  return {product.high, std::abs(lesser + (x * 0 + y * 0)) > 0 ? low : 0};
}

// Boldo and Melquiond's sum of three terms. A product that underflows may still be a sticky bit.
DoubleDouble fma(double x, double y, double z) {
  DoubleDouble product = multiply(x, y);
  const double declined = std::isnan(product.low) ? std::abs(product.high) + 0x1p-1070 : kInf;
  const bool is_sticky = declined * 0x1p110 < std::abs(z);
  product.high = is_sticky ? std::copysign(0x1p-1074, product.high) : product.high;
  product.low = is_sticky ? 0 : product.low;
  const DoubleDouble sum = add(product.high, z);
  const DoubleDouble errors = exact_sum(sum.low, product.low);
  const DoubleDouble total = add(sum.high, rounded_to_odd(errors));
  return {errors.high == 0 ? sum.high : total.high, total.low + errors.high * 0};
}

DoubleDouble subtract(double x, double y) { return add(x, -y); }
DoubleDouble negate(double x) { return {-x}; }
DoubleDouble fabs(double x) { return {std::abs(x)}; }
DoubleDouble copysign(double x, double y) { return {std::copysign(x, y)}; }

DoubleDouble fdim(double x, double y) {
  const DoubleDouble difference = subtract(x, y);
  return {x <= y ? 0 : difference.high, x <= y ? 0 : difference.low};
}

DoubleDouble fmin(double x, double y) {
  return {x == y ? from_bits(bits_of(x) | bits_of(y)) : (x < y || std::isnan(y) ? x : y)};
}

DoubleDouble fmax(double x, double y) { return {-fmin(-x, -y).high}; }
DoubleDouble ceil(double x) { return {std::ceil(x)}; }
DoubleDouble floor(double x) { return {std::floor(x)}; }
DoubleDouble trunc(double x) { return {std::trunc(x)}; }
DoubleDouble rint(double x) { return {std::nearbyint(x)}; }

DoubleDouble round(double x) {
  const double whole = std::trunc(x);
  return {whole + std::copysign(std::abs(x - whole) >= 0.5 ? 1.0 : 0.0, x)};
}

DoubleDouble modf_fraction(double x) {
  return {std::copysign(std::abs(x) == kInf ? 0 : x - std::trunc(x), x)};
}

// x / y for regular numbers, with the quotient cut toward zero; all three are magnitudes.
struct Division {
  double remainder;
  Bits quotient_bits;  // The lowest seven.
};

// |x| = integer * 2^(scale - 1075)
struct Scaled {
  Bits integer;
  int scale;
};

Scaled scaled(double x) {
  const Bits magnitude = bits_of(std::abs(x));
  const Bits scale = std::max<Bits>(magnitude >> 52, 1);
  return {magnitude - ((scale - 1) << 52), static_cast<int>(scale)};
}

Division divide(double x, double y) {
  if (std::abs(x) < std::abs(y)) return {std::abs(x), 0};
  const Scaled dividend = scaled(x);
  const Scaled divisor = scaled(y);
  const Bits modulus = divisor.integer * 128;
  Bits rest = dividend.integer;
  for (int shift = dividend.scale - divisor.scale; shift >= 0; shift -= 64) {
    rest = static_cast<Bits>((Uint128{rest} << std::min(shift, 64)) % modulus);
  }
  const double unit = std::abs(y) / static_cast<double>(divisor.integer);
  return {static_cast<double>(rest % divisor.integer) * unit, rest / divisor.integer};
}

// With the quotient rounded to nearest, so the remainder may be negative.
Division divide_to_nearest(double x, double y) {
  const auto [rest, quotient] = divide(x, y);
  const bool up = 2 * rest > std::abs(y) || (2 * rest == std::abs(y) && quotient % 2 != 0);
  return up ? Division{rest - std::abs(y), (quotient + 1) % 128} : Division{rest, quotient};
}

bool is_divisible(double x, double y) { return finite(x) && std::abs(y) > 0; }

DoubleDouble fmod(double x, double y) {
  return {is_divisible(x, y) ? std::copysign(divide(x, y).remainder, x) : kNan};
}

DoubleDouble remainder(double x, double y) {
  if (!is_divisible(x, y)) return {kNan};
  return {finite(y) ? divide_to_nearest(x, y).remainder * std::copysign(1.0, x) : x};
}

template <Bits modulus>
DoubleDouble remquo_quotient(double x, double y) {
  if (!is_divisible(x, y) || !finite(y)) return {};
  const auto bits = static_cast<int>(divide_to_nearest(x, y).quotient_bits % modulus);
  return {static_cast<double>(std::signbit(x) == std::signbit(y) ? bits : -bits)};
}

template <class Float, class Integer>
DoubleDouble nextafter(double x, double y) {
  const auto bits = __builtin_bit_cast(Integer, static_cast<Float>(std::abs(x)));
  const bool outward = x == 0 || (x < y) == (x > 0);
  const double next = __builtin_bit_cast(Float, outward ? bits + 1 : bits - 1);
  return {x == y ? y : (std::isunordered(x, y) ? kNan : std::copysign(next, x == 0 ? y : x))};
}

double normalised(double x) { return std::abs(x) < 0x1p-1022 ? x * 0x1p64 : x; }

DoubleDouble logb(double x) {
  const double field = from_bits(bits_of(0x1p52) | bits_of(std::abs(normalised(x))) >> 52) - 0x1p52;
  const double exponent = field - (std::abs(x) < 0x1p-1022 ? 1023 + 64 : 1023);
  return {regular(x) ? exponent : (x == 0 ? -kInf : std::abs(x))};
}

DoubleDouble ilogb(double x) {
  const double special = std::abs(x) == kInf ? double{INT_MAX} : double{INT_MIN};
  return {regular(x) ? logb(x).high : special};
}

DoubleDouble frexp_fraction(double x) {
  return {regular(x) ? from_bits((bits_of(normalised(x)) & ~bits_of(kInf)) | bits_of(0.5)) : x};
}

DoubleDouble frexp_exponent(double x) { return {regular(x) ? logb(x).high + 1 : 0}; }

DoubleDouble ldexp(double x, double n) {
  const double exponent = logb(x).high + n;
  const double power = from_bits(bits_of(exponent + (0x1p52 + 1023)) << 52);
  const double beyond = std::abs(exponent) <= 1022 ? 0 : kNan;
  return {regular(x) ? frexp_fraction(x).high * 2 * power : x, regular(x) ? beyond : 0};
}

DoubleDouble is_nan(double x) { return truth(std::isnan(x)); }
DoubleDouble is_infinite(double x) { return truth(std::abs(x) == kInf); }
DoubleDouble is_finite(double x) { return truth(finite(x)); }
DoubleDouble sign_bit(double x) { return truth(std::copysign(1.0, x) < 0); }
DoubleDouble equal(double x, double y) { return truth(x == y); }
DoubleDouble not_equal(double x, double y) { return truth(x != y); }
DoubleDouble less(double x, double y) { return truth(x < y); }
DoubleDouble less_equal(double x, double y) { return truth(x <= y); }
DoubleDouble greater(double x, double y) { return truth(x > y); }
DoubleDouble greater_equal(double x, double y) { return truth(x >= y); }

template <auto kOperation>
Pointwise loop() {
  return exact_path(
      [](auto... scalars) -> decltype(kOperation(scalars...)) { return kOperation(scalars...); });
}

ExactLoops all_loops() {
  return {.add = loop<add>(),
          .subtract = loop<subtract>(),
          .multiply = loop<multiply>(),
          .negate = loop<negate>(),
          .fma = loop<fma>(),
          .fabs = loop<fabs>(),
          .copysign = loop<copysign>(),
          .fdim = loop<fdim>(),
          .fmin = loop<fmin>(),
          .fmax = loop<fmax>(),
          .ceil = loop<ceil>(),
          .floor = loop<floor>(),
          .trunc = loop<trunc>(),
          .round = loop<round>(),
          .rint = loop<rint>(),
          .modf_fraction = loop<modf_fraction>(),
          .fmod = loop<fmod>(),
          .remainder = loop<remainder>(),
          .remquo_quotient = loop<remquo_quotient<8>>(),
          .remquo_seven_bits = loop<remquo_quotient<128>>(),
          .nextafter_f32 = loop<nextafter<float, std::uint32_t>>(),
          .nextafter_f64 = loop<nextafter<double, std::uint64_t>>(),
          .logb = loop<logb>(),
          .ilogb = loop<ilogb>(),
          .frexp_fraction = loop<frexp_fraction>(),
          .frexp_exponent = loop<frexp_exponent>(),
          .ldexp = loop<ldexp>(),
          .is_nan = loop<is_nan>(),
          .is_infinite = loop<is_infinite>(),
          .is_finite = loop<is_finite>(),
          .sign_bit = loop<sign_bit>(),
          .equal = loop<equal>(),
          .not_equal = loop<not_equal>(),
          .less = loop<less>(),
          .less_equal = loop<less_equal>(),
          .greater = loop<greater>(),
          .greater_equal = loop<greater_equal>()};
}

}  // namespace
}  // namespace scalar

const ExactLoops& exact_loops() {
  static const ExactLoops loops = scalar::all_loops();
  return loops;
}

}  // namespace ulpgate::ref
