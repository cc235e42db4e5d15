// The documented tolerances (PTX ISA 9.2, sections 9.7.3 and 9.7.4), and a random pick within one.
// The host's libm only centres the tolerance here: no result that is reported comes from it.
#include "harness/device/cpu/sfu/nudge.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/random.h"

namespace ulpgate::sfu {
namespace {

// A binary format, with its values numbered in order: 0 is zero and negative values are negative.
struct Layout {
  int mantissa_bits;
  int least_exponent;  // Of normal numbers.
  std::uint32_t sign_bit;

  std::int64_t least_normal() const { return std::int64_t{1} << mantissa_bits; }
  std::int64_t infinity() const { return sign_bit - least_normal(); }
  std::int64_t rank(std::uint32_t bits) const {
    return (bits & sign_bit) != 0 ? -std::int64_t{bits - sign_bit} : bits;
  }
  int exponent(double value) const { return std::max(std::ilogb(value), least_exponent); }
  double ulp(double value) const { return std::ldexp(1.0, exponent(value) - mantissa_bits); }
  double value(std::uint32_t bits) const {
    const std::int64_t magnitude = bits & (sign_bit - 1);
    const auto binade = std::max<std::int64_t>((magnitude >> mantissa_bits) - 1, 0);
    return std::ldexp(static_cast<double>(magnitude - (binade << mantissa_bits)),
                      static_cast<int>(binade) + least_exponent - mantissa_bits) *
           ((bits & sign_bit) != 0 ? -1 : 1);
  }
  // Has a fraction where `value` lies between two of the format's.
  double rank_of_real(double value) const {
    const auto binades = static_cast<double>((exponent(value) - least_exponent) * least_normal());
    return std::copysign(binades + std::abs(value) / ulp(value), value);
  }
  // Zeros, infinities, NaNs and flushed subnormals have results that the manual fixes.
  bool is_special(std::uint32_t bits, bool ftz) const {
    const std::int64_t magnitude = std::abs(rank(bits));
    return magnitude < (ftz ? least_normal() : 1) || magnitude >= infinity();
  }
};

constexpr Layout kSingle{23, -126, 0x80000000};
constexpr Layout kHalf{10, -14, 0x8000};
constexpr Layout kBrain{7, -126, 0x8000};
constexpr Layout kHighWord{20, -1022, 0x80000000};

// Ranks, with both ends included.
struct Window {
  std::int64_t low;
  std::int64_t high;
};

Window absolute(const Layout& layout, double centre, double error) {
  return {std::llround(std::ceil(layout.rank_of_real(centre - error))),
          std::llround(std::floor(layout.rank_of_real(centre + error)))};
}
Window relative(const Layout& layout, double centre, double log2_error) {
  return absolute(layout, centre, std::abs(centre) * std::exp2(log2_error));
}
Window ulps(double centre, int count) {
  return absolute(kSingle, centre, count * kSingle.ulp(centre));
}
Window steps(std::int64_t rank, int count) { return {rank - count, rank + count}; }

Window sine_tolerance(double x, double exact, double result) {
  if (std::abs(x) <= 2 * std::numbers::pi) return absolute(kSingle, exact, std::exp2(-20.5));
  if (std::abs(x) <= 100 * std::numbers::pi) return absolute(kSingle, exact, std::exp2(-14.7));
  // Nothing is documented out here, and no profile changes the argument reduction's error.
  return absolute(kSingle, result, std::exp2(-20.5));
}

Window tolerance(Operation operation, double x, double result) {
  switch (operation) {
    case Operation::ex2:
      return steps(std::llround(kSingle.rank_of_real(std::exp2(x))), 2);
    case Operation::lg2:
      return x > 0.5 && x < 2 ? absolute(kSingle, std::log2(x), 0x1p-22)
                              : relative(kSingle, std::log2(x), -22);
    case Operation::rcp:
      return ulps(1 / x, 1);
    case Operation::rsqrt:
      return relative(kSingle, 1 / std::sqrt(x), -22.9);
    case Operation::sqrt:
      return relative(kSingle, std::sqrt(x), -23);
    case Operation::sin:
      return sine_tolerance(x, std::sin(x), result);
    case Operation::cos:
      return sine_tolerance(x, std::cos(x), result);
    case Operation::tanh:
      break;
  }
  return relative(kSingle, std::tanh(x), -11);
}

// A quarter of the lanes each: unmoved, at either end, and anywhere between.
std::uint32_t pick(const Layout& layout, Window window, const Context& context, std::size_t lane,
                   std::uint64_t input, std::uint32_t result) {
  Random random(Random(Random(context.nudge).bits() + lane).bits() + input);
  const std::int64_t largest = layout.infinity() - 1;
  const std::int64_t low = std::max(window.low, -largest);
  const std::int64_t high = std::min(window.high, largest);
  const std::uint64_t choice = random.below(4);
  if (choice == 0 || low > high) return result;
  std::int64_t rank = choice == 1 ? low : high;
  if (choice == 3) rank -= static_cast<std::int64_t>(random.below(high - low + 1));
  if (context.ftz && std::abs(rank) < layout.least_normal()) return result;
  if (rank == 0) return result & layout.sign_bit;
  return static_cast<std::uint32_t>(rank < 0 ? layout.sign_bit - rank : rank);
}

// Only a sine's tolerance, and a logarithm's near 1, reaches across zero.
Window on_the_side_of(std::int64_t rank, Window window) {
  if (rank > 0) return {std::max<std::int64_t>(window.low, 0), window.high};
  return {window.low, std::min<std::int64_t>(window.high, 0)};
}

}  // namespace

std::uint32_t nudge_f32(Operation operation, const Context& context, std::size_t lane,
                        std::uint32_t input, std::uint32_t result) {
  const bool is_sine = operation == Operation::sin || operation == Operation::cos;
  const bool fixed_subnormals = context.ftz || is_sine || operation == Operation::tanh;
  if (kSingle.is_special(input, fixed_subnormals)) return result;
  if (!is_sine && kSingle.is_special(result, false)) return result;
  Window window = tolerance(operation, kSingle.value(input), kSingle.value(result));
  if (!is_sine && operation != Operation::lg2)
    window = on_the_side_of(kSingle.rank(result), window);
  return pick(kSingle, window, context, lane, input, result);
}

std::uint32_t nudge_quotient(const Context& context, std::size_t lane, std::uint32_t dividend,
                             std::uint32_t divisor, std::uint32_t result) {
  if (kSingle.is_special(result, false)) return result;
  const Window window = ulps(kSingle.value(dividend) / kSingle.value(divisor), 2);
  return pick(kSingle, on_the_side_of(kSingle.rank(result), window), context, lane,
              std::uint64_t{dividend} << 32 | divisor, result);
}

std::uint16_t nudge_16(Operation operation, bool bfloat, const Context& context, std::size_t lane,
                       std::uint16_t input, std::uint16_t result) {
  const Layout& layout = bfloat ? kBrain : kHalf;
  if (layout.is_special(input, context.ftz) || layout.is_special(result, false)) return result;
  const double x = layout.value(input);
  const Window window = operation == Operation::ex2
                            ? relative(layout, std::exp2(x), bfloat ? -7 : -9.9)
                            : absolute(layout, std::tanh(x), std::exp2(bfloat ? -8 : -10.987));
  return static_cast<std::uint16_t>(
      pick(layout, on_the_side_of(layout.rank(result), window), context, lane, input, result));
}

std::uint32_t nudge_high_word(const Context& context, std::size_t lane, std::uint32_t input,
                              std::uint32_t result) {
  if (kHighWord.is_special(result, true)) return result;
  const Context flushing{.ftz = true, .nudge = context.nudge};
  return pick(kHighWord, steps(kHighWord.rank(result), 1), flushing, lane, input, result);
}

}  // namespace ulpgate::sfu
