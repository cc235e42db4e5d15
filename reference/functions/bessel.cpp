// Bessel functions of whole order: power series, Hankel's expansions, and recurrence between them.
#include "reference/columns.h"
#include "reference/errors.h"
#include "reference/functions/ball.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

enum class Kind : std::uint8_t { j, y, i };

// Hankel's terms shrink to about exp(-2x), and for high orders they first must not grow.
bool is_asymptotic(long order, double x, int precision) {
  return x >= 0.35 * precision + 2 && x >= static_cast<double>(order * order) / 4;
}

// The series of J and Y alternate, with terms of up to exp(x).
Ball widened_for_series(const Ball& x) {
  return x.with_precision(x.precision() + static_cast<int>(1.45 * x.estimate()));
}

// The power series of J or I (DLMF 10.2.2, 10.25.2). Calls visit(k) with each term after the first
// in `term`, where the last is left.
template <class Visit>
Ball power_series(Kind kind, long order, const Ball& x, Ball& term, const Visit& visit) {
  const Ball half = x / 2;
  const Ball ratio = kind == Kind::i ? half * half : -(half * half);
  const double halving_from = 2 * std::abs(ratio.estimate());
  term = Ball(1.0, x.precision());
  for (long k = 1; k <= order; ++k) (term *= half) /= k;
  Ball sum = term;
  long largest = term.exponent();
  for (long k = 1;; ++k) {
    (term *= ratio) /= k * (k + order);
    sum += term;
    visit(k);
    largest = std::max(largest, term.exponent());
    const bool halving = static_cast<double>(k * (k + order)) >= halving_from;
    if (halving && term.exponent() < largest - x.precision()) return sum.give_or_take(term);
  }
}

Ball power_series(Kind kind, long order, const Ball& x) {
  Ball term = x;
  return power_series(kind, order, x, term, [](long /*k*/) {});
}

// DLMF 10.8.1, for order 0 or 1. Each term is weighted with H(k) + H(k + order).
Ball y_by_series(long order, const Ball& narrow) {
  const Ball x = widened_for_series(narrow);
  const int precision = x.precision();
  Ball term = x;
  Ball weight(static_cast<double>(order), precision);
  Ball weighted = weight * x / 2;
  const Ball one(1.0, precision);
  const Ball j = power_series(Kind::j, order, x, term, [&](long k) {
    weight += order == 0 ? one / k * 2 : one * (2 * k + 1) / (k * (k + 1));
    weighted += term * weight;
  });
  weighted.give_or_take(term * weight, 4);
  const int enough = narrow.precision();
  Ball sum = (log(narrow / 2) + Ball::euler(enough)) * j * 2 - weighted;
  if (order == 1) sum -= 2 / x;
  return sum / Ball::pi(enough);
}

// The sums of the even and of the odd terms of DLMF 10.17.3, or of 10.40.1 for I.
std::array<Ball, 2> hankel_sums(Kind kind, long order, const Ball& x) {
  const Ball ratio = 1 / (x * 8);
  Ball term(1.0, x.precision());
  std::array<Ball, 2> sums{term, Ball(0.0, x.precision())};
  const double least_at = 2 * x.estimate();
  for (long k = 1; k == 1 || (term.exponent() > -x.precision() && k < least_at); ++k) {
    const long factor = 4 * order * order - (2 * k - 1) * (2 * k - 1);
    ((term *= ratio) *= (kind == Kind::i || k % 2 == 0) ? -factor : factor) /= k;
    sums[k % 2] += term;
  }
  // The tail of I is at most a few square roots of k times its last term (DLMF 10.40.11).
  for (Ball& sum : sums) sum.give_or_take(term, kind == Kind::i ? 64 : 2);
  return sums;
}

// J or Y is a cos x + b sin x.
std::array<Ball, 2> envelopes(Kind kind, long order, const Ball& x) {
  const auto [p, q] = hankel_sums(kind, order, x);
  const Ball scale = sqrt(Ball::pi(x.precision()) * x);
  std::array<Ball, 2> pair{(p + q) / scale, (p - q) / scale};
  // Each order, and the step from J to Y, delays the phase by a quarter turn.
  for (long turns = (order + (kind == Kind::y ? 1 : 0)) % 4; turns > 0; --turns) {
    pair = {-pair[1], pair[0]};
  }
  return pair;
}

Ball bessel_of_positive(Kind kind, long order, const Ball& x);

// Upward recurrence is stable here, but a ball's radius grows by up to 1.3 bits in each step.
Ball by_recurrence(Kind kind, long order, const Ball& narrow) {
  const double steps = std::min(static_cast<double>(order), narrow.estimate());
  const double growth = 1.5 * steps * std::min(1.0, static_cast<double>(order) / narrow.estimate());
  const Ball x = narrow.with_precision(narrow.precision() + static_cast<int>(growth));
  const Ball ratio = 2 / x;
  Ball previous = bessel_of_positive(kind, 0, x);
  Ball current = bessel_of_positive(kind, 1, x);
  for (long k = 1; k < order; ++k) {
    const Ball next = ratio * k * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

// `x` is exact.
Ball bessel_of_positive(Kind kind, long order, const Ball& x) {
  if (is_asymptotic(order, x.estimate(), x.precision())) {
    if (kind == Kind::i) {
      const auto [even, odd] = hankel_sums(kind, order, x);
      return (even + odd) * exp(x) / sqrt(Ball::pi(x.precision()) * x * 2);
    }
    const auto [a, b] = envelopes(kind, order, x);
    const auto [sine, cosine] = Ball::sine_and_cosine(x.midpoint(), x.precision());
    return a * cosine + b * sine;
  }
  if (kind == Kind::i) return power_series(kind, order, x);
  if (order > 1 && (kind == Kind::y || x.estimate() > static_cast<double>(order))) {
    return by_recurrence(kind, order, x);
  }
  return kind == Kind::y ? y_by_series(order, x) : power_series(kind, order, widened_for_series(x));
}

// J and I have the parity of their order.
int parity_sign(long order, mpfr_srcptr x) { return order % 2 != 0 ? sign_of(x) : 1; }

// Next to zero, J and I are just beside their first term. If that is a short exact number, no
// precision that we could afford would tell on which side.
std::optional<Ball> exact_first_term(long order, mpfr_srcptr x) {
  constexpr int kShort = 127;
  if (!magnitude_below(x, -66) || order * (mpfr_min_prec(x) - 1) > Ball::kMaxPrecision) return {};
  const Ball half = Ball(x, Ball::kMaxPrecision) / 2;
  Ball term(1.0, kShort);
  for (long k = 1; k <= order; ++k) term = term * half;
  for (long k = 2; k <= order && term.error() == 0; ++k) term /= k;
  term = term.with_precision(kShort);
  return term.error() == 0 ? std::optional(term) : std::nullopt;
}

int precise(mpfr_ptr out, Kind kind, long order, mpfr_srcptr x) {
  if (order > kGreatestOrder) throw RunError("a Bessel function's order is past the reference's");
  if (order < 0) return set_exactly(out, NAN);  // As CUDA documents.
  if (kind != Kind::y && mpfr_inf_p(x)) {
    return set_exactly(out, parity_sign(order, x) * (kind == Kind::i ? INFINITY : 0.0));
  }
  if (!mpfr_regular_p(x) || (kind == Kind::y && sign_of(x) < 0)) {
    return (kind == Kind::y ? mpfr_yn : mpfr_jn)(out, order, x, MPFR_RNDZ);
  }
  if (kind == Kind::i && !magnitude_below(x, 19)) return set_huge(out, parity_sign(order, x));
  if (const auto first = kind == Kind::y ? std::nullopt : exact_first_term(order, x)) {
    return set_beside(out, first->midpoint(), (kind == Kind::i ? 1 : -1) * parity_sign(order, x));
  }
  return refine(out, [&](int precision) {
    const Ball magnitude = abs(Ball(x, std::max(precision, 64)));
    return bessel_of_positive(kind, order, magnitude) * parity_sign(order, x);
  });
}

// The order is fixed, or else it is the first of two arguments.
struct Order {
  static constexpr long kFromArgument = -1;
  long fixed = kFromArgument;

  std::size_t x_index() const { return fixed == kFromArgument ? 1 : 0; }
  long of(const MpArguments& in) const {
    return fixed == kFromArgument ? mpfr_get_si(in[0], MPFR_RNDN) : fixed;
  }
  long of(const Stretch& s) const {
    return fixed == kFromArgument ? static_cast<long>(s.first[0]) : fixed;
  }
};

Evaluator evaluator(Kind kind, Order order) {
  return [=](mpfr_ptr out, const MpArguments& in) {
    return precise(out, kind, order.of(in), in[order.x_index()]);
  };
}

// The factor of the cosine (part 0) or of the sine (part 1).
Evaluator envelope(Kind kind, Order order, std::size_t part) {
  return [=](mpfr_ptr out, const MpArguments& in) {
    const mpfr_srcptr x = in[order.x_index()];
    const Ball magnitude = abs(Ball(x, static_cast<int>(mpfr_get_prec(out)) + kSpareBits));
    const Ball value = envelopes(kind, order.of(in), magnitude)[part] *
                       parity_sign(order.of(in) + static_cast<long>(part), x);
    return mpfr_set(out, value.midpoint(), MPFR_RNDZ);
  };
}

Function oscillating(Kind kind, Order order) {
  const auto is_nan = [=](const Stretch& s) {
    return order.of(s) < 0 || (kind == Kind::y && highest(s) < 0);
  };
  const auto smooth = [=](const Stretch& s) {
    return s.axis == order.x_index() && (width(s) <= 1 || is_nan(s));
  };
  const auto is_sparse = [=](const Stretch& s) {
    return s.axis == order.x_index() && !is_nan(s) && width(s) > kLeastWaveWidth &&
           is_asymptotic(order.of(s), least_magnitude(s), 150);
  };
  // C leaves the sign of the limit at infinity open.
  const auto latitude = [=](const Point& at) {
    return std::isinf(at[order.x_index()]) ? Latitude::sign_of_zero : Latitude::none;
  };
  return {.precise = evaluator(kind, order),
          .smooth = smooth,
          .wave = Wave{.form = Wave::Form::sum,
                       .a = envelope(kind, order, 0),
                       .b = envelope(kind, order, 1),
                       .applies = is_sparse},
          .latitude = latitude};
}

// Near zero the value is just to one side of x / 2, which is a tie for half of f32's subnormals.
Function beside_half(Function function, double side) {
  function.exact = exact_path([side](double x) {
    const bool near = std::abs(x) < 0x1p-120 && std::abs(x) > 0x1p-800;
    return DoubleDouble{x / 2, near ? side * x * 0x1p-200 : NAN};
  });
  return function;
}

}  // namespace

Function j0() { return oscillating(Kind::j, {0}); }
Function j1() { return beside_half(oscillating(Kind::j, {1}), -1); }
Function y0() { return oscillating(Kind::y, {0}); }
Function y1() { return oscillating(Kind::y, {1}); }
Function jn() { return oscillating(Kind::j, {}); }
Function yn() { return oscillating(Kind::y, {}); }
Function cyl_bessel_i0() { return {.precise = evaluator(Kind::i, {0}), .smooth = everywhere}; }
Function cyl_bessel_i1() {
  return beside_half({.precise = evaluator(Kind::i, {1}), .smooth = everywhere}, 1);
}

}  // namespace ulpgate::ref
