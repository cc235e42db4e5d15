// Bounds for complex functions. No vendor states any, so each is derived from a textbook formula
// and the documented bounds of the real functions in it, in every mode.
#pragma once

#include "reference/bound.h"

namespace ulpgate::complex_bounds {

// Each takes the format of one part.
Bound exact(const Format& format);
Bound abs(const Format& format);
Bound arg(const Format& format);
Bound norm(const Format& format);
Bound multiply(const Format& format);
Bound fma(const Format& format);
Bound divide(const Format& format);
Bound real_divided(const Format& format);
Bound divide_by_real(const Format& format);
Bound sqrt(const Format& format);
Bound log(const Format& format);
Bound log10(const Format& format);
Bound exp(const Format& format);
Bound circular(const Format& format);    // sin and cos
Bound hyperbolic(const Format& format);  // sinh and cosh
Bound tan(const Format& format);
Bound tanh(const Format& format);
Bound inverse(const Format& format);  // asin, acos, atan and their hyperbolic twins
Bound polar(const Format& format);
Bound pow(const Format& format);
Bound pow_to_real(const Format& format);
Bound pow_of_real(const Format& format);

Bound cu_abs(const Format& format);
Bound cu_divide(const Format& format);

Bound reikna_norm(const Format& format);
Bound reikna_real_divided(const Format& format);
Bound reikna_exp(const Format& format);
Bound reikna_polar(const Format& format);
Bound reikna_polar_unit(const Format& format);
Bound reikna_pow(const Format& format);
Bound reikna_pow_to_complex(const Format& format);
Bound reikna_pow_to_integer(const Format& format);
Bound unit_modulus(const Format& format);
Bound recombine(const Format& format);

}  // namespace ulpgate::complex_bounds
