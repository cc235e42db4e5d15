#include "reference/functions/parts.h"

namespace ulpgate::ref {

Evaluator from(MpfrUnary function) {
  return [=](mpfr_ptr out, const MpArguments& in) { return function(out, in[0], MPFR_RNDZ); };
}

Evaluator from(MpfrBinary function) {
  return
      [=](mpfr_ptr out, const MpArguments& in) { return function(out, in[0], in[1], MPFR_RNDZ); };
}

Evaluator from(Unary function) {
  return [=](mpfr_ptr out, const MpArguments& in) { return function(out, in[0]); };
}

int set_exactly(mpfr_ptr out, double value) { return mpfr_set_d(out, value, MPFR_RNDZ); }

int set_beside(mpfr_ptr out, mpfr_srcptr value, int side) {
  Mp near(130);
  mpfr_set(near, value, MPFR_RNDN);
  (side > 0 ? mpfr_nextabove : mpfr_nextbelow)(near);
  return mpfr_set(out, near, MPFR_RNDZ);
}

int set_beside(mpfr_ptr out, double value, int side) {
  Mp exact(53);
  set_exactly(exact, value);
  return set_beside(out, exact, side);
}

int set_huge(mpfr_ptr out, int sign) {
  mpfr_set_inf(out, sign);
  (sign > 0 ? mpfr_nextbelow : mpfr_nextabove)(out);
  return -sign;
}

int set_vanishing(mpfr_ptr out, int sign) {
  mpfr_set_zero(out, sign);
  return -sign;
}

}  // namespace ulpgate::ref
