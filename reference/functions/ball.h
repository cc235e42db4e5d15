// MPFR numbers that carry a bound on their own error, and the precision loop built on them.
#pragma once

#include <array>

#include "reference/mp.h"

namespace ulpgate {

// The true value is within error() * |midpoint| of the midpoint. An operation's result has the
// greater of its operands' precisions. Nothing is allocated.
class Ball {
 public:
  static constexpr int kMaxPrecision = 960;

  Ball(mpfr_srcptr exact, int precision);
  Ball(double exact, int precision);
  Ball(const Ball& other);
  Ball& operator=(const Ball& other);
  ~Ball() = default;

  static Ball pi(int precision);
  static Ball euler(int precision);

  mpfr_srcptr midpoint() const { return &value_; }
  double error() const { return error_; }
  int precision() const { return static_cast<int>(mpfr_get_prec(&value_)); }
  double estimate() const { return mpfr_get_d(&value_, MPFR_RNDN); }
  bool is_negative() const { return mpfr_signbit(&value_) != 0; }
  // The midpoint's magnitude is below 2^exponent().
  long exponent() const { return mpfr_zero_p(&value_) ? mpfr_get_emin() : mpfr_get_exp(&value_); }
  // Whether adding this to `sum` would be lost in its rounding.
  bool negligible_in(const Ball& sum) const { return exponent() < sum.exponent() - precision(); }

  Ball with_precision(int precision) const;
  // Allows for a further error of at most `times` * |term|: a series' tail, say.
  Ball& give_or_take(const Ball& term, double times = 1);

  Ball& operator+=(const Ball& other) { return set_sum(*this, other, mpfr_add); }
  Ball& operator-=(const Ball& other) { return set_sum(*this, other, mpfr_sub); }
  Ball& operator*=(const Ball& other) { return set_product(*this, other); }
  Ball& operator*=(long factor);
  Ball& operator/=(long divisor);

  friend Ball operator-(Ball a);
  friend Ball operator+(const Ball& a, const Ball& b);
  friend Ball operator-(const Ball& a, const Ball& b);
  friend Ball operator*(const Ball& a, const Ball& b);
  friend Ball operator/(const Ball& a, const Ball& b);
  friend Ball operator+(const Ball& a, long b) { return a + a.constant(b); }
  friend Ball operator-(const Ball& a, long b) { return a - a.constant(b); }
  friend Ball operator-(long a, const Ball& b) { return b.constant(a) - b; }
  friend Ball operator*(Ball a, long b) { return a *= b; }
  friend Ball operator/(Ball a, long b) { return a /= b; }
  friend Ball operator/(long a, const Ball& b) { return b.constant(a) / b; }

  friend Ball abs(const Ball& a) { return a.is_negative() ? -a : a; }
  friend Ball sqrt(const Ball& a);
  friend Ball exp(const Ball& a);
  friend Ball log(const Ball& a);
  // These take exact arguments.
  static Ball of(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_srcptr x, int precision);
  static std::array<Ball, 2> sine_and_cosine(mpfr_srcptr x, int precision);

 private:
  using Operation = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  explicit Ball(int precision);
  Ball constant(long value) const;
  Ball& set_sum(const Ball& a, const Ball& b, Operation operation);
  Ball& set_product(const Ball& a, const Ball& b);
  Ball& set_error(double inherited, int ternary);

  __mpfr_struct value_;
  double error_ = 0;
  std::array<mp_limb_t, kMaxPrecision / 64> limbs_;
};

// Rounds toward zero into `out`, if the whole ball rounds to one inexact result.
bool try_rounding(mpfr_ptr out, const Ball& ball);
[[noreturn]] void throw_unsettled();

// Bits beyond out's at which a first attempt nearly always settles the result.
inline constexpr int kSpareBits = 18;

// Calls `approximate(precision)` at rising precisions until its ball settles `out`, and returns as
// an Evaluator does. The value must not be one that `out` could hold exactly.
template <class Approximate>
int refine(mpfr_ptr out, const Approximate& approximate) {
  for (auto precision = static_cast<int>(mpfr_get_prec(out)) + kSpareBits;
       precision <= Ball::kMaxPrecision; precision += precision / 2 + 16) {
    if (try_rounding(out, approximate(precision))) return mpfr_signbit(out) ? 1 : -1;
  }
  throw_unsettled();
}

}  // namespace ulpgate
