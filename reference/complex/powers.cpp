// Reikna's powers, in which zero to the power 0 is 1, and to any other power 0.
#include <bit>
#include <cmath>
#include <numeric>

#include "reference/complex/formulas.h"
#include "reference/complex/made.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"
#include "reference/vectors.h"

namespace ulpgate::ref::complex {
namespace {

template <class N>
N if_zero(const N& x, const N& then, const N& otherwise) {
  return if_smaller(N(0.0), x, otherwise, then);
}

template <class N>
std::array<N, 2> power(const N& x, const N& y, const N& exponent) {
  const N size = ref::abs(x) + ref::abs(y);
  const N safe = if_zero(size, N(1), x);
  const N kept = if_zero(size, if_zero(exponent, N(1), N(0.0)), N(1));
  return formulas::scaled(kept, formulas::real_power(safe, y, exponent));
}

double rounded(const Format& format, double x) {
  return &format == &kF32 ? static_cast<float>(x) : x;
}

void estimate_real_power(const Format& format, const DoubleColumns& in, Estimates& out) {
  std::array<double, kEstimateBatch> bases;
  for (std::size_t i = 0; i < kEstimateBatch; ++i) bases[i] = rounded(format, in[0][i]);
  const Batch size = ref::abs(Batch(bases.data()));
  out = ref::exp(formulas::saturated(Batch(in[1]) * ref::log(size, size - 1)));
  for (std::size_t i = 0; i < kEstimateBatch; ++i) {
    const double exponent = in[1][i];
    if (!(bases[i] < 0) || std::isnan(out.error[i])) continue;
    const bool even = std::trunc(exponent / 2) == exponent / 2;
    const double sign = std::trunc(exponent) != exponent ? NAN : (even ? 1 : -1);
    out.high[i] *= sign;
    out.low[i] *= sign;
  }
}

}  // namespace

Reference reikna_pow() {
  return made({.shape = "cr", .is_power = true}, [](auto* v) { return power(v[0], v[1], v[2]); });
}

Reference reikna_pow_to_complex() {
  return made({.shape = "rr", .is_power = true},
              []<class N>(const N* v) { return power(v[0], N(0.0), v[1]); });
}

Reference reikna_real_pow(const Format& format) {
  const auto precise = [&format](mpfr_ptr out, const MpArguments& in) {
    if (mpfr_zero_p(in[0])) return set_exactly(out, mpfr_zero_p(in[1]) ? 1 : 0);
    Mp base(format.precision);
    mpfr_set(base, in[0], MPFR_RNDN);
    return mpfr_pow(out, base, in[1], MPFR_RNDZ);
  };
  return {{{.precise = precise, .smooth = ref::pow(format).smooth}},
          [&format](const DoubleColumns& in, Estimates* out) {
            estimate_real_power(format, in, *out);
          }};
}

Function reikna_integer_pow(const Format& result) {
  return {.bits = [mask = result.mask()](const BitColumns& in, std::size_t count, Bits* out) {
    std::fill_n(out, count, 1);
    // From the top bit down, unlike a kernel.
    for (Bits bit = std::bit_floor(std::reduce(in[1], in[1] + count, Bits{0}, std::bit_or{}));
         bit != 0; bit >>= 1) {
      for_each_index(count, [=](std::size_t i) {
        const auto base = static_cast<Bits>(static_cast<std::int32_t>(in[0][i]));
        out[i] = out[i] * out[i] * ((in[1][i] & bit) != 0 ? base : 1) & mask;
      });
    }
  }};
}

}  // namespace ulpgate::ref::complex
