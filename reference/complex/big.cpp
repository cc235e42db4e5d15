#include "reference/complex/big.h"

#include <algorithm>

#include "reference/complex/series.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

Big applied(MpfrUnary function, const Big& a) {
  Big result(0, a.precision());
  function(result.out(), a.in(), MPFR_RNDN);
  return result;
}

Big applied(MpfrBinary function, const Big& a, const Big& b) {
  Big result(0, std::max(a.precision(), b.precision()));
  function(result.out(), a.in(), b.in(), MPFR_RNDN);
  return result;
}

// A constant that is chosen must not bring its own low precision along.
Big chosen(const Big& value, const Big& by) {
  Big result(0, std::max(value.precision(), by.precision()));
  mpfr_set(result.out(), value.in(), MPFR_RNDN);
  return result;
}

Big pi_like(const Big& x) {
  Big pi(0, x.precision());
  mpfr_const_pi(pi.out(), MPFR_RNDN);
  return pi;
}

// At the precision that settles a near tie, MPFR's functions take up to a millisecond on these.
bool is_tiny(const Big& x) { return mpfr_regular_p(x.in()) && magnitude_below(x.in(), -64); }

// Of a tiny number.
Big sum(series::Ratio ratio, const Big& x) {
  Big total(1, x.precision());
  for (mpfr_prec_t k = x.precision() / -mpfr_get_exp(x.in()); k > 0; --k) {
    total = 1 + total * x * ratio(Big(static_cast<double>(k), x.precision()));
  }
  return total;
}

}  // namespace

Big::Big(double value, mpfr_prec_t precision) {
  mpfr_init2(value_, precision);
  mpfr_set_d(value_, value, MPFR_RNDN);
}

Big::Big(const Big& other) {
  mpfr_init2(value_, other.precision());
  mpfr_set(value_, other.value_, MPFR_RNDN);
}

Big& Big::operator=(Big other) {
  mpfr_swap(value_, other.value_);
  return *this;
}

Big operator-(const Big& a) { return applied(mpfr_neg, a); }
Big operator+(const Big& a, const Big& b) { return applied(mpfr_add, a, b); }
Big operator-(const Big& a, const Big& b) { return applied(mpfr_sub, a, b); }
Big operator*(const Big& a, const Big& b) { return applied(mpfr_mul, a, b); }
Big operator/(const Big& a, const Big& b) { return applied(mpfr_div, a, b); }
Big sqrt(const Big& a) { return applied(mpfr_sqrt, a); }
Big abs(const Big& a) { return applied(mpfr_abs, a); }
Big copysign(const Big& magnitude, const Big& sign) {
  return applied(mpfr_copysign, magnitude, sign);
}

Big if_negative(const Big& a, const Big& then, const Big& otherwise) {
  return chosen(mpfr_signbit(a.in()) ? then : otherwise, a);
}

Big if_smaller(const Big& a, const Big& b, const Big& then, const Big& otherwise) {
  return chosen(mpfr_cmpabs(a.in(), b.in()) < 0 ? then : otherwise,
                a.precision() < b.precision() ? b : a);
}

Big exp(const Big& x) { return is_tiny(x) ? 1 + expm1(x) : applied(mpfr_exp, x); }
Big expm1(const Big& x) {
  return is_tiny(x) ? x * sum(series::expm1_over_x, x) : applied(mpfr_expm1, x);
}
Big atanpi(const Big& x) {
  return over_pi(is_tiny(x) ? x * sum(series::atanh_over_x, -(x * x)) : applied(mpfr_atan, x));
}
Big times_pi(const Big& x) { return x * pi_like(x); }
Big over_pi(const Big& x) { return x / pi_like(x); }

Big log(const Big& x, const Big& x_less_one) {
  if (is_tiny(x_less_one)) {
    const Big ratio = x_less_one / (x_less_one + 2);
    return 2 * ratio * sum(series::atanh_over_x, ratio * ratio);
  }
  return mpfr_cmp_d(x.in(), 0.5) < 0 ? applied(mpfr_log, x) : applied(mpfr_log1p, x_less_one);
}

std::array<Big, 2> cis(const Big& x) {
  if (is_tiny(x)) return {sum(series::cosine, x * x), x * sum(series::sine_over_x, x * x)};
  std::array<Big, 2> parts{x, x};
  mpfr_sin_cos(parts[1].out(), parts[0].out(), x.in(), MPFR_RNDN);
  return parts;
}

std::array<Big, 2> cispi(const Big& exact, const Big& rest) {
  const Big right_angles = applied(mpfr_rint, 2 * (exact + rest));
  auto [x, y] = cis(times_pi((exact - 0.5 * right_angles) + rest));
  const long left = mpfr_get_si(applied(mpfr_fmod, right_angles, 4).in(), MPFR_RNDN) & 3;
  if (left % 2 == 1) return {left == 1 ? -y : y, left == 1 ? x : -x};
  return {left == 0 ? x : -x, left == 0 ? y : -y};
}

}  // namespace ulpgate::ref
