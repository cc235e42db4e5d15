// The operations whose value is a short sum of doubles, each defined by MPFR and by a fast loop.
#include <climits>

#include "reference/functions/exact_loops.h"
#include "reference/functions/functions.h"
#include "reference/functions/parts.h"

namespace ulpgate::ref {
namespace {

using OpenCases = Latitude (*)(const Point&);

template <class Definition>
Function exactly(Definition definition, const Pointwise& loop, OpenCases latitude = nullptr) {
  if constexpr (std::is_invocable_v<Definition, mpfr_ptr, const MpArguments&>) {
    return {.precise = definition, .exact = loop, .latitude = latitude};
  } else {
    return {.precise = from(definition), .exact = loop, .latitude = latitude};
  }
}

Function linear(Function function) {
  function.linear = true;
  return function;
}

Function test(int (*holds)(mpfr_srcptr), const Pointwise& loop) {
  return {.precise = [=](mpfr_ptr out,
                         const MpArguments& in) { return set_exactly(out, holds(in[0]) ? 1 : 0); },
          .exact = loop};
}

Function comparison(int (*holds)(mpfr_srcptr, mpfr_srcptr), const Pointwise& loop) {
  return {.precise =
              [=](mpfr_ptr out, const MpArguments& in) {
                return set_exactly(out, holds(in[0], in[1]) ? 1 : 0);
              },
          .exact = loop};
}

Latitude open_unless(bool specified) { return specified ? Latitude::none : Latitude::any_result; }

Latitude either_zero(const Point& at) {
  const bool opposite_zeros =
      at[0] == 0 && at[1] == 0 && std::signbit(at[0]) != std::signbit(at[1]);
  return opposite_zeros ? Latitude::sign_of_zero : Latitude::none;
}

Latitude outside_i64(const Point& at) { return open_unless(at[0] >= -0x1p63 && at[0] < 0x1p63); }
Latitude unless_finite(const Point& at) { return open_unless(std::isfinite(at[0])); }

Latitude unless_divisible(const Point& at) {
  return open_unless(std::isfinite(at[0]) && std::abs(at[1]) > 0);
}

int precise_fma(mpfr_ptr out, const MpArguments& in) {
  return mpfr_fma(out, in[0], in[1], in[2], MPFR_RNDZ);
}

int precise_fraction(mpfr_ptr out, mpfr_srcptr x) {
  return mpfr_inf_p(x) ? set_exactly(out, sign_of(x) * 0.0) : mpfr_frac(out, x, MPFR_RNDZ);
}

int precise_quotient(mpfr_ptr out, const MpArguments& in) {
  Mp rest(64);
  long quotient = 0;
  mpfr_remquo(rest, &quotient, in[0], in[1], MPFR_RNDZ);
  return mpfr_set_si(out, mpfr_nan_p(rest) ? 0 : quotient % 8, MPFR_RNDZ);
}

int precise_nextafter(mpfr_ptr out, const MpArguments& in) {
  if (mpfr_unordered_p(in[0], in[1]) != 0) return set_exactly(out, NAN);
  if (mpfr_equal_p(in[0], in[1]) != 0) return mpfr_set(out, in[1], MPFR_RNDZ);
  const Format& format = in.format(0);
  // A step from either zero reaches a subnormal.
  const Bits start = mpfr_zero_p(in[0]) ? in.values()[1] & format.sign_bit() : in.values()[0];
  const Bits next = neighbour(format, start, mpfr_less_p(in[0], in[1]) != 0 ? 1 : -1);
  return set_exactly(out, to_double(format, next));
}

int precise_logb(mpfr_ptr out, mpfr_srcptr x) {
  if (mpfr_regular_p(x)) return mpfr_set_si(out, mpfr_get_exp(x) - 1, MPFR_RNDZ);
  return mpfr_zero_p(x) ? set_exactly(out, -INFINITY) : mpfr_abs(out, x, MPFR_RNDZ);
}

// The special results are those of CUDA's headers.
int precise_ilogb(mpfr_ptr out, mpfr_srcptr x) {
  if (mpfr_regular_p(x)) return precise_logb(out, x);
  return set_exactly(out, mpfr_inf_p(x) ? INT_MAX : INT_MIN);
}

int precise_frexp_fraction(mpfr_ptr out, mpfr_srcptr x) {
  return mpfr_mul_2si(out, x, mpfr_regular_p(x) ? -mpfr_get_exp(x) : 0, MPFR_RNDZ);
}

int precise_frexp_exponent(mpfr_ptr out, mpfr_srcptr x) {
  return mpfr_set_si(out, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, MPFR_RNDZ);
}

int precise_ldexp(mpfr_ptr out, const MpArguments& in) {
  return mpfr_mul_2si(out, in[0], mpfr_get_si(in[1], MPFR_RNDN), MPFR_RNDZ);
}

int differs(mpfr_srcptr x, mpfr_srcptr y) { return mpfr_equal_p(x, y) == 0 ? 1 : 0; }

}  // namespace

Function add() { return linear(exactly(mpfr_add, exact_loops().add)); }
Function subtract() { return linear(exactly(mpfr_sub, exact_loops().subtract)); }
Function multiply() { return linear(exactly(mpfr_mul, exact_loops().multiply)); }
Function negate() { return exactly(mpfr_neg, exact_loops().negate); }
Function fma() { return linear(exactly(precise_fma, exact_loops().fma)); }
Function fabs() { return exactly(mpfr_abs, exact_loops().fabs); }
Function copysign() { return exactly(mpfr_copysign, exact_loops().copysign); }
Function fdim() { return exactly(mpfr_dim, exact_loops().fdim); }
Function fmin() { return exactly(mpfr_min, exact_loops().fmin, either_zero); }
Function fmax() { return exactly(mpfr_max, exact_loops().fmax, either_zero); }
Function ceil() { return exactly(mpfr_rint_ceil, exact_loops().ceil); }
Function floor() { return exactly(mpfr_rint_floor, exact_loops().floor); }
Function trunc() { return exactly(mpfr_rint_trunc, exact_loops().trunc); }
Function round() { return exactly(mpfr_rint_round, exact_loops().round); }
Function rint() { return exactly(mpfr_rint_roundeven, exact_loops().rint); }
Function llround() { return exactly(mpfr_rint_round, exact_loops().round, outside_i64); }
Function llrint() { return exactly(mpfr_rint_roundeven, exact_loops().rint, outside_i64); }
Function modf_fraction() { return exactly(precise_fraction, exact_loops().modf_fraction); }
Function fmod() { return exactly(mpfr_fmod, exact_loops().fmod); }
Function remainder() { return exactly(mpfr_remainder, exact_loops().remainder); }
Function logb() { return exactly(precise_logb, exact_loops().logb); }
Function ilogb() { return exactly(precise_ilogb, exact_loops().ilogb); }
Function frexp_fraction() { return exactly(precise_frexp_fraction, exact_loops().frexp_fraction); }
Function ldexp() { return linear(exactly(precise_ldexp, exact_loops().ldexp)); }
Function is_nan() { return test(mpfr_nan_p, exact_loops().is_nan); }
Function is_infinite() { return test(mpfr_inf_p, exact_loops().is_infinite); }
Function is_finite() { return test(mpfr_number_p, exact_loops().is_finite); }
Function sign_bit() { return test(mpfr_signbit, exact_loops().sign_bit); }
Function equal() { return comparison(mpfr_equal_p, exact_loops().equal); }
Function not_equal() { return comparison(differs, exact_loops().not_equal); }
Function less() { return comparison(mpfr_less_p, exact_loops().less); }
Function less_equal() { return comparison(mpfr_lessequal_p, exact_loops().less_equal); }
Function greater() { return comparison(mpfr_greater_p, exact_loops().greater); }
Function greater_equal() { return comparison(mpfr_greaterequal_p, exact_loops().greater_equal); }

Function remquo_quotient() {
  return exactly(precise_quotient, exact_loops().remquo_quotient, unless_divisible);
}

Function frexp_exponent() {
  return exactly(precise_frexp_exponent, exact_loops().frexp_exponent, unless_finite);
}

Function nextafter(const Format& format) {
  Function function = exactly(precise_nextafter, nullptr);
  if (&format == &kF32) function.exact = exact_loops().nextafter_f32;
  if (&format == &kF64) function.exact = exact_loops().nextafter_f64;
  return function;
}

}  // namespace ulpgate::ref
