#include "reference/functions/ball.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "reference/errors.h"

namespace ulpgate {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::infinity();

// No less than 2^exponent.
double power_of_two(long exponent) {
  return std::bit_cast<double>(static_cast<Bits>(std::clamp(exponent, -1022L, 1024L) + 1023) << 52);
}

// |x| = fraction * 2^exponent, to a double's precision and with MPFR's range.
struct Magnitude {
  double fraction = 0;
  long exponent = 0;
};

Magnitude magnitude_of(mpfr_srcptr x) {
  if (!mpfr_regular_p(x)) return {};
  const auto* limbs = static_cast<const mp_limb_t*>(mpfr_custom_get_significand(x));
  const auto top = static_cast<std::int64_t>(limbs[(mpfr_get_prec(x) - 1) / 64] >> 11);
  return {static_cast<double>(top) * 0x1p-53, mpfr_get_exp(x)};
}

// share * |a| / |b|
double rescaled(double share, Magnitude a, Magnitude b) {
  if (share == 0 || a.fraction == 0) return 0;
  return share * a.fraction / b.fraction * power_of_two(a.exponent - b.exponent);
}

double absolute_error(const Ball& ball) {
  return rescaled(ball.error(), magnitude_of(ball.midpoint()), {1, 0});
}

// How far 1 / (1 - error) is from 1.
double inverted(double error) { return error < 0.99 ? error / (1 - error) : kUnknown; }

}  // namespace

Ball::Ball(int precision) {
  mpfr_custom_init_set(&value_, MPFR_ZERO_KIND, 0, std::min(precision, kMaxPrecision),
                       limbs_.data());
}

Ball::Ball(mpfr_srcptr exact, int precision) : Ball(precision) {
  set_error(0, mpfr_set(&value_, exact, MPFR_RNDN));
}

Ball::Ball(double exact, int precision) : Ball(precision) {
  set_error(0, mpfr_set_d(&value_, exact, MPFR_RNDN));
}

Ball::Ball(const Ball& other) { *this = other; }

Ball& Ball::operator=(const Ball& other) {
  if (this == &other) return *this;
  value_ = other.value_;
  error_ = other.error_;
  limbs_ = other.limbs_;
  mpfr_custom_move(&value_, limbs_.data());
  return *this;
}

Ball Ball::constant(long value) const {
  Ball result(precision());
  result.set_error(0, mpfr_set_si(&result.value_, value, MPFR_RNDN));
  return result;
}

Ball Ball::pi(int precision) {
  Ball result(precision);
  return result.set_error(0, mpfr_const_pi(&result.value_, MPFR_RNDN));
}

Ball Ball::euler(int precision) {
  Ball result(precision);
  return result.set_error(0, mpfr_const_euler(&result.value_, MPFR_RNDN));
}

// The bounds are themselves rounded, by parts in 2^53; try_rounding leaves a bit for that.
Ball& Ball::set_error(double inherited, int ternary) {
  error_ = inherited + (ternary != 0 ? power_of_two(-precision()) * (1 + inherited) : 0);
  return *this;
}

Ball Ball::with_precision(int precision) const {
  Ball result(precision);
  return result.set_error(error_, mpfr_set(&result.value_, &value_, MPFR_RNDN));
}

Ball& Ball::give_or_take(const Ball& term, double times) {
  error_ += rescaled(times * (1 + term.error_), magnitude_of(&term.value_), magnitude_of(&value_));
  return *this;
}

Ball& Ball::set_sum(const Ball& a, const Ball& b, Operation operation) {
  const Magnitude of_a = magnitude_of(&a.value_);
  const Magnitude of_b = magnitude_of(&b.value_);
  const int ternary = operation(&value_, &a.value_, &b.value_, MPFR_RNDN);
  double displaced = 0;
  if (mpfr_zero_p(&value_) && a.error_ + b.error_ != 0) {
    // A midpoint of zero could not carry the error.
    mpfr_set_ui_2exp(&value_, 1, of_a.exponent - precision(), MPFR_RNDN);
    displaced = 1;
  }
  const Magnitude of_sum = magnitude_of(&value_);
  return set_error(displaced + rescaled(a.error_, of_a, of_sum) + rescaled(b.error_, of_b, of_sum),
                   ternary);
}

Ball& Ball::set_product(const Ball& a, const Ball& b) {
  const double inherited = a.error_ + b.error_ * (1 + a.error_);
  return set_error(inherited, mpfr_mul(&value_, &a.value_, &b.value_, MPFR_RNDN));
}

Ball& Ball::operator*=(long factor) {
  return set_error(error_, mpfr_mul_si(&value_, &value_, factor, MPFR_RNDN));
}

Ball& Ball::operator/=(long divisor) {
  return set_error(error_, mpfr_div_si(&value_, &value_, divisor, MPFR_RNDN));
}

Ball operator-(Ball a) {
  mpfr_neg(&a.value_, &a.value_, MPFR_RNDN);
  return a;
}

Ball operator+(const Ball& a, const Ball& b) {
  Ball sum(std::max(a.precision(), b.precision()));
  sum.set_sum(a, b, mpfr_add);
  return sum;
}

Ball operator-(const Ball& a, const Ball& b) {
  Ball difference(std::max(a.precision(), b.precision()));
  difference.set_sum(a, b, mpfr_sub);
  return difference;
}

Ball operator*(const Ball& a, const Ball& b) {
  Ball product(std::max(a.precision(), b.precision()));
  product.set_product(a, b);
  return product;
}

Ball operator/(const Ball& a, const Ball& b) {
  Ball quotient(std::max(a.precision(), b.precision()));
  quotient.set_error(a.error_ + inverted(b.error_) * (1 + a.error_),
                     mpfr_div(&quotient.value_, &a.value_, &b.value_, MPFR_RNDN));
  return quotient;
}

Ball Ball::of(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_srcptr x, int precision) {
  Ball result(precision);
  result.set_error(0, function(&result.value_, x, MPFR_RNDN));
  return result;
}

std::array<Ball, 2> Ball::sine_and_cosine(mpfr_srcptr x, int precision) {
  Ball sine(precision);
  Ball cosine(precision);
  const int ternary = mpfr_sin_cos(&sine.value_, &cosine.value_, x, MPFR_RNDN);
  return {sine.set_error(0, ternary), cosine.set_error(0, ternary)};
}

Ball sqrt(const Ball& a) {
  Ball root(a.precision());
  return root.set_error(inverted(a.error_) / 2, mpfr_sqrt(&root.value_, &a.value_, MPFR_RNDN));
}

Ball exp(const Ball& a) {
  Ball power(a.precision());
  return power.set_error(inverted(absolute_error(a)),
                         mpfr_exp(&power.value_, &a.value_, MPFR_RNDN));
}

Ball log(const Ball& a) {
  Ball logarithm(a.precision());
  const int ternary = mpfr_log(&logarithm.value_, &a.value_, MPFR_RNDN);
  return logarithm.set_error(rescaled(inverted(a.error_), {1, 0}, magnitude_of(&logarithm.value_)),
                             ternary);
}

bool try_rounding(mpfr_ptr out, const Ball& ball) {
  if (!mpfr_regular_p(ball.midpoint()) || !(ball.error() < 0.125)) return false;
  const int known_bits = -std::ilogb(std::max(ball.error(), power_of_two(-ball.precision()))) - 2;
  if (mpfr_can_round(ball.midpoint(), known_bits, MPFR_RNDN, MPFR_RNDZ, mpfr_get_prec(out)) == 0) {
    return false;
  }
  mpfr_set(out, ball.midpoint(), MPFR_RNDZ);
  return true;
}

void throw_unsettled() { throw RunError("a reference did not settle at its greatest precision"); }

}  // namespace ulpgate
