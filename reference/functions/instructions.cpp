#include "reference/functions/instructions.h"

#include <vector>

#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

// An exact zero is +0 only if both terms are. `has_negative_term` takes the arguments' sign bits.
template <std::size_t kArguments, class Test>
Function summed_downward(const Function& sum, Test has_negative_term) {
  const auto zero_for = [=](const auto& is_negative) {
    return has_negative_term(is_negative(0), is_negative(1), is_negative(kArguments - 1)) ? -0.0
                                                                                          : 0.0;
  };
  return {
      .precise =
          [zero_for, precise = sum.precise](mpfr_ptr out, const MpArguments& in) {
            const int inexact = precise(out, in);
            if (!mpfr_zero_p(out)) return inexact;
            return set_exactly(out, zero_for([&](std::size_t a) { return sign_of(in[a]) < 0; }));
          },
      .exact =
          [zero_for, exact = sum.exact](const DoubleColumns& in, std::size_t count, double* high,
                                        double* low) {
            exact(in, count, high, low);
            for (std::size_t i = 0; i < count; ++i) {
              if (high[i] != 0) continue;
              high[i] = zero_for([&](std::size_t a) { return std::signbit(in[a][i]); });
            }
          }};
}

int clamp_to_unit(mpfr_ptr value, int inexact) {
  if (mpfr_nan_p(value) || mpfr_signbit(value)) return set_exactly(value, 0);
  return mpfr_cmp_ui(value, 1) >= 0 ? set_exactly(value, 1) : inexact;
}

void clamp_to_unit(std::size_t count, double* high, double* low) {
  for (std::size_t i = 0; i < count; ++i) {
    const bool inside = high[i] > 0 && (high[i] < 1 || (high[i] == 1 && low[i] < 0));
    high[i] = inside ? high[i] : (high[i] >= 1 ? 1 : 0);
    low[i] = inside || std::isnan(low[i]) ? low[i] : 0;
  }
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
  return summed_downward<2>(add(), [](bool x, bool y, bool /*z*/) { return x || y; });
}

Function subtract_downward() {
  return summed_downward<2>(subtract(), [](bool x, bool y, bool /*z*/) { return x || !y; });
}

Function fma_downward() {
  return summed_downward<3>(fma(), [](bool x, bool y, bool z) { return x != y || z; });
}

Function unfused_multiply_add(const Format& format) {
  const auto precise = [&format, times = multiply().precise](mpfr_ptr out, const MpArguments& in) {
    Mp product(format.precision);
    assign(product, decode(format, encode(format, evaluate(times, in, format))));
    return mpfr_add(out, product, in[2], MPFR_RNDZ);
  };
  const auto exact = [narrow = &format == &kF32, plus = add().exact](
                         const DoubleColumns& in, std::size_t count, double* high, double* low) {
    std::vector<double> products(count);
    for (std::size_t i = 0; i < count; ++i) {
      const double product = in[0][i] * in[1][i];
      products[i] = narrow ? static_cast<float>(product) : product;
    }
    plus({products.data(), in[2]}, count, high, low);
  };
  return {.precise = precise, .exact = exact};
}

Function saturated(Function operation) {
  return {.precise = [precise = std::move(operation.precise)](
                         mpfr_ptr out,
                         const MpArguments& in) { return clamp_to_unit(out, precise(out, in)); },
          .exact =
              [exact = std::move(operation.exact)](const DoubleColumns& in, std::size_t count,
                                                   double* high, double* low) {
                exact(in, count, high, low);
                clamp_to_unit(count, high, low);
              }};
}

Function saturate() {
  return saturated(
      {.precise = [](mpfr_ptr out,
                     const MpArguments& in) { return mpfr_set(out, in[0], MPFR_RNDZ); },
       .exact =
           [](const DoubleColumns& in, std::size_t count, double* high, double* low) {
             std::copy_n(in[0], count, high);
             std::fill_n(low, count, 0.0);
           }});
}

Function minimum_number() { return without_latitude(fmin()); }
Function maximum_number() { return without_latitude(fmax()); }

Function divide_by_flushed_reciprocal() {
  return {.precise = precise_flushed_quotient, .smooth = everywhere};
}

}  // namespace ulpgate::ref
