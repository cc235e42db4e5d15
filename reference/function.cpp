#include "reference/function.h"

namespace ulpgate {

Real evaluate(const Evaluator& evaluator, const MpArguments& in, const Format& result) {
  const mpfr_prec_t precision = (result.is_floating() ? result.precision : 64) + kGuardBits;
  std::array<mp_limb_t, 2> limbs{};
  mpfr_t out;
  (mpfr_custom_init_set)(out, MPFR_NAN_KIND, 0, precision, limbs.data());
  const bool inexact = evaluator(out, in) != 0;
  Real value = to_real(out, inexact);
  if (!result.is_floating() || value.significand == 0) return value;

  const int too_large = result.exponent_limit() + 2;
  const int too_small = result.least_exponent() - kGuardBits;
  if (value.exponent >= too_large || value.exponent <= too_small) {
    value.exponent = value.exponent > 0 ? too_large : too_small;
    value.significand = Uint128{1} << 127 | 1;
  }
  return value;
}

}  // namespace ulpgate
