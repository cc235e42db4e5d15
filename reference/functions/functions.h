// The references of the real functions, under C's and CUDA's names.
#pragma once

#include "reference/function.h"

// Those that take a format depend on which values it has.
namespace ulpgate::ref {

// exponential.cpp
Function exp();
Function exp2();
Function exp10();
Function expm1();
Function log();
Function log2();
Function log10();
Function log1p();
Function pow(const Format& format);
Function pown();  // A whole exponent, in an integer format.
Function sinh();
Function cosh();
Function tanh();
Function asinh();
Function acosh();
Function atanh();

// trigonometric.cpp
Function sin();
Function cos();
Function tan();
Function sinpi(const Format& format);
Function cospi(const Format& format);
Function asin();
Function acos();
Function atan();
Function atan2();

// algebraic.cpp
Function divide();
Function reciprocal();
Function sqrt();
Function rsqrt();
Function cbrt();
Function rcbrt();
Function norm();   // Of any number of arguments: hypot, norm3d and norm4d.
Function rnorm();  // Its reciprocal.
// One multiplication by 180/pi or pi/180, rounded to the format.
Function degrees(const Format& format);
Function radians(const Format& format);

// erf.cpp
Function erf();
Function erfc();
Function erfcx();
Function normcdf();
Function erfinv();
Function erfcinv();
Function normcdfinv();

// gamma.cpp
Function tgamma(const Format& format);
Function lgamma(const Format& format);

// bessel.cpp
Function j0();
Function j1();
Function y0();
Function y1();
Function jn();  // Of (order, x). For orders up to kGreatestOrder.
Function yn();
Function cyl_bessel_i0();
Function cyl_bessel_i1();
inline constexpr int kGreatestOrder = 128;

// exact.cpp
Function add();
Function subtract();
Function multiply();
Function negate();
Function fma();
Function fabs();
Function copysign();
Function fdim();
Function fmin();
Function fmax();
Function ceil();
Function floor();
Function trunc();
Function round();
Function rint();
Function llround();
Function llrint();
Function modf_fraction();
Function fmod();
Function remainder();
Function remquo_quotient();  // Its sign and its three lowest bits.
Function nextafter(const Format& format);
Function logb();
Function ilogb();
Function frexp_fraction();
Function frexp_exponent();
Function ldexp();
Function is_nan();
Function is_infinite();
Function is_finite();
Function sign_bit();
Function equal();
Function not_equal();
Function less();
Function less_equal();
Function greater();
Function greater_equal();

// integer_arguments.cpp: `function` of 64-bit integers that are first rounded to f64.
Function of_rounded_integers(Function function);

}  // namespace ulpgate::ref
