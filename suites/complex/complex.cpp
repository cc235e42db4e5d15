// The complex suite: cuda::std::complex, cuComplex.h, and the contracts of Reikna's functions.
#include "reference/complex/complex.h"

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>

#include "suites/complex/bounds.h"
#include "suites/complex/inputs.h"
#include "suites/cuda_bounds.h"
#include "suites/family.h"
#include "suites/suites.h"

namespace ulpgate {
namespace {

namespace bounds = complex_bounds;
namespace inputs = complex_inputs;
namespace of = ref::complex;
using Cases = std::vector<Case>;

constexpr Type kC64{"c64", &kF32, "cuda::std::complex<float>", "float2", 2};
constexpr Type kC128{"c128", &kF64, "cuda::std::complex<double>", "double2", 2};
constexpr Type kIndex{"u32", &kU32, "unsigned", "uint"};

Latitude any_zero(const Point& /*at*/) { return Latitude::sign_of_zero; }

// Annex G leaves some signs open where an argument is NaN, or an angle is infinite.
Latitude annex_g(const Point& at) {
  return std::isunordered(at[0], at[1]) ? Latitude::sign_of_zero_or_infinity : Latitude::none;
}
template <std::size_t kAngle>
Latitude periodic_in(const Point& at) {
  return std::isinf(at[kAngle]) ? Latitude::sign_of_zero_or_infinity : annex_g(at);
}

bool may_be_zero(double x) { return std::abs(x) < FLT_MIN; }  // Once flushed.

// At a zero with an infinite or NaN angle, C11 has NaN in both parts and C17 only in one.
template <std::size_t kAngle>
Latitude tangent_in(const Point& at) {
  const bool revised = may_be_zero(at[1 - kAngle]) && !std::isfinite(at[kAngle]);
  return revised ? Latitude::any_result : periodic_in<kAngle>(at);
}
Latitude of_acosh(const Point& at) {
  return may_be_zero(at[0]) && std::isnan(at[1]) ? Latitude::any_result : annex_g(at);
}

struct Declared {
  std::string_view name;
  // The arguments, '>' and the result: 'c' complex, 'r' real, 'i' int and 'u' unsigned.
  std::string_view shape;
  std::string callable;  // "{}" stands for the f32 one's "f".
  of::Reference (*reference)();
  Bound (*bound)(const Format&);
  InputHints (*inputs)();
  Latitude (*latitude)(const Point&) = nullptr;
};

Case case_of(std::string_view name, const Signature& signature, std::string callable,
             of::Reference reference, Bound bound, InputHints hints) {
  Case made{.id = id_of("complex", signature, name),
            .signature = signature,
            .references = std::move(reference.parts),
            .cuda = Binding{std::move(callable), {"complex.cuh", "reikna.cuh"}, std::move(bound)},
            .inputs = std::move(hints)};
  const auto is_real = [](const Type& type) { return type.scalars == 1; };
  if (is_real(signature.results[0]) && std::ranges::all_of(signature.arguments, is_real)) {
    made.cuda->headers = {"reikna_real.cuh"};
  }
  made.estimator = std::move(reference.estimator);
  made.normwise = signature.results[0].scalars > 1;
  return made;
}

Signature signature_of(std::string_view shape, const Type& real) {
  const auto type = [&](char letter) {
    if (letter == 'c') return real.format == &kF32 ? kC64 : kC128;
    return letter == 'r' ? real : letter == 'i' ? kInt : kIndex;
  };
  Signature signature{.results = {type(shape.back())}};
  for (const char letter : shape.substr(0, shape.find('>')))
    signature.arguments.push_back(type(letter));
  return signature;
}

void add(Cases& cases, const Declared& declared) {
  for (const Type& real : {kFloat, kDouble}) {
    std::string callable = declared.callable;
    if (const auto gap = callable.find("{}"); gap != callable.npos) {
      callable.replace(gap, 2, real.format == &kF32 ? "f" : "");
    }
    Case& made = cases.emplace_back(case_of(declared.name, signature_of(declared.shape, real),
                                            callable, declared.reference(),
                                            declared.bound(*real.format), declared.inputs()));
    for (Function& part : made.references) part.latitude = declared.latitude;
  }
}

// clang-format off
void add_libcudacxx(Cases& cases) {
  const auto function = [&](Declared declared) {
    declared.callable = "cuda::std::" + std::string(declared.name);
    add(cases, declared);
  };
  function({"abs", "c>r", "", of::abs, bounds::abs, inputs::plane});
  function({"arg", "c>r", "", of::arg, bounds::arg, inputs::plane});
  function({"norm", "c>r", "", of::norm, bounds::norm, inputs::plane});
  function({"conj", "c>c", "", of::conj, bounds::exact, inputs::plane});
  function({"proj", "c>c", "", of::proj, bounds::exact, inputs::plane});
  function({"polar", "rr>c", "", of::polar, bounds::polar, inputs::polar});
  function({"sqrt", "c>c", "", of::sqrt, bounds::sqrt, inputs::plane, annex_g});
  function({"exp", "c>c", "", of::exp, bounds::exp, inputs::periodic, periodic_in<1>});
  function({"log", "c>c", "", of::log, bounds::log, inputs::plane});
  function({"log10", "c>c", "", of::log10, bounds::log10, inputs::plane});
  function({"pow", "cc>c", "", of::pow, bounds::pow, inputs::power, any_zero});
  function({"pow", "cr>c", "", of::pow_to_real, bounds::pow_to_real, inputs::power_to_real, any_zero});
  function({"pow", "rc>c", "", of::pow_of_real, bounds::pow_of_real, inputs::power_of_real, any_zero});
  function({"sin", "c>c", "", of::sin, bounds::circular, inputs::periodic, periodic_in<0>});
  function({"cos", "c>c", "", of::cos, bounds::circular, inputs::periodic, periodic_in<0>});
  function({"tan", "c>c", "", of::tan, bounds::tan, inputs::periodic, tangent_in<0>});
  function({"sinh", "c>c", "", of::sinh, bounds::hyperbolic, inputs::periodic, periodic_in<1>});
  function({"cosh", "c>c", "", of::cosh, bounds::hyperbolic, inputs::periodic, periodic_in<1>});
  function({"tanh", "c>c", "", of::tanh, bounds::tanh, inputs::periodic, tangent_in<1>});
  function({"asin", "c>c", "", of::asin, bounds::inverse, inputs::plane, annex_g});
  function({"acos", "c>c", "", of::acos, bounds::inverse, inputs::plane, annex_g});
  function({"atan", "c>c", "", of::atan, bounds::inverse, inputs::plane, annex_g});
  function({"asinh", "c>c", "", of::asinh, bounds::inverse, inputs::plane, annex_g});
  function({"acosh", "c>c", "", of::acosh, bounds::inverse, inputs::plane, of_acosh});
  function({"atanh", "c>c", "", of::atanh, bounds::inverse, inputs::plane, annex_g});

  add(cases, {"neg", "c>c", "ulpgate::complex_negate", of::negate, bounds::exact, inputs::plane});
  add(cases, {"add", "cc>c", "ulpgate::complex_add", of::add, bounds::exact, inputs::products});
  add(cases, {"sub", "cc>c", "ulpgate::complex_subtract", of::subtract, bounds::exact, inputs::products});
  add(cases, {"mul", "cc>c", "ulpgate::complex_multiply", of::multiply, bounds::multiply, inputs::products, any_zero});
  add(cases, {"mul", "cr>c", "ulpgate::complex_multiply", of::multiply_by_real, bounds::exact, inputs::mixed});
  add(cases, {"div", "cc>c", "ulpgate::complex_divide", of::divide, bounds::divide, inputs::products, any_zero});
  add(cases, {"div", "cr>c", "ulpgate::complex_divide", of::divide_by_real, bounds::divide_by_real, inputs::mixed});
  add(cases, {"div", "rc>c", "ulpgate::complex_divide", of::real_divided, bounds::real_divided, inputs::mixed, any_zero});
}

void add_cucomplex(Cases& cases) {
  add(cases, {"cu_abs", "c>r", "ulpgate::cuCabs{}", of::abs, bounds::cu_abs, inputs::plane});
  add(cases, {"cu_conj", "c>c", "ulpgate::cuConj{}", of::conj, bounds::exact, inputs::plane});
  add(cases, {"cu_add", "cc>c", "ulpgate::cuCadd{}", of::add, bounds::exact, inputs::products});
  add(cases, {"cu_sub", "cc>c", "ulpgate::cuCsub{}", of::subtract, bounds::exact, inputs::products});
  add(cases, {"cu_mul", "cc>c", "ulpgate::cuCmul{}", of::multiply, bounds::multiply, inputs::products, any_zero});
  add(cases, {"cu_div", "cc>c", "ulpgate::cuCdiv{}", of::divide, bounds::cu_divide, inputs::products, any_zero});
  add(cases, {"cu_fma", "ccc>c", "ulpgate::cuCfma{}", of::fma, bounds::fma, inputs::products, any_zero});
  cases.push_back(case_of("cu_widen", {{kC64}, {kC128}}, "ulpgate::cuComplexFloatToDouble", of::identity(), bounds::exact(kF64), inputs::plane()));
  cases.push_back(case_of("cu_narrow", {{kC128}, {kC64}}, "ulpgate::cuComplexDoubleToFloat", of::identity(), bounds::exact(kF32), inputs::plane()));
}

void add_reikna(Cases& cases) {
  const auto function = [&](Declared declared) {
    declared.callable.insert(0, "ulpgate::reikna::");
    add(cases, declared);
  };
  function({"reikna_pow", "cr>c", "pow", of::reikna_pow, bounds::reikna_pow, inputs::power_to_real, any_zero});
  function({"reikna_pow", "ci>c", "pow", of::reikna_pow, bounds::reikna_pow_to_integer, inputs::power_to_real, any_zero});
  function({"reikna_pow_to_complex", "rr>c", "pow_to_complex", of::reikna_pow_to_complex, bounds::reikna_pow_to_complex, inputs::real_power, any_zero});
  function({"reikna_polar", "rr>c", "polar", of::polar, bounds::reikna_polar, inputs::polar});
  function({"reikna_polar_unit", "r>c", "polar_unit", of::polar_unit, bounds::reikna_polar_unit, inputs::angle});
  function({"reikna_exp", "c>c", "exp", of::exp, bounds::reikna_exp, inputs::periodic});
  function({"reikna_conj", "c>c", "conj", of::conj, bounds::exact, inputs::plane});
  function({"reikna_mul", "rc>c", "mul", of::real_multiplied, bounds::exact, inputs::mixed});
  function({"reikna_div", "cr>c", "div", of::divide_by_real, bounds::divide_by_real, inputs::mixed});
  function({"reikna_div", "rc>c", "div", of::real_divided, bounds::reikna_real_divided, inputs::mixed, any_zero});

  function({"reikna_unit_modulus", "cuu>c", "unit_modulus", of::unit_modulus, bounds::unit_modulus, inputs::halves, any_zero});
  function({"reikna_norm", "c>r", "norm", of::norm, bounds::reikna_norm, inputs::plane});
  function({"reikna_mul", "cr>c", "mul", of::multiply_by_real, bounds::exact, inputs::mixed});
  function({"reikna_recombine", "rc>c", "recombine", of::recombine, bounds::recombine, inputs::mixed, any_zero});
}
// clang-format on

// These are CUDA's own pow but for a zero base, so they take its bounds and its inputs.
void add_reikna_real_powers(Cases& cases, const Type& real) {
  for (const std::string_view shape : {"rr>r", "ri>r", "ir>r"}) {
    const bool of_integer = shape[0] == 'i';
    const Case& pow = *std::ranges::find(
        cases, id_of("math", signature_of(of_integer ? "rr>r" : shape, real), "pow"), &Case::id);
    Case made = case_of("reikna_pow", signature_of(shape, real),
                        of_integer ? "ulpgate::reikna::pow_of_integer" : "ulpgate::reikna::pow",
                        of::reikna_real_pow(*real.format), pow.cuda->bound,
                        of_integer ? InputHints{.typical = {{-16, 64}, {-12, 12}}} : pow.inputs);
    made.cuda->least_toolkit = pow.cuda->least_toolkit;
    cases.push_back(std::move(made));
  }
}

void add_reikna_integer_power(Cases& cases, const std::string& name, const Type& result) {
  cases.push_back(
      case_of("reikna_" + name, {{kInt, kInt}, {result}}, "ulpgate::reikna::" + name,
              {{of::reikna_integer_pow(*result.format)}},
              steps(0, "ours: exact, modulo 2 to the result's width"),
              {.typical = {{-12, 12}, {0, 20}}, .limits = {{INT_MIN, INT_MAX}, {0, INT_MAX}}}));
}

}  // namespace

void add_complex_suite(Cases& cases) {
  add_libcudacxx(cases);
  add_cucomplex(cases);
  add_reikna(cases);
  add_reikna_real_powers(cases, kFloat);
  add_reikna_real_powers(cases, kDouble);
  add_reikna_integer_power(cases, "pow", kInt);
  add_reikna_integer_power(cases, "pow_widened", kLong);
}

}  // namespace ulpgate
