#include "reference/functions/opencl.h"

#include "reference/functions/ball.h"
#include "reference/functions/exact_loops.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref::opencl {
namespace {

// For an operation on one or two doubles whose value is a double.
template <class Operation>
Function of_doubles(Operation operation) {
  constexpr bool kUnary = std::is_invocable_v<Operation, double>;
  const auto value = [=](double x, double y) -> double {
    if constexpr (kUnary) {
      return operation(x);
    } else {
      return operation(x, y);
    }
  };
  return {.precise =
              [=](mpfr_ptr out, const MpArguments& in) {
                return set_exactly(out, value(mpfr_get_d(in[0], MPFR_RNDN),
                                              mpfr_get_d(in[kUnary ? 0 : 1], MPFR_RNDN)));
              },
          .exact =
              [=](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                const double* const x = in[0];
                const double* const y = in[kUnary ? 0 : 1];
                for (std::size_t i = 0; i < count; ++i) high[i] = value(x[i], y[i]);
                std::fill_n(low, count, 0.0);
              }};
}

Function with_latitude(Function function, std::function<Latitude(const Point&)> latitude) {
  function.latitude = std::move(latitude);
  return function;
}

Function for_finite_values(const Function& extremum) {
  return with_latitude(extremum, [zeros = extremum.latitude](const Point& at) {
    return std::isfinite(at[0]) && std::isfinite(at[1]) ? zeros(at) : Latitude::any_result;
  });
}

double larger(double x, double y) { return std::isnan(x) || x < y ? y : x; }

Function scaled_by(Ball (*factor)(int precision)) {
  return {.precise =
              [=](mpfr_ptr out, const MpArguments& in) {
                if (!mpfr_regular_p(in[0])) return mpfr_set(out, in[0], MPFR_RNDZ);
                return refine(out, [&](int bits) { return Ball(in[0], bits) * factor(bits); });
              },
          .smooth = everywhere};
}

// MPFR 4.2.0 makes 1 of powr(1, NaN), as it does of pow.
int precise_powr(mpfr_ptr out, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding) {
  return mpfr_nan_p(y) ? set_exactly(out, NAN) : mpfr_powr(out, x, y, rounding);
}

// MPFR 4.2.0 takes a negative root that is close to 1 for exact, so it gets only those that are.
int precise_rootn(mpfr_ptr out, const MpArguments& in) {
  const mpfr_srcptr x = in[0];
  const long n = mpfr_get_si(in[1], MPFR_RNDN);
  if (n >= 0 || !mpfr_regular_p(x) || (sign_of(x) < 0 && n % 2 == 0) ||
      (mpfr_min_prec(x) == 1 && (mpfr_get_exp(x) - 1) % n == 0)) {
    return mpfr_rootn_si(out, x, n, MPFR_RNDZ);
  }
  Mp size(64);
  mpfr_abs(size, x, MPFR_RNDZ);
  return refine(out, [&](int precision) {
    return exp(Ball::of(mpfr_log, size, precision) / n) * sign_of(x);
  });
}

int precise_quotient(mpfr_ptr out, const MpArguments& in) {
  Mp rest(64);
  long quotient = 0;
  mpfr_remquo(rest, &quotient, in[0], in[1], MPFR_RNDZ);
  return mpfr_set_si(out, mpfr_nan_p(rest) ? 0 : quotient % 128, MPFR_RNDZ);
}

}  // namespace

Function acospi() { return analytic(mpfr_acospi); }
Function asinpi() { return analytic(mpfr_asinpi); }
Function atanpi() { return analytic(mpfr_atanpi); }
Function atan2pi() { return analytic(mpfr_atan2pi); }
Function powr() { return analytic(precise_powr); }

// Where every value is even it is constant. Below that, the sign of its zeros alternates.
Function tanpi(const Format& format) {
  const auto is_between_poles = [](const Stretch& s) {
    return width(s) <= 0.5 && std::ceil(lowest(s) * 2) > highest(s) * 2;
  };
  return {.precise = from(mpfr_tanpi),
          .smooth =
              [=, &format](const Stretch& s) {
                return is_between_poles(s) || all_multiples(s, format, 1);
              },
          .wave = Wave{.form = Wave::Form::tangent,
                       .angle = Wave::Angle::half_turns,
                       .applies = [&format](const Stretch& s) {
                         return least_magnitude(s) >= 16 && width(s) > kLeastWaveWidth &&
                                !all_multiples(s, format, 1);
                       }}};
}

// Under a negative argument, the root's parity decides the result.
Function rootn() {
  return {.precise = precise_rootn,
          .smooth = [](const Stretch& s) { return s.axis == 0 || !std::signbit(s.first[0]); }};
}

Function degrees() {
  return scaled_by([](int precision) { return 180 / Ball::pi(precision); });
}

Function radians() {
  return scaled_by([](int precision) { return Ball::pi(precision) / 180; });
}

Function copy() {
  return of_doubles([](double x) { return x; });
}

Function nan() {
  return of_doubles([](double /*code*/) { return NAN; });
}

// x - floor(x), but no more than the value below 1.
Function fract(const Format& format) {
  const double gap = std::ldexp(1.0, -format.precision);
  const auto plain = [=](double x) -> DoubleDouble {
    if (x == 0 || std::isinf(x)) return {std::copysign(0.0, x)};
    if (std::isnan(x)) return {x};
    return x < 0 && x >= -gap ? DoubleDouble{1 - gap} : exact_sum(x, -std::floor(x));
  };
  return {.precise =
              [=](mpfr_ptr out, const MpArguments& in) {
                const double x = mpfr_get_d(in[0], MPFR_RNDN);
                const bool is_difference = mpfr_regular_p(in[0]) && (x > 0 || x < -gap);
                return is_difference ? mpfr_sub_d(out, in[0], std::floor(x), MPFR_RNDZ)
                                     : set_exactly(out, plain(x).high);
              },
          .exact =
              [=](const DoubleColumns& in, std::size_t count, double* high, double* low) {
                for (std::size_t i = 0; i < count; ++i) {
                  const DoubleDouble value = plain(in[0][i]);
                  high[i] = value.high;
                  low[i] = value.low;
                }
              }};
}

Function nextafter(const Format& format) {
  Function function = ref::nextafter(format);
  if (function.exact) return function;
  function.exact = of_doubles([&format](double x, double y) {
                     if (x == y || std::isunordered(x, y)) return x == y ? y : x + y;
                     const Bits start = from_double(format, x == 0 ? std::copysign(0.0, y) : x);
                     return to_double(format, neighbour(format, start, x < y ? 1 : -1));
                   }).exact;
  return function;
}

Function maxmag() {
  return with_latitude(of_doubles([](double x, double y) {
                         if (std::abs(x) > std::abs(y)) return x;
                         return std::abs(y) > std::abs(x) ? y : larger(x, y);
                       }),
                       fmax().latitude);
}

Function minmag() {
  return with_latitude(of_doubles([](double x, double y) {
                         if (std::abs(x) < std::abs(y)) return x;
                         return std::abs(y) < std::abs(x) ? y : -larger(-x, -y);
                       }),
                       fmin().latitude);
}

Function max() { return for_finite_values(fmax()); }
Function min() { return for_finite_values(fmin()); }

Function gamma_sign() {
  return with_latitude(
      of_doubles([](double x) {
        if (x > 0) return 1;
        if (!(x > std::floor(x))) return 0;
        return std::floor(x / 2) * 2 == std::floor(x) ? 1 : -1;
      }),
      [](const Point& at) { return at[0] > -HUGE_VAL ? Latitude::none : Latitude::any_result; });
}

Function frexp_exponent() { return with_latitude(ref::frexp_exponent(), nullptr); }

Function remquo_quotient() {
  return {.precise = precise_quotient, .exact = exact_loops().remquo_seven_bits};
}

Function is_normal(const Format& format) {
  return of_doubles([least = to_double(format, format.least_normal())](double x) {
    return std::isfinite(x) && std::abs(x) >= least;
  });
}

Function is_zero() {
  return of_doubles([](double x) { return x == 0; });
}

Function ordered() {
  return of_doubles([](double x, double y) { return !std::isunordered(x, y); });
}

Function unordered() {
  return of_doubles([](double x, double y) { return std::isunordered(x, y); });
}

Function less_or_greater() {
  return of_doubles([](double x, double y) { return std::islessgreater(x, y); });
}

}  // namespace ulpgate::ref::opencl
