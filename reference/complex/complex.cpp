#include <algorithm>

#include "reference/complex/formulas.h"
#include "reference/complex/made.h"
#include "reference/functions/functions.h"

namespace ulpgate::ref::complex {
namespace {

using formulas::swapped;

template <int (*kFunction)(mpc_ptr, mpc_srcptr, mpc_rnd_t)>
constexpr Definition kUnary{
    "c", 2, [](mpc_ptr out, const MpcArguments& in) { return kFunction(out, in[0], MPC_RNDZZ); }};

template <int (*kFunction)(mpfr_ptr, mpc_srcptr, mpfr_rnd_t)>
constexpr Definition kToReal{"c", 1, [](mpc_ptr out, const MpcArguments& in) {
                               return MPC_INEX(kFunction(mpc_realref(out), in[0], MPFR_RNDZ) != 0,
                                               0);
                             }};

template <int (*kFunction)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t)>
Definition binary(std::string_view shape = "cc") {
  return {shape, 2, [](mpc_ptr out, const MpcArguments& in) {
            return kFunction(out, in[0], in[1], MPC_RNDZZ);
          }};
}

int times_real(mpc_ptr out, mpc_srcptr z, mpc_srcptr x, mpc_rnd_t rounding) {
  return mpc_mul_fr(out, z, mpc_realref(x), rounding);
}
int real_times(mpc_ptr out, mpc_srcptr x, mpc_srcptr z, mpc_rnd_t rounding) {
  return times_real(out, z, x, rounding);
}
int over_real(mpc_ptr out, mpc_srcptr z, mpc_srcptr x, mpc_rnd_t rounding) {
  return mpc_div_fr(out, z, mpc_realref(x), rounding);
}

// Near the unit circle MPC 1.3 rounds the real part wrongly, so that comes from the exact norm.
template <auto kComplex, int (*kReal)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)>
int logarithm(mpc_ptr out, mpc_srcptr z, mpc_rnd_t rounding) {
  const int ternary = kComplex(out, z, rounding);
  if (!mpfr_regular_p(z->re) || !mpfr_regular_p(z->im)) return ternary;
  Big norm(0, 2 * (kF64.precision + std::abs(mpfr_get_exp(z->re) - mpfr_get_exp(z->im)) + 1));
  mpc_norm(norm.out(), z, MPFR_RNDZ);
  const int real = kReal(out->re, norm.in(), MPC_RND_RE(rounding));
  mpfr_div_2ui(out->re, out->re, 1, MPFR_RNDZ);
  return MPC_INEX(real, MPC_INEX_IM(ternary));
}

// MPC's time grows with a scalar that ends up in an exponential. The other is an angle.
Definition growing_with(std::size_t scalar, Definition definition) {
  definition.moderate[scalar] = 4;
  definition.angle = 1 - scalar;
  return definition;
}

// A part that is one exact operation on two of the scalars.
struct ExactPart {
  Function operation;
  std::size_t first;
  std::size_t second;
};

ExactPart copy_of(std::size_t scalar) { return {ref::copysign(), scalar, scalar}; }
ExactPart negative_of(std::size_t scalar) { return {ref::negate(), scalar, scalar}; }

Reference exactly(Reference reference, const ExactPart& real, const ExactPart& imaginary) {
  for (std::size_t i = 0; i < reference.parts.size(); ++i) {
    reference.parts[i].exact = [part = i == 0 ? real : imaginary](const DoubleColumns& in,
                                                                  std::size_t count, double* high,
                                                                  double* low) {
      part.operation.exact({in[part.first], in[part.second]}, count, high, low);
    };
  }
  return reference;
}

// Where a power is exact, MPC 1.3 takes a base on the cut to be above it, even with a part of -0.
int pow_on_either_side(mpc_ptr out, mpc_srcptr z, mpc_srcptr w, mpc_rnd_t rounding) {
  if (!mpfr_signbit(z->im)) return mpc_pow(out, z, w, rounding);
  std::array conjugates{*z, *w};
  for (auto& number : conjugates) MPFR_SIGN(number.im) *= -1;
  const int ternary = mpc_pow(out, conjugates.data(), &conjugates[1], rounding);
  mpc_conj(out, out, rounding);
  return ternary;
}

Definition power(std::string_view shape, std::size_t first_of_exponent) {
  Definition definition = binary<pow_on_either_side>(shape);
  std::fill(definition.moderate.begin() + first_of_exponent, definition.moderate.end(), 4);
  definition.is_power = true;
  return definition;
}

}  // namespace

Estimator estimator_of(const Definition& definition, void (*formula)(const Batch* in, Batch* out)) {
  const std::size_t scalars = definition.shape.size() + std::ranges::count(definition.shape, 'c');
  return [=, results = definition.results](const DoubleColumns& columns, Estimates* out) {
    std::array<Batch, kMaxScalars> in;
    for (std::size_t a = 0; a < scalars; ++a) in[a] = Batch(columns[a]);
    std::array<Batch, kMaxEstimated> parts;
    formula(in.data(), parts.data());
    for (std::size_t r = 0; r < results; ++r) {
      out[r] = parts[r];
      // A formula need not use every argument, but holds only if all of them are finite.
      for (std::size_t a = 0; a < scalars; ++a) {
        for (std::size_t i = 0; i < kEstimateBatch; ++i) out[r].error[i] += in[a].error[i];
      }
    }
  };
}

// clang-format off
Reference abs() { return by_library(kToReal<mpc_abs>, [](auto* v) { return ref::sqrt(formulas::norm(v[0], v[1])); }); }
Reference arg() { return by_library(kToReal<mpc_arg>, [](auto* v) { return formulas::argument(v[0], v[1]); }); }
Reference norm() { return by_library(kToReal<mpc_norm>, [](auto* v) { return formulas::norm(v[0], v[1]); }); }
Reference identity() { return exactly(by_library(kUnary<mpc_set>, [](auto* v) { return std::array{v[0], v[1]}; }), copy_of(0), copy_of(1)); }
Reference negate() { return exactly(by_library(kUnary<mpc_neg>, [](auto* v) { return std::array{-v[0], -v[1]}; }), negative_of(0), negative_of(1)); }
Reference conj() { return exactly(by_library(kUnary<mpc_conj>, [](auto* v) { return std::array{v[0], -v[1]}; }), copy_of(0), negative_of(1)); }
Reference proj() { return by_library(kUnary<mpc_proj>, [](auto* v) { return std::array{v[0], v[1]}; }); }

Reference add() { return exactly(by_library(binary<mpc_add>(), [](auto* v) { return std::array{v[0] + v[2], v[1] + v[3]}; }), {ref::add(), 0, 2}, {ref::add(), 1, 3}); }
Reference subtract() { return exactly(by_library(binary<mpc_sub>(), [](auto* v) { return std::array{v[0] - v[2], v[1] - v[3]}; }), {ref::subtract(), 0, 2}, {ref::subtract(), 1, 3}); }
Reference multiply() { return by_library(binary<mpc_mul>(), [](auto* v) { return formulas::product(v[0], v[1], v[2], v[3]); }); }
Reference multiply_by_real() { return exactly(by_library(binary<times_real>("cr"), [](auto* v) { return std::array{v[0] * v[2], v[1] * v[2]}; }), {ref::multiply(), 0, 2}, {ref::multiply(), 1, 2}); }
Reference real_multiplied() { return exactly(by_library(binary<real_times>("rc"), [](auto* v) { return std::array{v[0] * v[1], v[0] * v[2]}; }), {ref::multiply(), 0, 1}, {ref::multiply(), 0, 2}); }
Reference divide() { return made(binary<mpc_div>(), [](auto* v) { return formulas::quotient(v[0], v[1], v[2], v[3]); }); }
Reference divide_by_real() { return by_library(binary<over_real>("cr"), [](auto* v) { return std::array{v[0] / v[2], v[1] / v[2]}; }); }
Reference real_divided() { return made(binary<mpc_div>("rc"), []<class N>(const N* v) { return formulas::quotient(v[0], N(0.0), v[1], v[2]); }); }

Reference sqrt() { return made(kUnary<mpc_sqrt>, [](auto* v) { return formulas::root(v[0], v[1]); }); }
Reference exp() { return made(growing_with(0, kUnary<mpc_exp>), [](auto* v) { return formulas::exponential(v[0], v[1]); }); }
Reference log() { return made(kUnary<logarithm<mpc_log, mpfr_log>>, [](auto* v) { return formulas::logarithm(v[0], v[1]); }); }
Reference pow() { return made(power("cc", 2), [](auto* v) { return formulas::power(v[0], v[1], v[2], v[3]); }); }
Reference pow_to_real() { return made(power("cr", 2), [](auto* v) { return formulas::real_power(v[0], v[1], v[2]); }); }
Reference pow_of_real() { return made(power("rc", 1), []<class N>(const N* v) { return formulas::power(v[0], N(0.0), v[1], v[2]); }); }

// Each circular function is the hyperbolic one, reflected in the diagonal or turned by i.
Reference sinh() { return made(growing_with(0, kUnary<mpc_sinh>), [](auto* v) { return formulas::hyperbolic_sine(v[0], v[1]); }); }
Reference cosh() { return made(growing_with(0, kUnary<mpc_cosh>), [](auto* v) { return formulas::hyperbolic_cosine(v[0], v[1]); }); }
Reference tanh() { return made(growing_with(0, kUnary<mpc_tanh>), [](auto* v) { return formulas::hyperbolic_tangent(v[0], v[1]); }); }
Reference sin() { return made(growing_with(1, kUnary<mpc_sin>), [](auto* v) { return swapped(formulas::hyperbolic_sine(v[1], v[0])); }); }
Reference cos() { return made(growing_with(1, kUnary<mpc_cos>), [](auto* v) { return formulas::hyperbolic_cosine(-v[1], v[0]); }); }
Reference tan() { return made(growing_with(1, kUnary<mpc_tan>), [](auto* v) { return swapped(formulas::hyperbolic_tangent(v[1], v[0])); }); }
Reference asin() { return made(kUnary<mpc_asin>, [](auto* v) { return formulas::arc_sine(v[0], v[1]); }); }
Reference acos() { return made(kUnary<mpc_acos>, [](auto* v) { return formulas::arc_cosine(v[0], v[1]); }); }
Reference atan() { return made(kUnary<mpc_atan>, [](auto* v) { return swapped(formulas::area_tangent(v[1], v[0])); }); }
Reference asinh() { return made(kUnary<mpc_asinh>, [](auto* v) { return swapped(formulas::arc_sine(v[1], v[0])); }); }
Reference acosh() { return made(kUnary<mpc_acosh>, [](auto* v) { return formulas::area_cosine(v[0], v[1]); }); }
Reference atanh() { return made(kUnary<mpc_atanh>, [](auto* v) { return formulas::area_tangent(v[0], v[1]); }); }

Reference polar() { return made({.shape = "rr", .angle = 1}, [](auto* v) { return formulas::scaled(v[0], cis(v[1])); }); }
Reference polar_unit() { return {{ref::cos(), ref::sin()}, estimator_of({"r"}, [](const Batch* in, Batch* out) { std::ranges::copy(cis(in[0]), out); })}; }
// clang-format on

Reference fma() {
  const auto library = [](mpc_ptr out, const MpcArguments& in) {
    return mpc_fma(out, in[0], in[1], in[2], MPC_RNDZZ);
  };
  return by_library({"ccc", 2, library}, [](auto* v) {
    const auto [x, y] = formulas::product(v[0], v[1], v[2], v[3]);
    return std::array{x + v[4], y + v[5]};
  });
}

Reference log10() {
  return made(kUnary<logarithm<mpc_log10, mpfr_log10>>, []<class N>(const N* v) {
    // The choice gives the constant the argument's precision.
    const N ten = if_smaller(v[0], N(0.0), N(10), N(10));
    return formulas::scaled(1 / ref::log(ten, ten - 1), formulas::logarithm(v[0], v[1]));
  });
}

Reference unit_modulus() {
  return made({"crr"}, []<class N>(const N* v) {
    const N room = v[3] - 2 * v[2];
    const auto [x, y] = formulas::direction(v[0], v[1]);
    return std::array{if_negative(room, N(0.0), x), if_negative(room, N(0.0), y)};
  });
}

Reference recombine() {
  return made({"rc"}, []<class N>(const N* v) {
    return formulas::scaled(ref::sqrt(if_negative(v[0], N(0.0), v[0])),
                            formulas::direction(v[1], v[2]));
  });
}

}  // namespace ulpgate::ref::complex
