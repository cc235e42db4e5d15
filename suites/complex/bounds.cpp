// Errors are counted in u = 2^-precision. A relative error of u in each part is at most one ulp
// normwise; one of u in the value as a whole is at most sqrt(2).
#include "suites/complex/bounds.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/not_finite.h"
#include "suites/cuda_bounds.h"

namespace ulpgate::complex_bounds {
namespace {

using std::numbers::pi;
using std::numbers::sqrt2;
constexpr double kProduct = 2.24;  // sqrt(5), for a whole product (Brent, Percival and Zimmermann).

// The guide's bounds for the real functions, as relative errors.
struct Costs {
  Costs(const Format& format, Mode mode)
      : narrow(&format == &kF32),
        fast(narrow && mode == Mode::fast_math),
        flushes(narrow && flushes_f32(mode)),
        u(std::ldexp(1, -format.precision)),
        largest(to_double(format, format.largest_finite())),
        least_normal(to_double(format, format.least_normal())) {}

  static double of_steps(double steps) { return 2 * steps + 1; }
  double exp(double x) const {
    return of_steps(fast ? 2 + 1.173 * std::min(std::abs(x), 104.0) : narrow ? 2 : 1);
  }
  // What the fast sine and cosine add, absolutely.
  double sincos_absolute(double angle) const {
    if (!fast) return 0;
    return std::abs(angle) <= 2 * pi ? 11.4 : std::abs(angle) <= 100 * pi ? 631 : kInfinity;
  }
  // The fast quotient is zero for the greatest divisors.
  double divide_by(double divisor) const {
    return fast && std::abs(divisor) > 0x1p126 ? kInfinity : divide;
  }

  bool narrow, fast, flushes;
  double u, largest, least_normal;
  double log_largest = std::log(largest);
  double divide = fast ? of_steps(2) : 1;
  double sqrt = fast ? of_steps(1) : 1;
  double hypot = of_steps(narrow ? 3 : 2);
  double atan2 = of_steps(narrow ? 3 : 2);
  double hyperbolic = of_steps(narrow ? 3 : 2);
  double sincos = of_steps(2);
  double log = of_steps(fast ? 3 : 1);
  double log_absolute = fast ? 6.1 : 0;
  double pow = of_steps(narrow ? 4 : 2);
};

// The error is at most the sum of the two. An infinite one leaves the result unspecified.
struct Budget {
  double ulp = 0;
  double absolute = 0;  // In u.
};
constexpr Budget kOpen{kInfinity};

struct Derivation {
  std::string_view formula;
  Budget (*budget)(const Costs& costs, const Point& at);
  std::string_view elsewhere;  // How it differs from its value where every scalar is 1.
  bool finite_only = false;
  bool real_result = false;
  bool (*never_finite)(const Point& at) = nullptr;  // Where no finite result is right.
  bool monotonic = false;  // As a Formula's. It goes without saying if nothing differs elsewhere.
};

bool has_special(const Point& at) {
  return !std::ranges::all_of(at, [](double scalar) { return std::isfinite(scalar); });
}

// An infinite divisor takes a finite dividend to zero, even if its other part is NaN.
template <std::size_t kDivisor>
bool has_no_quotient(const Point& at) {
  const double c = at[kDivisor];
  const double d = at[kDivisor + 1];
  if (std::isinf(c) || std::isinf(d)) return has_special({at[0], at[kDivisor - 1]});
  return has_special(at) || (c == 0 && d == 0);
}

Derivation monotonic(Derivation derivation) {
  derivation.monotonic = true;
  return derivation;
}

// Products and quotients, whose errors follow the sizes of their operands.
Derivation arithmetic(bool (*never_finite)(const Point&), Derivation derivation) {
  derivation.never_finite = never_finite;
  return monotonic(derivation);
}

Tolerance tolerance_of(const Derivation& derivation, const Costs& costs, Point at) {
  if (derivation.never_finite && derivation.never_finite(at)) return kNotFinite;
  for (double& scalar : at) {
    if (std::isfinite(scalar)) continue;
    if (derivation.finite_only) return kUnmeasured;
    if (costs.fast && std::isinf(scalar)) return kUnmeasured;
    scalar = 1;
  }
  const Budget budget = derivation.budget(costs, at);
  // Beyond this, errors no longer simply add up, or the reference is slow.
  if (!(budget.ulp < std::min(0x1p-5 / costs.u, 0x1p32) && budget.absolute < kInfinity)) {
    return kUnmeasured;
  }
  const double absolute = budget.absolute * costs.u + (costs.flushes ? 2 * costs.least_normal : 0);
  // A sum of two is at most twice the greater.
  const double ulp = std::ceil(absolute > 0 ? 2 * budget.ulp : budget.ulp);
  return derivation.real_result ? Tolerance{.ulp = ulp, .absolute = 2 * absolute}
                                : Tolerance{.absolute = 2 * absolute, .normwise = ulp};
}

Clause clause_of(const Derivation& derivation, const Format& format, Mode mode) {
  const Costs costs(format, mode);
  Clause clause{
      .tolerance = tolerance_of(derivation, costs, {1, 1, 1, 1, 1, 1}),
      .source = fmt::format("ours: {}, with the bounds of its parts", derivation.formula)};
  if (mode != Mode::standard) clause.modes = {mode};
  if (derivation.elsewhere.empty() && !derivation.finite_only && !costs.fast) return clause;
  const auto also = [](bool applies, std::string_view text) {
    return applies ? fmt::format("; {}", text) : "";
  };
  clause.formula = Formula{
      describe(clause) + also(!derivation.elsewhere.empty(), derivation.elsewhere) +
          also(derivation.never_finite, "not finite where the exact value is NaN or infinite") +
          also(derivation.finite_only, derivation.never_finite
                                           ? "otherwise unspecified for infinities and NaNs"
                                           : "unspecified for infinities and NaNs") +
          also(costs.fast, "more where the fast intrinsics' bounds are wider than at 1"),
      [derivation, costs](const Point& at) { return tolerance_of(derivation, costs, at); },
      !costs.fast && (derivation.monotonic || derivation.elsewhere.empty())};
  return clause;
}

Bound derived(const Format& format, const Derivation& derivation) {
  Bound bound;
  for (const Mode mode : {Mode::fast_math, Mode::ftz, Mode::standard}) {
    if (&format == &kF32 || mode == Mode::standard)
      bound.push_back(clause_of(derivation, format, mode));
  }
  return bound;
}

// At least |z| / sqrt(2), and at most |z|.
double size_of(double x, double y) { return std::max(std::abs(x), std::abs(y)); }

// Whether |z|^2 is a normal number, with room to spare.
bool can_square(const Costs& costs, double x, double y) {
  const double square = size_of(x, y) * size_of(x, y);
  return square > costs.least_normal / costs.u && square < costs.largest / 16;
}

// What a partial product loses by underflow, in u, before it is scaled by 1 / divisor.
double underflow_over(const Costs& costs, double divisor) {
  return 4 * (costs.flushes ? costs.least_normal / costs.u : costs.least_normal) / divisor;
}

Budget quotient(const Costs& costs, double dividend, double divisor) {
  if (dividend > costs.largest / 4 || !(dividend / divisor < costs.largest / 4)) return kOpen;
  if (costs.flushes && divisor < costs.least_normal) return kOpen;
  const bool tiny = dividend < costs.least_normal / costs.u;
  return {sqrt2 * (kProduct + 2 + costs.divide) + 1, tiny ? underflow_over(costs, divisor) : 0};
}

// Whether a part may be a zero whose sign the fast sine or cosine cannot tell.
bool sign_in_doubt(const Costs& costs, double least_factor, double angle) {
  return costs.fast && std::abs(least_factor) < 0x1p-90 && std::abs(angle) > 1 &&
         std::abs(std::remainder(angle, pi / 2)) < 2 * costs.sincos_absolute(angle) * costs.u;
}

// A real factor with this error, times a cosine and a sine.
Budget wave(const Costs& costs, double error, double factor, double angle) {
  if (sign_in_doubt(costs, factor, angle)) return kOpen;
  // An absolute error in a sine cannot tell which parts overflow.
  if (costs.fast && std::abs(factor) > costs.largest) return kOpen;
  const double absolute = costs.sincos_absolute(angle);
  return {error + costs.sincos + 1, absolute == 0 ? 0 : absolute * std::abs(factor)};
}

Budget exponential(const Costs& costs, double x, double y) {
  return wave(costs, costs.exp(x), costs.fast ? std::exp(x) : 0, y);
}

Budget sine(const Costs& costs, double x, double y) {
  if (sign_in_doubt(costs, x, y)) return kOpen;
  return wave(costs, costs.hyperbolic, costs.fast ? std::cosh(x) : 0, y);
}

// Near a pole the denominator, which is 2 (sinh^2 x + cos^2 y), cancels.
Budget tangent(const Costs& costs, double x, double y) {
  if (std::abs(x) > 30 && sign_in_doubt(costs, 0, 2 * y)) return kOpen;
  const double cosine = std::abs(x) < 1 ? std::cos(y) : 0;
  const double denominator = 2 * (std::min(x * x, 1.0) + cosine * cosine);
  const double fast = costs.sincos_absolute(2 * y);
  const double cancellation = (4 * costs.hyperbolic + costs.sincos + fast) / denominator;
  return {costs.hyperbolic + 1 + costs.divide + cancellation, fast / denominator};
}

// An absolute error in w log z is a relative one in the power.
Budget power(const Costs& costs, double x, double y, double c, double d) {
  const double size = size_of(x, y);
  const double exponent = std::abs(c) + std::abs(d);
  if (size == 0 && (exponent == 0 || (c > 0 && exponent <= 0x1p32))) return {1};
  if (size < costs.least_normal || size > costs.largest / 2 || exponent > 0x1p32) return kOpen;
  const double ratio = std::min(std::abs(x), std::abs(y)) / size;
  const double log_modulus = std::log(size) + std::log1p(ratio * ratio) / 2;
  const double angle = std::atan2(y, x);
  const double log_result = c * log_modulus - d * angle;
  if (log_result > costs.log_largest - 1) return kOpen;
  const double of_product =
      (std::max(costs.log, costs.atan2) + kProduct) * (std::abs(log_modulus) + std::abs(angle));
  const double turn = std::abs(c * angle) + std::abs(d * log_modulus);
  return {sqrt2 * (exponent * (costs.hypot + costs.log_absolute + of_product) +
                   std::max(costs.exp(log_result), costs.pow) + costs.sincos + 1 +
                   sqrt2 * costs.sincos_absolute(turn))};
}

Budget power_of_square(const Costs& costs, double x, double y, double c) {
  if (size_of(x, y) == 0) return {1};
  return can_square(costs, x, y) ? power(costs, x, y, c, 0) : kOpen;
}

// The cosine and the sine of this share of atan2's angle, as a whole.
double direction(const Costs& costs, double share) {
  return costs.atan2 * 2 * share + costs.sincos + sqrt2 * costs.sincos_absolute(pi);
}

Budget logarithm(const Costs& costs, const Point& /*at*/) {
  return {std::max(costs.log, costs.atan2), costs.hypot + costs.log_absolute};
}

constexpr std::string_view kAnnexG = "C17 G.5.1's division, which scales the divisor";
constexpr std::string_view kOfProducts = "unspecified where a partial product can overflow";
constexpr std::string_view kOfQuotients =
    "more for a dividend near underflow; unspecified for a dividend or a quotient near overflow";
constexpr std::string_view kOfPoles = "more near a pole, as 1 / distance^2";
constexpr std::string_view kOfPowers =
    "in proportion to |w log z|; unspecified past 2^19 (f32) or 2^32 ulp, and near overflow";

}  // namespace

Bound exact(const Format& /*format*/) { return steps(0, "IEEE 754: one operation on each part"); }

Bound abs(const Format& format) {
  return steps(&format == &kF32 ? 3 : 2, "ours: the guide's bound for hypot");
}

Bound arg(const Format& format) {
  return steps(&format == &kF32 ? 3 : 2, "ours: the guide's bound for atan2");
}

Bound norm(const Format& format) {
  return derived(format, {.formula = "x^2 + y^2",
                          .budget = [](auto&, auto&) { return Budget{2}; },
                          .real_result = true});
}

Bound reikna_norm(const Format& format) {
  return derived(format, {"x^2 + y^2", [](auto&, auto&) { return Budget{2}; }, "", true, true});
}

Bound multiply(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const bool in_range = size_of(at[0], at[1]) * size_of(at[2], at[3]) < costs.largest / 2;
    return in_range ? Budget{sqrt2 * kProduct} : kOpen;
  };
  return derived(format,
                 arithmetic(has_special, {"(ac - bd) + (ad + bc) i", budget, kOfProducts, true}));
}

// The addend may cancel the product, but not its error.
Bound fma(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const double product = size_of(at[0], at[1]) * size_of(at[2], at[3]);
    const bool in_range = 2 * product + size_of(at[4], at[5]) < costs.largest;
    return in_range ? Budget{2, 3 * product + costs.least_normal} : kOpen;
  };
  return derived(
      format, arithmetic(has_special,
                         {"two multiply-adds for each part", budget,
                          "the absolute error is in proportion to |z w|; unspecified near overflow",
                          true}));
}

Bound divide(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    return quotient(costs, size_of(at[0], at[1]), size_of(at[2], at[3]));
  };
  return derived(format, arithmetic(has_no_quotient<2>, {kAnnexG, budget, kOfQuotients, true}));
}

Bound real_divided(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    return quotient(costs, std::abs(at[0]), size_of(at[1], at[2]));
  };
  return derived(format, arithmetic(has_no_quotient<1>, {kAnnexG, budget, kOfQuotients, true}));
}

Bound divide_by_real(const Format& format) {
  Bound bound = exact(format);
  const auto budget = [](const Costs& costs, const Point& at) {
    return Budget{costs.divide_by(at[2])};
  };
  if (&format == &kF32) {
    bound.insert(bound.begin(), clause_of({"two quotients", budget}, format, Mode::fast_math));
  }
  return bound;
}

Bound sqrt(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    if (std::signbit(at[0]) && size_of(at[0], at[1]) < costs.least_normal && costs.fast)
      return kOpen;
    return Budget{sqrt2 * (costs.hypot / 2 + costs.sqrt + direction(costs, 0.5) + 1)};
  };
  return derived(format, {"polar(sqrt(hypot), atan2 / 2)", budget});
}

Bound log(const Format& format) { return derived(format, {"log(hypot) + i atan2", logarithm}); }

Bound log10(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const Budget natural = logarithm(costs, at);
    return Budget{natural.ulp + costs.log + costs.divide, natural.absolute / std::numbers::ln10};
  };
  return derived(format, {"log(z) / log(10)", budget});
}

Bound exp(const Format& format) {
  return derived(format, {"exp(x) (cos y + i sin y)",
                          [](auto& costs, auto& at) { return exponential(costs, at[0], at[1]); }});
}

Bound circular(const Format& format) {
  return derived(format, {"cosh y and sinh y times sin x and cos x",
                          [](auto& costs, auto& at) { return sine(costs, at[1], at[0]); }});
}

Bound hyperbolic(const Format& format) {
  return derived(format, {"cosh x and sinh x times sin y and cos y",
                          [](auto& costs, auto& at) { return sine(costs, at[0], at[1]); }});
}

Bound tan(const Format& format) {
  return derived(format,
                 {"(sin 2x + i sinh 2y) / (cos 2x + cosh 2y)",
                  [](auto& costs, auto& at) { return tangent(costs, at[1], at[0]); }, kOfPoles});
}

Bound tanh(const Format& format) {
  return derived(format,
                 {"(sinh 2x + i sin 2y) / (cosh 2x + cos 2y)",
                  [](auto& costs, auto& at) { return tangent(costs, at[0], at[1]); }, kOfPoles});
}

// Two roots, each part of them by a root and a quotient; a product and a sum; atan2 or asinh.
Bound inverse(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& /*at*/) {
    const double root = (costs.hypot + 2) / 2 + costs.sqrt + costs.divide;
    return Budget{2 * root + 2 + costs.atan2};
  };
  return derived(format, {"Kahan's formulas, which do not cancel", budget});
}

Bound polar(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    return std::signbit(at[0]) ? kOpen : wave(costs, 0, at[0], at[1]);
  };
  return derived(format, monotonic({"r (cos t + i sin t)", budget,
                                    "unspecified for a negative modulus", true}));
}

Bound pow(const Format& format) {
  const auto budget = [](auto& costs, auto& at) {
    return power(costs, at[0], at[1], at[2], at[3]);
  };
  return derived(format, {"exp(w log z)", budget, kOfPowers, true});
}

Bound pow_to_real(const Format& format) {
  const auto budget = [](auto& costs, auto& at) { return power(costs, at[0], at[1], at[2], 0); };
  return derived(format, {"exp(w log z)", budget, kOfPowers, true});
}

Bound pow_of_real(const Format& format) {
  const auto budget = [](auto& costs, auto& at) { return power(costs, at[0], 0, at[1], at[2]); };
  return derived(format, {"exp(w log z)", budget, kOfPowers, true});
}

Bound cu_abs(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    return Budget{costs.divide_by(size_of(at[0], at[1])) / 2 + 0.75 + costs.sqrt + 1};
  };
  return derived(format, {"v sqrt(1 + (w / v)^2)", budget, "", true, true});
}

Bound cu_divide(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const double divisor = size_of(at[2], at[3]);
    if (!(size_of(at[0], at[1]) / divisor < costs.largest / 4)) return kOpen;
    if (costs.flushes && divisor < costs.least_normal) return kOpen;
    return Budget{sqrt2 * (2 + kProduct + 2 + costs.divide + 1) + 4,
                  costs.flushes ? underflow_over(costs, 1) : 0};
  };
  return derived(format, arithmetic(has_no_quotient<2>,
                                    {"a division that scales both operands by 1 / (|c| + |d|)",
                                     budget, "unspecified for a quotient near overflow", true}));
}

Bound reikna_real_divided(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const double divisor = size_of(at[1], at[2]);
    if (!can_square(costs, at[1], at[2]) || (at[0] != 0 && !can_square(costs, at[0], 0)))
      return kOpen;
    return std::abs(at[0]) / divisor < costs.largest / 4 ? Budget{3 + costs.divide + 1} : kOpen;
  };
  return derived(
      format, arithmetic(has_no_quotient<1>, {"x conj(z) / norm(z)", budget,
                                              "unspecified where a square is out of range", true}));
}

Bound reikna_exp(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    return at[0] < costs.log_largest - 0x1p-10 ? exponential(costs, at[0], at[1]) : kOpen;
  };
  return derived(
      format, monotonic({"polar(exp(x), y)", budget, "unspecified where exp(x) overflows", true}));
}

Bound reikna_polar(const Format& format) {
  const auto budget = [](auto& costs, auto& at) { return wave(costs, 0, at[0], at[1]); };
  return derived(format, {"r sincos(t)", budget, "", true});
}

Bound reikna_polar_unit(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) { return wave(costs, -1, 1, at[0]); };
  return derived(format, {"sincos(t)", budget, "", true});
}

Bound reikna_pow(const Format& format) {
  const auto budget = [](auto& costs, auto& at) {
    return power_of_square(costs, at[0], at[1], at[2]);
  };
  return derived(format, {"polar(pow(norm(z), w / 2), w atan2), for a norm in range", budget,
                          kOfPowers, true});
}

Bound reikna_pow_to_complex(const Format& format) {
  const auto budget = [](auto& costs, auto& at) { return power_of_square(costs, at[0], 0, at[1]); };
  return derived(format, {"polar(pow(norm(z), w / 2), w atan2), for a norm in range", budget,
                          kOfPowers, true});
}

Bound reikna_pow_to_integer(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    if (size_of(at[0], at[1]) == 0 || at[2] == 0) return Budget{1};
    const double log_size = std::abs(at[2] * std::log(std::hypot(at[0], at[1])));
    const bool in_range = 2 * log_size < costs.log_largest + std::log(costs.u) - 4;
    return in_range ? Budget{sqrt2 * (kProduct * std::abs(at[2]) + 3 + costs.divide)} : kOpen;
  };
  return derived(
      format,
      {"|n| products and a reciprocal", budget,
       "3.2 more for each further factor; unspecified where the power's square is out of range",
       true});
}

Bound unit_modulus(const Format& format) {
  const auto budget = [](auto& costs, auto&) { return Budget{sqrt2 * direction(costs, 1)}; };
  return derived(format, {"polar_unit(atan2)", budget, "", true});
}

// The error of the fast power grows with the logarithm.
Bound recombine(const Format& format) {
  const auto budget = [](const Costs& costs, const Point& at) {
    const double logarithm = costs.fast && at[0] > 0 ? std::abs(std::log(at[0])) : 0;
    const double root = costs.pow + costs.log_absolute + costs.log * logarithm / 2;
    return Budget{sqrt2 * (root + direction(costs, 1) + 1)};
  };
  return derived(format, {"polar(pow(r, 0.5), atan2)", budget, "", true});
}

}  // namespace ulpgate::complex_bounds
