#include "reference/mp.h"

#include <algorithm>

namespace ulpgate {
namespace {

static_assert(GMP_NUMB_BITS == 64);

// Points `number` at `limbs`, which already hold the significand of `value`.
void wrap(mpfr_ptr number, const Real& value, mpfr_prec_t precision, mp_limb_t* limbs) {
  int kind = value.significand == 0 ? MPFR_ZERO_KIND : MPFR_REGULAR_KIND;
  if (value.kind == Real::Kind::infinite) kind = MPFR_INF_KIND;
  if (value.kind == Real::Kind::nan) kind = MPFR_NAN_KIND;
  (mpfr_custom_init_set)(number, kind, value.exponent, precision, limbs);
  if (value.negative) mpfr_neg(number, number, MPFR_RNDN);
}

}  // namespace

void assign(mpfr_ptr out, const Real& value) {
  std::array limbs{static_cast<mp_limb_t>(value.significand),
                   static_cast<mp_limb_t>(value.significand >> 64)};
  mpfr_t exact;
  wrap(exact, value, 128, limbs.data());
  mpfr_set(out, exact, MPFR_RNDN);
}

Real to_real(mpfr_srcptr value, bool inexact) {
  if (mpfr_nan_p(value)) return {.kind = Real::Kind::nan};
  Real real{.negative = mpfr_signbit(value) != 0};
  if (mpfr_inf_p(value)) {
    real.kind = Real::Kind::infinite;
  } else if (!mpfr_zero_p(value)) {
    const auto* limbs = static_cast<const mp_limb_t*>(mpfr_custom_get_significand(value));
    real.significand =
        mpfr_get_prec(value) > 64 ? Uint128{limbs[1]} << 64 | limbs[0] : Uint128{limbs[0]} << 64;
    real.significand |= inexact ? 1 : 0;
    real.exponent =
        static_cast<int>(std::clamp<mpfr_exp_t>(mpfr_get_exp(value), -(1 << 30), 1 << 30));
  } else if (inexact) {  // It underflowed MPFR's own range.
    real.significand = Uint128{1} << 127 | 1;
    real.exponent = -(1 << 30);
  }
  return real;
}

MpArguments::MpArguments(std::span<const Format* const> formats, const Values& values)
    : formats_(formats), values_(values) {
  for (std::size_t i = 0; i < formats.size(); ++i) {
    const Format& format = *formats[i];
    const Real value = decode(format, values[i]);
    limbs_[i] = static_cast<mp_limb_t>(value.significand >> 64);
    wrap(&numbers_[i], value, format.is_floating() ? format.precision : 64, &limbs_[i]);
  }
}

}  // namespace ulpgate
