// The math suite's f16 and bf16 cases, scalar and packed.
#include <fmt/core.h>

#include <numbers>

#include "reference/functions/functions.h"
#include "reference/narrow/narrow.h"
#include "suites/cuda_bounds.h"
#include "suites/draws.h"
#include "suites/narrow/types.h"
#include "suites/suites.h"

namespace ulpgate::narrow {
namespace {

using Draw = Point (*)(Random&, const Format&);

constexpr Version kWithTanh{12, 8};
constexpr Type kMaskPair{"u16x2", &kU16, "unsigned", "", 2};

// An operation that CUDA has for scalars, and lane by lane for pairs.
struct Operation {
  std::string name;
  std::string scalar;  // The two callables; an empty one is left out.
  std::string packed;
  std::size_t arguments = 1;
  Function reference;
  Draw draw = nullptr;
  const Type* scalar_result = nullptr;  // If not that of the arguments.
  const Type* packed_result = nullptr;
  Bound bound;  // If not the header's "correctly rounded".
  Version least_toolkit;
  bool needs_fma = false;  // Of bf16, which no toolkit emulates.
};

// A product that is a tie, with an addend far below its last place: rounding twice loses that.
Point tipped_tie(Random& random, const Format& format) {
  if (random.below(2) == 0) return draws::cancelling_addend(random, format);
  const int half = 1 << (format.precision - 1);
  const int odd = random.between(half, half * 4 / 3 - 1) | 1;
  const int size = random.between(-4, 14);
  const int addend = random.between(format.least_exponent(), size - format.precision - 1);
  return {std::ldexp(odd, size - format.precision), random.below(2) == 0 ? 3.0 : -3.0,
          std::ldexp(random.below(2) == 0 ? 1 : -1, addend)};
}

Region up_to_pi(std::size_t scalar) {
  return {.interval = {.high = std::numbers::pi}, .argument = scalar, .of_magnitude = true};
}

// Newer headers emulate a part of it before sm_53, which is left untested.
void require_f16_arithmetic(std::string_view name, Binding& binding) {
  binding.least_architecture = binding.least_emulating_architecture = 53;
  if (!name.ends_with("_nan") && !name.ends_with("_relu")) return;
  binding.least_architecture = 80;
  binding.emulated_from = kWiderHeaders;
}

class HalfCases {
 public:
  HalfCases(Cases& cases, const Half& half) : cases_(cases), half_(half), format_(half.format()) {}

  void add_all() {
    add_functions();
    add_unary_operators();
    add_arithmetic();
    add_fused();
    add_comparisons();
    add_extrema_and_classes();
    add_movers();
  }

 private:
  Case& add_case(std::string_view name, std::string callable, Signature signature,
                 std::vector<Function> references) {
    std::string id = id_of("math", signature, name);
    Case& made = cases_.emplace_back(
        Case{.id = std::move(id),
             .signature = std::move(signature),
             .references = std::move(references),
             .cuda = half_.binding(std::move(callable), steps(0, half_.header))});
    if (!half_.is_bf16()) require_f16_arithmetic(name, *made.cuda);
    return made;
  }

  void add(const Operation& operation) {
    for (const bool packed : {false, true}) {
      const std::string& callable = packed ? operation.packed : operation.scalar;
      if (callable.empty()) continue;
      const Type& type = packed ? half_.pair : half_.scalar;
      const Type* result = packed ? operation.packed_result : operation.scalar_result;
      const Signature signature{std::vector(operation.arguments, type),
                                {result != nullptr ? *result : type}};
      Case& made = add_case(operation.name, callable, signature,
                            signature.results[0].scalars == type.scalars
                                ? for_each_lane(operation.reference, type.scalars)
                                : std::vector{in_both_lanes(operation.reference)});
      if (!operation.bound.empty()) made.cuda->bound = operation.bound;
      if (operation.needs_fma && half_.is_bf16()) made.cuda->emulated_from.reset();
      made.cuda->subnormals_under_ftz = Subnormals::kept;
      made.cuda->least_toolkit = operation.least_toolkit;
      made.inputs.typical.assign(operation.arguments * type.scalars, {-1.5, 1.5});
      made.inputs.draw = operation.draw;
      if (packed && operation.draw != nullptr) made.inputs.draw = in_each_lane(operation.draw);
    }
  }

  void add_function(const std::string& name, const Function& reference, Bound bound = steps(0),
                    Version least_toolkit = {}) {
    add({.name = name,
         .scalar = "h" + name,
         .packed = "h2" + name,
         .reference = reference,
         .bound = std::move(bound),
         .least_toolkit = least_toolkit});
  }

  // Under --use_fast_math the bf16 ones call __sinf and __cosf, whose error e is below 2^-21.19 up
  // to pi. Where a step is at least 2e that moves the result by one step at most; elsewhere the
  // rounding adds less than 2e to it.
  Bound circular_bound() const {
    if (!half_.is_bf16()) return steps(0);
    const std::string source = "ours: the guide's bound on __sinf and __cosf, rounded to bf16";
    return {{.tolerance = {.steps = 1, .absolute = 0x1p-19},
             .where = {up_to_pi(0)},
             .modes = {Mode::fast_math},
             .source = source},
            {.tolerance = kUnbounded, .modes = {Mode::fast_math}, .source = source},
            steps(0)[0]};
  }

  // Under --use_fast_math the f16 one calls __tanhf, whose relative error of 2^-11 is at most a
  // step.
  Bound tanh_bound() const {
    if (half_.is_bf16()) return steps(0);
    return {{.tolerance = {.steps = 1},
             .modes = {Mode::fast_math},
             .source = "ours: the guide's bound on __tanhf, rounded to f16"},
            steps(0)[0]};
  }

  void add_functions() {
    using Row = std::pair<const char*, Function (*)()>;
    for (const auto& [name, reference] : std::initializer_list<Row>{{"exp", ref::exp},
                                                                    {"exp2", ref::exp2},
                                                                    {"exp10", ref::exp10},
                                                                    {"log", ref::log},
                                                                    {"log2", ref::log2},
                                                                    {"log10", ref::log10},
                                                                    {"sqrt", ref::sqrt},
                                                                    {"rsqrt", ref::rsqrt},
                                                                    {"rcp", ref::reciprocal}}) {
      add_function(name, tabulated(reference(), format_));
    }
    for (const auto& [name, reference] : std::initializer_list<Row>{{"ceil", ref::ceil},
                                                                    {"floor", ref::floor},
                                                                    {"trunc", ref::trunc},
                                                                    {"rint", ref::rint}}) {
      add_function(name, reference());
    }
    for (const auto& [name, reference] : {Row{"sin", ref::sin}, Row{"cos", ref::cos}}) {
      add_function(name, tabulated(reference(), format_), circular_bound());
      if (half_.is_bf16()) cases_.back().cuda->bound[0].where.push_back(up_to_pi(1));  // The pair.
    }
    const Function tanh = tabulated(ref::tanh(), format_);
    add_function("tanh", tanh, tanh_bound(), kWithTanh);
    add_function("tanh_approx", tanh, steps(1), kWithTanh);
    add({"fabs", "__habs", "__habs2", 1, ref::fabs()});
    add({"neg", "__hneg", "__hneg2", 1, ref::negate()});
  }

  void add_unary_operators() {
    const Function above = offset_by(1);
    const Function below = offset_by(-1);
    using Row = std::pair<std::string, Function>;
    for (const auto& [name, reference] :
         {Row{"plus", unchanged()}, Row{"increment", above}, Row{"post_increment", above},
          Row{"decrement", below}, Row{"post_decrement", below}}) {
      add({"operator_" + name, "ulpgate::" + name, "ulpgate::" + name, 1, reference});
    }
    add({"operator_neg", "ulpgate::negate", "ulpgate::negate", 1, ref::negate()});
  }

  void add_operators(const std::string& name, const std::string& wrapper, const Function& reference,
                     Draw draw) {
    const std::string callable = "ulpgate::" + wrapper;
    add({"operator_" + name, callable, callable, 2, reference, draw});
    add({"operator_" + name + "_assign", callable + "_assign", callable + "_assign", 2, reference,
         draw});
  }

  void add_arithmetic() {
    using Row = std::tuple<std::string, std::string, Function, Draw>;
    for (const auto& [name, wrapper, reference, draw] :
         {Row{"add", "add", ref::add(), draws::nearly_equal},
          Row{"sub", "subtract", ref::subtract(), draws::nearly_equal},
          Row{"mul", "multiply", ref::multiply(), draws::extreme_product}}) {
      const std::string stem = "__h" + name;
      add({name, stem, stem + "2", 2, reference, draw});
      add({name + "_rn", stem + "_rn", stem + "2_rn", 2, reference, draw});
      add({name + "_sat", stem + "_sat", stem + "2_sat", 2, saturated(reference, format_), draw});
      add_operators(name, wrapper, reference, draw);
    }
    add({"div", "__hdiv", "__h2div", 2, quotient(), draws::extreme_quotient});
    add_operators("div", "divide", quotient(), draws::extreme_quotient);
  }

  void add_fused() {
    using Row = std::pair<std::string, Function>;
    for (const auto& [suffix, reference] :
         {Row{"", ref::fma()}, Row{"_sat", saturated(ref::fma(), format_)},
          Row{"_relu", rectified(ref::fma(), format_)}}) {
      add({.name = "fma" + suffix,
           .scalar = "__hfma" + suffix,
           .packed = "__hfma2" + suffix,
           .arguments = 3,
           .reference = reference,
           .draw = tipped_tie,
           .needs_fma = true});
    }
    Case& complex = add_case("cmadd", "__hcmadd", {std::vector(3, half_.pair), {half_.pair}},
                             {complex_fma(format_, 0), complex_fma(format_, 1)});
    complex.cuda->emulated_from.reset();
    complex.inputs.typical.assign(6, {-2, 2});
  }

  void add_comparison(const std::string& name, int relations) {
    const std::string stem = "__h" + name;
    const Function truth = comparison(format_, relations, 1);
    const Draw draw = draws::nearly_equal;
    add({name, stem, "", 2, truth, draw, &kBoolean});
    add({name, "", stem + "2", 2, comparison(format_, relations, from_double(format_, 1)), draw});
    add({name + "_both", "", "__hb" + name + "2", 2, truth, draw, nullptr, &kBoolean});
    add({name + "_mask", "", stem + "2_mask", 2, comparison(format_, relations, kU16.mask()), draw,
         nullptr, &kMaskPair});
  }

  void add_comparisons() {
    using Row = std::tuple<std::string, std::string, int>;
    for (const auto& [name, wrapper, relations] :
         {Row{"eq", "equal", kEqual}, Row{"ne", "not_equal", kLess | kGreater},
          Row{"lt", "less", kLess}, Row{"le", "less_equal", kLess | kEqual},
          Row{"gt", "greater", kGreater}, Row{"ge", "greater_equal", kGreater | kEqual}}) {
      add_comparison(name, relations);
      add_comparison(name + "u", relations | kUnordered);
      add({"operator_" + name, "ulpgate::" + wrapper, "ulpgate::" + wrapper, 2,
           comparison(format_, name == "ne" ? relations | kUnordered : relations, 1),
           draws::nearly_equal, &kBoolean, &kBoolean});
    }
  }

  void add_extrema_and_classes() {
    using Row = std::pair<std::string, Relation>;
    for (const auto& [name, relation] : {Row{"min", kLess}, Row{"max", kGreater}}) {
      for (const std::string suffix : {"", "_nan"}) {
        const std::string stem = "__h" + name;
        add({name + suffix, stem + suffix, fmt::format("{}2{}", stem, suffix), 2,
             extremum(format_, relation, !suffix.empty()), draws::nearly_equal});
      }
    }
    add({"isnan", "__hisnan", "", 1, nan_test(format_, 1), nullptr, &kBoolean});
    add({"isnan", "", "__hisnan2", 1, nan_test(format_, from_double(format_, 1))});
    add({"isinf", "__hisinf", "", 1, infinity_sign(format_), nullptr, &kInt});
  }

  // `sources` says which argument scalar each scalar of the result is.
  Case& add_mover(std::string_view name, std::string_view pattern, std::vector<Type> arguments,
                  std::initializer_list<std::size_t> sources) {
    std::vector<Function> references;
    for (const std::size_t source : sources) references.push_back(copy_of(source));
    return add_case(name, half_.spell(pattern),
                    {std::move(arguments), {sources.size() == 1 ? half_.scalar : half_.pair}},
                    std::move(references));
  }

  void add_movers() {
    const Type& one = half_.scalar;
    const Type& two = half_.pair;
    add_mover("broadcast", "__{}2{}2", {one}, {0, 0});
    add_mover("pack", "__halves2{}2", {one, one}, {0, 1});
    add_mover("make_pair", "make_{}2", {one, one}, {0, 1}).cuda->least_toolkit = kWiderHeaders;
    add_mover("low", "__low2{}", {two}, {0});
    add_mover("high", "__high2{}", {two}, {1});
    add_mover("broadcast_low", "__low2{}2", {two}, {0, 0});
    add_mover("broadcast_high", "__high2{}2", {two}, {1, 1});
    add_mover("swap", "__lowhigh2highlow", {two}, {1, 0});
    add_mover("lows", "__lows2{}2", {two, two}, {0, 2});
    add_mover("highs", "__highs2{}2", {two, two}, {1, 3});
  }

  Cases& cases_;
  const Half& half_;
  const Format& format_;
};

}  // namespace
}  // namespace ulpgate::narrow

void ulpgate::add_half_cases(std::vector<Case>& cases) {
  narrow::HalfCases(cases, narrow::kFp16).add_all();
  narrow::HalfCases(cases, narrow::kBfloat16).add_all();
}
