// Exact paths for the functions and arithmetic of f16 and bf16.
#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "reference/bound.h"
#include "reference/columns.h"
#include "reference/functions/exact_loops.h"
#include "reference/functions/functions.h"
#include "reference/functions/instructions.h"
#include "reference/narrow/narrow.h"

namespace ulpgate::narrow {
namespace {

// An exact value of a 16-bit result has at most 50 bits, so a double has room for two flags.
class ValueTable {
 public:
  ValueTable(Evaluator precise, const Format& format)
      : precise_(std::move(precise)), format_(&format) {}

  void look_up(const double* arguments, std::size_t count, double* high, double* low) {
    std::call_once(allocated_, [this] { entries_ = Entries(format_->mask() + 1); });
    find_indices(arguments, count, high);
    for (std::size_t i = 0; i < count; ++i) {
      high[i] = std::bit_cast<double>(at(std::bit_cast<Bits>(high[i])));
    }
    for_each_index(count, [=](std::size_t i) {
      const Bits entry = std::bit_cast<Bits>(high[i]);
      const auto value = std::bit_cast<double>(entry & ~(kKnown | kInexact));
      high[i] = value;
      low[i] = (entry & kInexact) != 0 ? value * 0x1p-100 : 0;
    });
  }

 private:
  using Entries = std::vector<std::atomic<Bits>>;
  static constexpr Bits kKnown = 1;
  static constexpr Bits kInexact = 2;

  // Writes each argument's encoding, as a double's bits.
  void find_indices(const double* arguments, std::size_t count, double* out) const {
    const double least_normal = to_double(*format_, format_->least_normal());
    // Its unit in the last place is the format's least subnormal.
    const double anchor = std::ldexp(1, format_->least_exponent() + kF64.precision - 1);
    const Bits shift = kF64.precision - format_->precision;
    const Bits offset = (std::bit_cast<Bits>(least_normal) >> shift) - format_->least_normal();
    const Bits infinity = format_->infinity();
    const Bits nan = format_->quiet_nan();
    const Bits sign = format_->sign_bit();
    for_each_index(count, [=](std::size_t i) {
      const double size = std::abs(arguments[i]);
      const Bits normal = (std::bit_cast<Bits>(size) >> shift) - offset;
      const Bits subnormal = std::bit_cast<Bits>(size + anchor) - std::bit_cast<Bits>(anchor);
      const Bits finite = size < least_normal ? subnormal : normal;
      const Bits index = size < kInfinity ? finite : (size == kInfinity ? infinity : nan);
      out[i] = std::bit_cast<double>(index | (std::bit_cast<Bits>(arguments[i]) >> 48 & sign));
    });
  }

  Bits at(Bits index) {
    const Bits entry = entries_[index].load(std::memory_order_relaxed);
    return entry != 0 ? entry : compute(index);
  }

  // Threads that race for an entry store the same bits.
  [[gnu::cold]] Bits compute(Bits index) {
    const Real value = evaluate(precise_, MpArguments({&format_, 1}, {index}), *format_);
    const Bits entry = encode(kF64, value, Rounding::toward_zero) | kKnown |
                       ((value.significand & 1) != 0 ? kInexact : 0);
    entries_[index].store(entry, std::memory_order_relaxed);
    return entry;
  }

  Evaluator precise_;
  const Format* format_;
  std::once_flag allocated_;
  Entries entries_;
};

DoubleDouble exactly_at(const Pointwise& exact, const Point& at) {
  DoubleColumns columns{};
  for (std::size_t i = 0; i < kMaxScalars; ++i) columns[i] = &at[i];
  DoubleDouble value;
  exact(columns, 1, &value.high, &value.low);
  return value;
}

// The headers do not say whether -0 is clamped.
Function clamped(const Function& function, const Format& format, double top, double for_nan) {
  Function made = ref::clamped(function, top, for_nan);
  made.latitude = [&format, exact = function.exact](const Point& at) {
    const bool open = from_double(format, exactly_at(exact, at).high) == format.sign_bit();
    return open ? Latitude::sign_of_zero : Latitude::none;
  };
  return made;
}

// Rounds an exact value to nearest.
auto rounding_to(const Format& format) {
  return [least_normal = to_double(format, format.least_normal()),
          largest = to_double(format, format.largest_finite()),
          scale = std::ldexp(1, kF64.precision - format.precision)](DoubleDouble value) {
    const double size = std::abs(rounded_to_odd(value));
    // Its unit in the last place is the format's, in this binade.
    const double binade = std::bit_cast<double>(std::bit_cast<Bits>(value.high) & kF64.infinity());
    const double anchor =
        scale * (binade > least_normal && binade <= largest ? binade : least_normal);
    const double rounded = (size + anchor) - anchor;
    return std::copysign(rounded > largest ? kInfinity : rounded, value.high);
  };
}

}  // namespace

Function tabulated(const Function& function, const Format& format) {
  return {.precise = function.precise,
          .exact = [table = std::make_shared<ValueTable>(function.precise, format)](
                       const DoubleColumns& in, std::size_t count, double* high, double* low) {
            table->look_up(in[0], count, high, low);
          }};
}

// The divisor is short, so its products with each half of the quotient are exact.
Function quotient() {
  return {.precise = ref::divide().precise,
          .exact = exact_path([](double x, double y) {
            const double whole = x / y;
            const auto top = std::bit_cast<double>(std::bit_cast<Bits>(whole) & ~Bits{0} << 27);
            const double rest = ((x - top * y) - (whole - top) * y) / y;
            return DoubleDouble{whole, std::isnan(rest) ? 0 : rest};
          })};
}

Function offset_by(int amount) {
  return {.precise =
              [amount](mpfr_ptr out, const MpArguments& in) {
                return mpfr_add_si(out, in[0], amount, MPFR_RNDZ);
              },
          .exact = exact_path([amount](double x) { return ref::sum_or_special(x, amount); })};
}

Function saturated(const Function& function, const Format& format) {
  return clamped(function, format, 1, 0);
}

Function rectified(const Function& function, const Format& format) {
  return clamped(function, format, kInfinity, NAN);
}

// The scalars are a.x, a.y, b.x, b.y, c.x and c.y.
Function complex_fma(const Format& format, std::size_t part) {
  // Products of 16-bit values are exact in a double.
  const Pointwise steps = exact_path([rounded = rounding_to(format), sign = part == 0 ? -1.0 : 1.0](
                                         double a, double b, double c, double d, double e) {
    return ref::sum_or_special(sign * d * e, rounded(ref::sum_or_special(a * b, c)));
  });
  return {.precise =
              [&format, part](mpfr_ptr out, const MpArguments& in) {
                Mp first(127);
                const bool inexact =
                    mpfr_fma(first, in[0], in[2 + part], in[4 + part], MPFR_RNDZ) != 0;
                assign(first, decode(format, encode(format, to_real(first, inexact))));
                Mp factor(64);
                mpfr_mul_si(factor, in[1], part == 0 ? -1 : 1, MPFR_RNDZ);
                return mpfr_fma(out, factor, in[3 - part], first, MPFR_RNDZ);
              },
          .exact =
              [part, steps](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                steps({in[0], in[2 + part], in[4 + part], in[1], in[3 - part]}, count, high, low);
              }};
}

}  // namespace ulpgate::narrow
