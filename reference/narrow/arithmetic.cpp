// Exact paths for the functions and arithmetic of f16 and bf16.
#include <atomic>
#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "reference/bound.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"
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
    const double least_normal = to_double(*format_, format_->least_normal());
    const double per_subnormal = std::ldexp(1, -format_->least_exponent());
    const int shift = kF64.precision - format_->precision;
    const Bits offset = (std::bit_cast<Bits>(least_normal) >> shift) - format_->least_normal();
    for (std::size_t i = 0; i < count; ++i) {
      const double size = std::abs(arguments[i]);
      Bits index = std::min((std::bit_cast<Bits>(size) >> shift) - offset, format_->infinity());
      if (size < least_normal) index = static_cast<Bits>(static_cast<int>(size * per_subnormal));
      if (std::isnan(size)) index = format_->quiet_nan();
      const Bits entry = at(index | (std::signbit(arguments[i]) ? format_->sign_bit() : 0));
      high[i] = std::bit_cast<double>(entry & ~(kKnown | kInexact));
      low[i] = (entry & kInexact) != 0 ? high[i] * 0x1p-100 : 0;
    }
  }

 private:
  using Entries = std::vector<std::atomic<Bits>>;
  static constexpr Bits kKnown = 1;
  static constexpr Bits kInexact = 2;

  // Threads that race for an entry store the same bits.
  Bits at(Bits index) {
    Bits entry = entries_[index].load(std::memory_order_relaxed);
    if (entry != 0) return entry;
    const Real value = evaluate(precise_, MpArguments({&format_, 1}, {index}), *format_);
    entry = encode(kF64, value, Rounding::toward_zero) | kKnown |
            ((value.significand & 1) != 0 ? kInexact : 0);
    entries_[index].store(entry, std::memory_order_relaxed);
    return entry;
  }

  Evaluator precise_;
  const Format* format_;
  std::once_flag allocated_;
  Entries entries_;
};

// The divisor is short, so its products with each half of the quotient are exact.
void exact_quotients(const DoubleColumns& in, std::size_t count, double* high, double* low) {
  for (std::size_t i = 0; i < count; ++i) {
    const double x = in[0][i];
    const double y = in[1][i];
    const double whole = x / y;
    const auto top = std::bit_cast<double>(std::bit_cast<Bits>(whole) & ~Bits{0} << 27);
    const double rest = ((x - top * y) - (whole - top) * y) / y;
    high[i] = whole;
    low[i] = std::isnan(rest) ? 0 : rest;
  }
}

DoubleDouble exactly_at(const Pointwise& exact, const Point& at) {
  DoubleColumns columns{};
  for (std::size_t i = 0; i < kMaxScalars; ++i) columns[i] = &at[i];
  DoubleDouble value;
  exact(columns, 1, &value.high, &value.low);
  return value;
}

// The result within [0, top]. Clamping commutes with rounding, since both ends are representable.
Function clamped(const Function& function, const Format& format, double top, double for_nan) {
  return {.precise =
              [top, for_nan, precise = function.precise](mpfr_ptr out, const MpArguments& in) {
                const int inexact = precise(out, in);
                if (mpfr_nan_p(out)) return ref::set_exactly(out, for_nan);
                if (mpfr_signbit(out)) return ref::set_exactly(out, 0);
                return mpfr_cmp_d(out, top) >= 0 ? ref::set_exactly(out, top) : inexact;
              },
          .exact =
              [top, for_nan, exact = function.exact](const DoubleColumns& in, std::size_t count,
                                                     double* high, double* low) {
                exact(in, count, high, low);
                for (std::size_t i = 0; i < count; ++i) {
                  const double value = high[i];
                  const bool inside = value > 0 && (value < top || (value == top && low[i] < 0));
                  high[i] = std::isnan(value) ? for_nan : std::min(top, std::max(0.0, value));
                  low[i] = inside || std::isnan(low[i]) ? low[i] : 0;
                }
              },
          // The headers do not say whether -0 is clamped.
          .latitude =
              [&format, exact = function.exact](const Point& at) {
                const bool open =
                    from_double(format, exactly_at(exact, at).high) == format.sign_bit();
                return open ? Latitude::sign_of_zero : Latitude::none;
              }};
}

// Rounding to odd first makes the second rounding the only one that counts.
double rounded_to(const Format& format, double high, double low) {
  Bits bits = std::bit_cast<Bits>(high);
  if (low != 0) bits = (bits - (std::signbit(low) != std::signbit(high) ? 1 : 0)) | 1;
  return to_double(format, from_double(format, std::bit_cast<double>(bits)));
}

}  // namespace

Function tabulated(const Function& function, const Format& format) {
  return {.precise = function.precise,
          .exact = [table = std::make_shared<ValueTable>(function.precise, format)](
                       const DoubleColumns& in, std::size_t count, double* high, double* low) {
            table->look_up(in[0], count, high, low);
          }};
}

Function quotient() { return {.precise = ref::divide().precise, .exact = exact_quotients}; }

Function offset_by(int amount) {
  return {.precise = [amount](mpfr_ptr out, const MpArguments& in) {
    return mpfr_add_si(out, in[0], amount, MPFR_RNDZ);
  }};
}

Function saturated(const Function& function, const Format& format) {
  return clamped(function, format, 1, 0);
}

Function rectified(const Function& function, const Format& format) {
  return clamped(function, format, kInfinity, NAN);
}

// The scalars are a.x, a.y, b.x, b.y, c.x and c.y.
Function complex_fma(const Format& format, std::size_t part) {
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
              [&format, part, fma = ref::fma().exact](const DoubleColumns& in, std::size_t count,
                                                      double* high, double* low) {
                fma({in[0], in[2 + part], in[4 + part]}, count, high, low);
                std::vector<double> first(count);
                std::vector<double> factor(count);
                for (std::size_t i = 0; i < count; ++i) {
                  first[i] = rounded_to(format, high[i], std::isfinite(high[i]) ? low[i] : 0);
                  factor[i] = part == 0 ? -in[1][i] : in[1][i];
                }
                fma({factor.data(), in[3 - part], first.data()}, count, high, low);
              }};
}

}  // namespace ulpgate::narrow
