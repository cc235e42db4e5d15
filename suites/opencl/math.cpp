// OpenCL's math and relational functions, with the bounds of its full profile.
#include <algorithm>
#include <cmath>

#include "reference/functions/functions.h"
#include "reference/functions/opencl.h"
#include "suites/family.h"
#include "suites/opencl/bounds.h"
#include "suites/opencl/opencl.h"

namespace ulpgate::opencl {
namespace {

namespace own = ref::opencl;

constexpr Type kHalf{"f16", &kF16, "", "half"};
constexpr double kNone = kInfinity;

struct Ulps {
  double f32 = 0;
  double f64 = 0;
  double f16 = 0;
};

struct BuiltIn {
  std::string_view name;
  std::string_view opencl;  // Its spelling, if that is not its name.
  // The function of the math suite whose signature, references and inputs it has, if that is not
  // its namesake. Those of a real and an int start with "i32/".
  std::string_view like;
  const Shape* shape = nullptr;  // If its results differ from that one's.
  // If they differ from that one's, or depend on the format.
  Reference reference;
  Reference second_reference;
  Ulps ulp;  // Correctly rounded by default.
  int prescribed = 0;
  std::string_view reading;
};

constexpr Shape kTwoReals{.results = {&kReal, &kReal}};
constexpr Shape kRealAndSign{.results = {&kReal, &kInt}};

// Only lgamma has no bound. In its last binade of finite values, any error includes overflow.
Bound accuracy(double ulp, const Format& format) {
  Bound bound = ulps(ulp);
  if (ulp != kNone) return bound;
  const int limit = format.exponent_limit();
  Clause near_overflow = bound[0];
  near_overflow.tolerance = {.ulp = kInfinity};
  near_overflow.where = {{{.low = std::ldexp(1.0 / limit, limit)}}};
  return Bound{near_overflow} + bound;
}

class Declarer {
 public:
  Declarer(Cases& cases, const Shared& shared) : cases_(cases), shared_(shared) {}

  void operator()(const BuiltIn& function) {
    add(function, kFloat, relaxed_bound(function.name), function.ulp.f32);
    add(function, kDouble, {}, function.ulp.f64);
    add(function, kHalf, {}, function.ulp.f16);
  }

  // A half_ function is f32 with about 11 good bits.
  void reduced(std::string_view name, std::string_view of, int prescribed, double limit = kNone) {
    const std::string callable = "half_" + std::string(name);
    Bound bound = prescribed_results(prescribed) + ulps(8192);
    if (limit != kNone) {
      bound.back().where = {{{.high = limit}, 0, true}};
      bound.push_back({.tolerance = kUnspecified, .source = "OpenCL C 3.0, Math Functions"});
    }
    derive("fast/f32/" + callable, own_case("math/f32/" + std::string(of)),
           {.callable = callable, .bound = std::move(bound), .subnormals = Subnormals::may_flush});
  }

  // An option makes these correctly rounded, unless fast-math relaxes them again.
  void correctly_rounded(const std::string& name) {
    const std::string id = "rounded/f32/" + name + "_rn";
    const Binding plain = own_case("math/f32/" + name).opencl.value();
    Bound relaxed = resolve(plain.bound, {}, Mode::fast_math);
    for (Clause& clause : relaxed) clause.modes = {Mode::fast_math};
    derive(id, shared_.at(id),
           {.callable = plain.callable,
            .bound = relaxed + ulps(0, "OpenCL API 3.0, Math Intrinsics Options"),
            .features = {"-cl-fp32-correctly-rounded-divide-sqrt"}});
  }

  void regression(const std::string& id, const std::string& callable) {
    const Case& base = shared_.at(id);
    derive(id, base,
           {.callable = callable, .bound = relaxed_bound(callable) + base.cuda.value().bound});
  }

  // Either a fused operation or two rounded ones, as a compiler may make of x * y + z. Only for
  // f32 is that promised of mad.
  void products_and_sums() {
    for (const std::string type : {"f32", "f64"}) {
      const Case& base = shared_.at("math/" + type + "/mul_add");
      const Bound& bound = base.cuda.value().bound;
      derive(base.id, base, {.callable = "ulpgate_mul_add", .bound = bound});
      derive("math/" + type + "/mad", base,
             {.callable = "mad", .bound = {type == "f32" ? bound.back() : any_value()}});
    }
    derive("math/f16/mad", own_case("math/f16/fma"), {.callable = "mad", .bound = {any_value()}});
  }

  // Where subnormals are flushed, the value next to zero may be the least normal one.
  void step_over_subnormals(std::string_view callable) {
    for (Case& made : cases_) {
      if (made.opencl.value().callable != callable) continue;
      const Format& format = *made.signature.results[0].format;
      const double least = to_double(format, format.least_normal());
      Bound& bound = made.opencl.value().bound;
      bound = Bound{{.tolerance = {.absolute = least},
                     .where = {{{.high = least}, 0, true}},
                     .modes = {Mode::ftz, Mode::fast_math},
                     .source = "OpenCL C 3.0, Edge Case Behavior in Flush to Zero Mode"}} +
              bound;
    }
  }

  void nan(const Type& code, const Type& real) {
    const Signature signature{{code}, {real}};
    cases_.push_back({.id = id_of("math", signature, "nan"),
                      .signature = signature,
                      .references = {own::nan()},
                      .opencl = Binding{.callable = "nan",
                                        .bound = ulps(0),
                                        .reading = "ulpgate_quiet_" + std::string(real.name)}});
  }

 private:
  static Clause any_value() { return {.tolerance = kUnspecified, .source = ulps(0)[0].source}; }

  const Case& own_case(const std::string& id) const {
    return cases_.at(std::ranges::find(cases_, id, &Case::id) - cases_.begin());
  }

  void derive(std::string id, Case base, Binding binding) {
    base.id = std::move(id);
    base.opencl = std::move(binding);
    cases_.push_back(std::move(base));
  }

  void add(const BuiltIn& function, const Type& real, const Bound& relaxed, double ulp) {
    const std::string like(function.like.empty() ? function.name : function.like);
    const std::string model = real.format == &kF64 ? "math/f64" : "math/f32";
    Case made = shared_.at(model + (like.starts_with("i32/") ? "_" : "/") + like);
    Signature& signature = made.signature;
    if (function.shape != nullptr) {
      signature.results = {real, function.shape->results[1] == &kReal ? real : kInt};
    }
    signature.returns_void = false;
    for (std::vector<Type>* types : {&signature.arguments, &signature.results}) {
      std::ranges::replace_if(
          *types, [](const Type& type) { return type.format->is_floating(); }, real);
    }
    made.references.resize(signature.results.size());
    if (function.reference) made.references[0] = function.reference.in(*real.format);
    if (function.second_reference) made.references[1] = function.second_reference.in(*real.format);

    const bool is_test = signature.results[0].format == &kBool;
    const std::string id = id_of("math", signature, function.name);
    derive(id, std::move(made),
           {.callable = std::string(function.opencl.empty() ? function.name : function.opencl),
            .bound = relaxed + prescribed_results(ulp > 0 ? function.prescribed : 0) +
                     (is_test ? ulps(0, "OpenCL C 3.0, Relational Functions")
                              : accuracy(ulp, *real.format)),
            .reading = std::string(is_test ? "ulpgate_truth" : function.reading)});
  }

  Cases& cases_;
  const Shared& shared_;
};

constexpr int kAtEnds = kAtZero | kAtInfinity;
constexpr int kAtBothEnds = kAtEnds | kAtSecondZero | kAtSecondInfinity;

// clang-format off
void add_exponentials(Declarer& add) {
  add({.name = "exp", .ulp = {3, 3, 2}, .prescribed = kAtEnds});
  add({.name = "exp2", .ulp = {3, 3, 2}, .prescribed = kAtEnds});
  add({.name = "exp10", .ulp = {3, 3, 2}, .prescribed = kAtInfinity});
  add({.name = "expm1", .ulp = {3, 3, 2}, .prescribed = kAtEnds});
  add({.name = "log", .ulp = {3, 3, 2}, .prescribed = kAtOne});
  add({.name = "log2", .ulp = {3, 3, 2}, .prescribed = kAtOne});
  add({.name = "log10", .ulp = {3, 3, 2}, .prescribed = kAtOne});
  add({.name = "log1p", .ulp = {2, 2, 2}, .prescribed = kAtZero});
  add({.name = "pow", .reference = ref::pow, .ulp = {16, 16, 4},
       .prescribed = kAtBothEnds | kAtOne});
  add({.name = "pown", .like = "i32/pow", .ulp = {16, 16, 4},
       .prescribed = kAtZero | kAtSecondZero});
  add({.name = "powr", .like = "pow", .reference = own::powr, .ulp = {16, 16, 4},
       .prescribed = kAtZero | kAtOne | kAtSecondZero});
  add({.name = "rootn", .like = "i32/pow", .reference = own::rootn, .ulp = {16, 16, 4},
       .prescribed = kAtZero});
  add({.name = "sqrt", .ulp = {3, 0, 1.5}, .prescribed = kAtZero});
  add({.name = "rsqrt", .ulp = {2, 2, 1}});
  add({.name = "cbrt", .ulp = {2, 2, 2}, .prescribed = kAtZero});
  add({.name = "hypot", .ulp = {4, 4, 2}, .prescribed = kAtZero | kAtSecondZero});
  add({.name = "sinh", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "cosh", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "tanh", .ulp = {5, 5, 2}, .prescribed = kAtEnds});
  add({.name = "asinh", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "acosh", .ulp = {4, 4, 2}, .prescribed = kAtOne});
  add({.name = "atanh", .ulp = {5, 5, 2}, .prescribed = kAtZero});
  add({.name = "erf", .ulp = {16, 16, 4}, .prescribed = kAtEnds});
  add({.name = "erfc", .ulp = {16, 16, 4}, .prescribed = kAtInfinity});
  add({.name = "tgamma", .reference = ref::tgamma, .ulp = {16, 16, 4}});
  add({.name = "lgamma", .reference = ref::lgamma, .ulp = {kNone, kNone, kNone},
       .prescribed = kAtOne | kAtTwo});
  add({.name = "lgamma_r", .like = "lgamma", .shape = &kRealAndSign,
       .reference = ref::lgamma, .second_reference = own::gamma_sign,
       .ulp = {kNone, kNone, kNone}, .prescribed = kAtOne | kAtTwo});
}

void add_circular(Declarer& add) {
  add({.name = "sin", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "cos", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "sincos", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "tan", .ulp = {5, 5, 2.5}, .prescribed = kAtZero});
  add({.name = "asin", .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "acos", .ulp = {4, 4, 2}, .prescribed = kAtOne});
  add({.name = "atan", .ulp = {5, 5, 2}, .prescribed = kAtEnds});
  add({.name = "atan2", .ulp = {6, 6, 2}, .prescribed = kAtBothEnds});
  add({.name = "sinpi", .reference = ref::sinpi, .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "cospi", .reference = ref::cospi, .ulp = {4, 4, 2}, .prescribed = kAtZero});
  add({.name = "tanpi", .like = "sinpi", .reference = own::tanpi, .ulp = {6, 6, 2},
       .prescribed = kAtZero});
  add({.name = "asinpi", .like = "asin", .reference = own::asinpi, .ulp = {5, 5, 2},
       .prescribed = kAtZero});
  add({.name = "acospi", .like = "acos", .reference = own::acospi, .ulp = {5, 5, 2},
       .prescribed = kAtOne});
  add({.name = "atanpi", .like = "atan", .reference = own::atanpi, .ulp = {5, 5, 2},
       .prescribed = kAtEnds});
  add({.name = "atan2pi", .like = "atan2", .reference = own::atan2pi, .ulp = {6, 6, 2},
       .prescribed = kAtBothEnds});
  add({.name = "degrees", .reference = own::degrees, .ulp = {2, 2, 2}});
  add({.name = "radians", .reference = own::radians, .ulp = {2, 2, 2}});
}

void add_exact_operations(Declarer& add) {
  for (const char* name : {"ceil", "floor", "trunc", "round", "rint", "modf", "fmod", "remainder",
                           "fabs", "copysign", "fdim", "fmin", "fmax", "logb", "fma"}) {
    add({.name = name});
  }
  add({.name = "fract", .like = "modf", .reference = own::fract, .second_reference = ref::floor});
  add({.name = "remquo", .second_reference = own::remquo_quotient,
       .reading = "ulpgate_seven_bits"});
  add({.name = "frexp", .second_reference = own::frexp_exponent});
  add({.name = "ilogb", .reading = "ulpgate_exponent"});
  add({.name = "ldexp", .like = "i32/ldexp"});
  add({.name = "nextafter", .reference = own::nextafter});
  add.step_over_subnormals("nextafter");
  add({.name = "max", .reference = own::max});
  add({.name = "min", .reference = own::min});
  add({.name = "maxmag", .like = "fmax", .reference = own::maxmag});
  add({.name = "minmag", .like = "fmin", .reference = own::minmag});
  add.nan({"u16", &kU16, "", "ushort"}, kHalf);
  add.nan({"u32", &kU32, "", "uint"}, kFloat);
  add.nan(kUnsignedLong, kDouble);
}

void add_operators(Declarer& add) {
  add({.name = "add", .opencl = "ulpgate_add"});
  add({.name = "sub", .opencl = "ulpgate_subtract"});
  add({.name = "mul", .opencl = "ulpgate_multiply"});
  add({.name = "div", .opencl = "ulpgate_divide", .ulp = {2.5, 0, 1}});
  add({.name = "rcp", .opencl = "ulpgate_reciprocal", .ulp = {2.5, 0, 1}});
  add({.name = "neg", .opencl = "ulpgate_negate"});
  add({.name = "copy", .opencl = "ulpgate_copy", .like = "neg", .reference = own::copy});
  add({.name = "not", .opencl = "ulpgate_not", .like = "isnan", .reference = own::is_zero});
  add.products_and_sums();
  add.correctly_rounded("div");
  add.correctly_rounded("sqrt");
}

void add_tests(Declarer& add) {
  for (const char* name : {"isnan", "isinf", "isfinite", "signbit"}) add({.name = name});
  add({.name = "isnormal", .like = "isnan", .reference = own::is_normal});
  add({.name = "equal", .opencl = "isequal"});
  add({.name = "not_equal", .opencl = "isnotequal"});
  add({.name = "less", .opencl = "isless"});
  add({.name = "less_equal", .opencl = "islessequal"});
  add({.name = "greater", .opencl = "isgreater"});
  add({.name = "greater_equal", .opencl = "isgreaterequal"});
  add({.name = "islessgreater", .like = "less", .reference = own::less_or_greater});
  add({.name = "isordered", .like = "less", .reference = own::ordered});
  add({.name = "isunordered", .like = "less", .reference = own::unordered});
}
// clang-format on

void add_reduced(Declarer& add) {
  for (const char* name : {"sin", "cos", "tan"}) add.reduced(name, name, kAtZero, 0x1p16);
  for (const char* name : {"exp", "exp2"}) add.reduced(name, name, kAtEnds);
  for (const char* name : {"log", "log2", "log10"}) add.reduced(name, name, kAtOne);
  add.reduced("exp10", "exp10", kAtInfinity);
  add.reduced("powr", "powr", kAtZero | kAtOne | kAtSecondZero);
  add.reduced("sqrt", "sqrt", kAtZero);
  add.reduced("rsqrt", "rsqrt", 0);
  add.reduced("divide", "div", 0);
  add.reduced("recip", "rcp", 0);
}

}  // namespace

void add_math(Cases& cases, const Shared& shared) {
  Declarer add(cases, shared);
  add_exponentials(add);
  add_circular(add);
  add_exact_operations(add);
  add_operators(add);
  add_tests(add);
  add_reduced(add);
  add.regression("regression/f32/pow_zero_zero", "pow");
  add.regression("regression/f64/pow_zero_zero", "pow");
}

}  // namespace ulpgate::opencl
