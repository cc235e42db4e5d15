// The references of the complex functions, with C's Annex G for infinities, NaNs and signed zeros.
#pragma once

#include <vector>

#include "reference/estimate.h"

namespace ulpgate::ref::complex {

struct Reference {
  std::vector<Function> parts;
  Estimator estimator;
};

// complex.cpp. Each argument is complex, unless the name or a comment says otherwise.
Reference abs();
Reference arg();
Reference norm();
Reference identity();
Reference negate();
Reference conj();
Reference proj();
Reference add();
Reference subtract();
Reference multiply();
Reference multiply_by_real();
Reference real_multiplied();
Reference divide();
Reference divide_by_real();
Reference real_divided();
Reference fma();
Reference sqrt();
Reference exp();
Reference log();
Reference log10();
Reference pow();
Reference pow_to_real();
Reference pow_of_real();
Reference sin();
Reference cos();
Reference tan();
Reference sinh();
Reference cosh();
Reference tanh();
Reference asin();
Reference acos();
Reference atan();
Reference asinh();
Reference acosh();
Reference atanh();

// These are defined for finite arguments only.
Reference polar();         // Of a modulus and an angle.
Reference polar_unit();    // Of an angle.
Reference unit_modulus();  // Of (z, index, size): z / |z|, or 0 if 2 index > size.
Reference recombine();     // Of (r, z): sqrt(max(r, 0)) z / |z|.

// powers.cpp: Reikna's, in which zero to any power but 0 is 0.
Reference reikna_pow();                             // (complex, real or integer)
Reference reikna_pow_to_complex();                  // (real, real)
Reference reikna_real_pow(const Format& format);    // The base is rounded to the format first.
Function reikna_integer_pow(const Format& result);  // Modulo 2 to the result's width.

}  // namespace ulpgate::ref::complex
