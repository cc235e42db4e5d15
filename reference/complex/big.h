// MPFR numbers with the operations of a Batch, so that one formula serves both.
#pragma once

#include "reference/mp.h"

namespace ulpgate::ref {

// An operation rounds to nearest, at the greater of its operands' precisions.
class Big {
 public:
  Big(double value = 0, mpfr_prec_t precision = 53);  // Implicit, as Batch's is.
  Big(const Big& other);
  Big& operator=(Big other);
  ~Big() { mpfr_clear(value_); }

  mpfr_srcptr in() const { return value_; }
  mpfr_ptr out() { return value_; }
  mpfr_prec_t precision() const { return mpfr_get_prec(value_); }

 private:
  mpfr_t value_;
};

Big operator-(const Big& a);
Big operator+(const Big& a, const Big& b);
Big operator-(const Big& a, const Big& b);
Big operator*(const Big& a, const Big& b);
Big operator/(const Big& a, const Big& b);
Big sqrt(const Big& a);
Big abs(const Big& a);
Big copysign(const Big& magnitude, const Big& sign);

Big if_negative(const Big& a, const Big& then, const Big& otherwise);
Big if_smaller(const Big& a, const Big& b, const Big& then, const Big& otherwise);

Big exp(const Big& x);
Big expm1(const Big& x);
Big log(const Big& x, const Big& x_less_one);
Big atanpi(const Big& x);
Big times_pi(const Big& x);
Big over_pi(const Big& x);

std::array<Big, 2> cis(const Big& x);
std::array<Big, 2> cispi(const Big& exact, const Big& rest);

}  // namespace ulpgate::ref
