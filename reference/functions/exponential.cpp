// Exponentials, logarithms, powers and the hyperbolic functions.
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {

Function exp() { return analytic(mpfr_exp); }
Function exp2() { return analytic(mpfr_exp2); }
Function exp10() { return analytic(mpfr_exp10); }
Function expm1() { return analytic(mpfr_expm1); }
Function log() { return analytic(mpfr_log); }
Function log2() { return analytic(mpfr_log2); }
Function log10() { return analytic(mpfr_log10); }
Function log1p() { return analytic(mpfr_log1p); }
Function sinh() { return analytic(mpfr_sinh); }
Function cosh() { return analytic(mpfr_cosh); }
Function tanh() { return analytic(mpfr_tanh); }
Function asinh() { return analytic(mpfr_asinh); }
Function acosh() { return analytic(mpfr_acosh); }
Function atanh() { return analytic(mpfr_atanh); }

// Under a negative base, the exponent's parity decides the result.
Function pow(const Format& format) {
  return {.precise = from(mpfr_pow), .smooth = [&format](const Stretch& s) {
            return s.axis == 0 || !std::signbit(s.first[0]) || std::isnan(s.first[0]) ||
                   !holds_an_integer(s) || all_multiples(s, format, 1);
          }};
}

Function pown() {
  return {.precise = from(mpfr_pow),
          .smooth = [](const Stretch& s) { return s.axis == 0 || !std::signbit(s.first[0]); }};
}

}  // namespace ulpgate::ref
