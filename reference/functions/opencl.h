// The references of the functions that only OpenCL has, or that it defines in its own way.
#pragma once

#include "reference/function.h"

namespace ulpgate::ref::opencl {

Function acospi();
Function asinpi();
Function atanpi();
Function atan2pi();
Function tanpi(const Format& format);
Function powr();
Function rootn();
// With the exact constant.
Function degrees();
Function radians();

Function copy();
Function nan();
Function fract(const Format& format);
Function nextafter(const Format& format);  // With a fast path for f16 too.
Function maxmag();
Function minmag();
// These two are open for infinities and NaN.
Function max();
Function min();

// Integer results, which OpenCL sets to 0 at poles, infinities and NaN, where C leaves them open.
Function gamma_sign();
Function frexp_exponent();
Function remquo_quotient();  // Its sign and its seven lowest bits.

Function is_normal(const Format& format);
Function is_zero();
Function ordered();
Function unordered();
Function less_or_greater();

}  // namespace ulpgate::ref::opencl
