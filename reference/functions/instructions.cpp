#include "reference/functions/instructions.h"

#include <bit>

#include "reference/columns.h"
#include "reference/functions/exact_loops.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

// An exact zero is +0 only if both terms are. `negative_term` takes the arguments' sign bits, and
// gives that of any negative term.
template <std::size_t kArguments, class Test>
Function summed_downward(const Function& sum, Test negative_term) {
  const auto zero_for = [=](double x, double y, double z) {
    return std::bit_cast<double>(kF64.sign_bit() & negative_term(std::bit_cast<Bits>(x),
                                                                 std::bit_cast<Bits>(y),
                                                                 std::bit_cast<Bits>(z)));
  };
  return {.precise =
              [zero_for, precise = sum.precise](mpfr_ptr out, const MpArguments& in) {
                const int inexact = precise(out, in);
                if (!mpfr_zero_p(out)) return inexact;
                return set_exactly(
                    out, zero_for(sign_of(in[0]), sign_of(in[1]), sign_of(in[kArguments - 1])));
              },
          .exact =
              [zero_for, exact = sum.exact](const DoubleColumns& in, std::size_t count,
                                            double* high, double* low) {
                exact(in, count, high, low);
                for_each_index(count, [=](std::size_t i) {
                  const double zero = zero_for(in[0][i], in[1][i], in[kArguments - 1][i]);
                  high[i] = high[i] == 0 ? zero : high[i];
                });
              },
          .linear = true};
}

Function without_latitude(Function function) {
  function.latitude = nullptr;
  return function;
}

int precise_flushed_quotient(mpfr_ptr out, const MpArguments& in) {
  if (std::abs(mpfr_get_d(in[1], MPFR_RNDN)) > kGreatestInvertible) {
    return mpfr_mul_d(out, in[0], sign_of(in[1]) * 0.0, MPFR_RNDZ);
  }
  return mpfr_div(out, in[0], in[1], MPFR_RNDZ);
}

}  // namespace

Function add_downward() {
  return summed_downward<2>(add(), [](Bits x, Bits y, Bits /*z*/) { return x | y; });
}

Function subtract_downward() {
  return summed_downward<2>(subtract(), [](Bits x, Bits y, Bits /*z*/) { return x | ~y; });
}

Function fma_downward() {
  return summed_downward<3>(fma(), [](Bits x, Bits y, Bits z) { return (x ^ y) | z; });
}

Function unfused_multiply_add(const Format& format) {
  const auto precise = [&format, times = multiply().precise](mpfr_ptr out, const MpArguments& in) {
    Mp product(format.precision);
    assign(product, decode(format, encode(format, evaluate(times, in, format))));
    return mpfr_add(out, product, in[2], MPFR_RNDZ);
  };
  const auto exact = [narrow = Bits{&format == &kF32}](double x, double y, double z) {
    const double product = narrow != 0 ? static_cast<float>(x * y) : x * y;
    return sum_or_special(product, z);
  };
  return {.precise = precise, .exact = exact_path(exact)};
}

Function clamped(const Function& operation, double top, double for_nan) {
  return {.precise =
              [top, for_nan, precise = operation.precise](mpfr_ptr out, const MpArguments& in) {
                const int inexact = precise(out, in);
                if (mpfr_nan_p(out)) return set_exactly(out, for_nan);
                if (mpfr_signbit(out)) return set_exactly(out, 0);
                return mpfr_cmp_d(out, top) >= 0 ? set_exactly(out, top) : inexact;
              },
          .exact =
              [top, for_nan, exact = operation.exact](const DoubleColumns& in, std::size_t count,
                                                      double* high, double* low) {
                exact(in, count, high, low);
                for_each_index(count, [=](std::size_t i) {
                  const double value = high[i];
                  const double rest = low[i];
                  const double excess = value == top ? rest : value - top;
                  const double above = value > 0 ? value : 0;
                  high[i] = std::isnan(value) ? for_nan : (above < top ? above : top);
                  low[i] = ((value > 0) & (excess < 0)) | std::isnan(rest) ? rest : 0;
                });
              }};
}

Function saturated(const Function& operation) { return clamped(operation, 1, 0); }

Function saturate() {
  return saturated(
      {.precise = [](mpfr_ptr out,
                     const MpArguments& in) { return mpfr_set(out, in[0], MPFR_RNDZ); },
       .exact = exact_path([](double x) { return DoubleDouble{x}; })});
}

Function minimum_number() { return without_latitude(fmin()); }
Function maximum_number() { return without_latitude(fmax()); }

Function divide_by_flushed_reciprocal() {
  return {.precise = precise_flushed_quotient, .smooth = everywhere};
}

}  // namespace ulpgate::ref
