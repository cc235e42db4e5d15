// Arithmetic on a batch of estimates at once. Each operation carries their errors along, and has
// an exponent range so wide that nothing overflows or underflows.
#pragma once

#include "reference/estimate.h"

namespace ulpgate::ref {

struct Batch : Estimates {
  Batch() = default;
  Batch(double constant);  // Implicit, so that formulas read as they are written.
  // Nothing is known of an infinity or a NaN.
  explicit Batch(const double* column);
};

Batch operator-(const Batch& a);
Batch operator+(const Batch& a, const Batch& b);
Batch operator-(const Batch& a, const Batch& b);
Batch operator*(const Batch& a, const Batch& b);
Batch operator/(const Batch& a, const Batch& b);
Batch sqrt(const Batch& a);
Batch abs(const Batch& a);
Batch copysign(const Batch& magnitude, const Batch& sign);

// By the sign bit.
Batch if_negative(const Batch& a, const Batch& then, const Batch& otherwise);
// By magnitude. Where the two are nearly equal, either choice must be right.
Batch if_smaller(const Batch& a, const Batch& b, const Batch& then, const Batch& otherwise);

// For |x| up to 2^13.
Batch exp(const Batch& x);
Batch expm1(const Batch& x);
// Of a number that is given as itself and as itself less one, whichever is known better.
Batch log(const Batch& x, const Batch& x_less_one);
Batch atanpi(const Batch& x);  // For |x| up to 1.
Batch times_pi(const Batch& x);
Batch over_pi(const Batch& x);

// The cosine and the sine: of a double, and of pi * (exact + rest).
std::array<Batch, 2> cis(const Batch& x);
std::array<Batch, 2> cispi(const Batch& exact, const Batch& rest);

}  // namespace ulpgate::ref
