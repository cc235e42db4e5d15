#include "reference/function.h"

namespace ulpgate {
namespace {

int working_bits(const Format& format) {
  return (format.is_floating() ? format.precision : 64) + kGuardBits;
}
int too_large(const Format& format) { return format.exponent_limit() + 2; }
int too_small(const Format& format) { return format.least_exponent() - kGuardBits; }

}  // namespace

Stretch stretch_of(std::span<const Format* const> formats, const Run& run) {
  Stretch stretch{.first = to_point(formats, run.first),
                  .axis = run.axis,
                  .of_integers = !formats[run.axis]->is_floating()};
  stretch.last = stretch.first;
  stretch.last[run.axis] = to_double(*formats[run.axis], run.at(run.count - 1)[run.axis]);
  return stretch;
}

Real evaluate(const Evaluator& evaluator, const MpArguments& in, const Format& result, int margin) {
  std::array<mp_limb_t, 2> limbs{};
  mpfr_t out;
  (mpfr_custom_init_set)(out, MPFR_NAN_KIND, 0, working_bits(result), limbs.data());
  const bool inexact = evaluator(out, in) != 0;
  return or_stand_in(to_real(out, inexact), result, margin);
}

Real as_evaluated(Real value, const Format& result) {
  const Uint128 lost = value.significand & ~Uint128{0} >> working_bits(result);
  value.significand += (lost != 0 ? 1 : 0) - lost;
  return or_stand_in(value, result);
}

Real or_stand_in(Real value, const Format& result, int margin) {
  if (is_stand_in(value, result, margin)) {
    value.exponent = value.exponent > 0 ? too_large(result) + margin : too_small(result) - margin;
    value.significand = Uint128{1} << 127 | 1;
  }
  return value;
}

bool is_stand_in(const Real& value, const Format& result, int margin) {
  return result.is_floating() && value.significand != 0 &&
         (value.exponent >= too_large(result) + margin ||
          value.exponent <= too_small(result) - margin);
}

}  // namespace ulpgate
