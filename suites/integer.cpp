// The integer suite: the intrinsics on whole words and on their lanes, judged bit for bit.
#include <cmath>

#include "reference/integer_models.h"
#include "suites/cuda_bounds.h"
#include "suites/family.h"
#include "suites/integer_inputs.h"
#include "suites/suites.h"

namespace ulpgate {
namespace integers {
namespace {

using Cases = std::vector<Case>;
using Types = std::vector<Type>;

constexpr Type kWord{"u32", &kU32, "unsigned", "uint"};
constexpr Type kHalfWord{"u16", &kU16, "unsigned short", "ushort"};
constexpr std::string_view kMathApi = "CUDA Math API, Integer and SIMD Intrinsics";

Case& add(Cases& cases, std::string_view name, const std::string& callable, Signature signature,
          BitModel model, InputHints inputs) {
  Binding binding{.callable = callable, .bound = steps(0, kMathApi)};
  if (callable.starts_with("ulpgate::")) binding.headers = {"integer.cuh"};
  const std::string id = id_of("integer", signature, name);
  return cases.emplace_back(Case{.id = id,
                                 .signature = std::move(signature),
                                 .references = {{.bits = std::move(model)}},
                                 .cuda = std::move(binding),
                                 .inputs = std::move(inputs)});
}

// The result has the last argument's type, unless one is given.
Case& add_word(Cases& cases, std::string_view name, const std::string& callable, Word operation,
               const Types& arguments, InputHints inputs = {}, const Type* result = nullptr) {
  return add(cases, name, callable, {arguments, {result != nullptr ? *result : arguments.back()}},
             of_words(operation, *arguments[0].format), std::move(inputs));
}

void add_bit_operations(Cases& cases) {
  for (const auto& [type, suffix] : {std::pair{kWord, ""}, {kUnsignedLong, "ll"}}) {
    const std::string end = suffix;
    add_word(cases, "clz", "__clz" + end, Word::leading_zeros, {type}, {}, &kInt);
    add_word(cases, "ffs", "__ffs" + end, Word::first_set, {type}, {}, &kInt);
    add_word(cases, "popc", "__popc" + end, Word::population, {type}, {}, &kInt);
    add_word(cases, "brev", "__brev" + end, Word::reversed_bits, {type});
  }
  for (const Type& type : {kHalfWord, kWord, kUnsignedLong}) {
    add_word(cases, "bswap", "__nv_bswap" + std::to_string(type.format->width),
             Word::reversed_bytes, {type})
        .cuda->least_toolkit = {12, 8};
  }
  add_word(cases, "fns", "ulpgate::fns", Word::nth_set, {kWord, kWord, kInt},
           integer_inputs::for_bit_searches(), &kWord);
  add_word(cases, "byte_perm", "__byte_perm", Word::permuted_bytes, Types(3, kWord),
           integer_inputs::for_selectors());
  for (const auto& [name, operation] : {std::pair{"funnelshift_l", Word::funnel_left},
                                        {"funnelshift_lc", Word::funnel_left_clamped},
                                        {"funnelshift_r", Word::funnel_right},
                                        {"funnelshift_rc", Word::funnel_right_clamped}}) {
    add_word(cases, name, std::string("__") + name, operation, Types(3, kWord),
             integer_inputs::for_shifts());
  }
}

// The magnitude of the least value is undefined.
void leave_least_open(Case& magnitude) {
  const double least = -std::ldexp(1, magnitude.signature.arguments[0].format->width - 1);
  magnitude.references[0].latitude = [least](const Point& at) {
    return at[0] == least ? Latitude::any_result : Latitude::none;
  };
}

void add_magnitudes(Cases& cases) {
  leave_least_open(add_word(cases, "abs", "abs", Word::absolute, {kInt}));
  for (const char* name : {"abs", "labs", "llabs"}) {
    leave_least_open(add_word(cases, name, name, Word::absolute, {kLong}));
  }
  leave_least_open(add_word(cases, "max_abs", "ulpgate::max_abs", Word::maximum_with_magnitude,
                            {kInt, kInt}, integer_inputs::for_lanes(32, 2)));
}

void add_extrema(Cases& cases, const Type& type, const std::string& prefix) {
  const InputHints inputs =
      type.format->width == 32 ? integer_inputs::for_lanes(32, 2) : InputHints{};
  add_word(cases, prefix + "min", prefix + "min", Word::minimum, {type, type}, inputs);
  add_word(cases, prefix + "max", prefix + "max", Word::maximum, {type, type}, inputs);
}

void add_arithmetic(Cases& cases, const Type& type, const Type& long_type, const std::string& u) {
  const InputHints pairs = integer_inputs::for_lanes(32, 2);
  add_word(cases, "mulhi", "__" + u + "mulhi", Word::high_product, {type, type}, pairs);
  add_word(cases, "mulhi", "__" + u + "mul64hi", Word::high_product, {long_type, long_type});
  add_word(cases, "mul24", "__" + u + "mul24", Word::product_of_24_bits, {type, type},
           integer_inputs::for_lanes(8, 2));
  add_word(cases, "sad", "__" + u + "sad", Word::distance_plus, {type, type, kWord}, pairs);
  for (const auto& [name, operation] :
       {std::pair{"hadd", Lane::half_sum_down}, {"rhadd", Lane::half_sum_up}}) {
    add(cases, name, "__" + u + name, {{type, type}, {type}}, of_lanes(operation, *type.format),
        pairs);
  }
  for (const auto& [stem, operation] : {std::pair{"dp4a", Word::dot_of_bytes},
                                        {"dp2a_lo", Word::dot_with_low_bytes},
                                        {"dp2a_hi", Word::dot_with_high_bytes}}) {
    const std::string name = stem;
    const InputHints bytes = integer_inputs::for_lanes(8, 3);
    for (const auto& [prefix, form] : {std::pair{"__", name}, {"ulpgate::", name + "_vectors"}}) {
      Case& dot = add_word(cases, form, prefix + form, operation, Types(3, type), bytes);
      dot.cuda->least_architecture = 61;
      dot.cuda->least_toolkit = {12, 4};  // NVRTC 12.0 and 12.2 declare these, but lack them.
    }
  }
  add_extrema(cases, type, "");
  if (!u.empty()) add_extrema(cases, type, u);
  add_extrema(cases, long_type, "");
  add_extrema(cases, long_type, u + "ll");
}

Case& add_packed(Cases& cases, const std::string& name, Lane operation, const Format& lane,
                 Packing packing = Packing::wrapped) {
  const Type& word = &lane == &kI32 ? kInt : kWord;
  const std::size_t count = argument_count(operation);
  return add(cases, name, "__" + name, {Types(count, word), {word}},
             of_lanes(operation, lane, packing), integer_inputs::for_lanes(lane.width, count));
}

// The header says that __vset* gives 1 if all lanes compare so; PTX's vset gives 1 in each that
// does.
void add_comparison(Cases& cases, const std::string& name, Lane operation, const Format& lane) {
  add_packed(cases, "vcmp" + name, operation, lane, Packing::as_masks);
  add_packed(cases, "vset" + name, operation, lane).cuda->bound =
      steps(0, "PTX ISA 9.2, vset2 and vset4");
}

// The functions that exist for signed lanes and for unsigned ones. `end` is "s2" or "u4".
void add_simd_of_either_sign(Cases& cases, const Format& lane, const std::string& end) {
  const std::string saturating = end.substr(0, 1) + "s" + end.substr(1);
  add_packed(cases, "vadd" + saturating, Lane::sum, lane, Packing::saturated);
  add_packed(cases, "vsub" + saturating, Lane::difference, lane, Packing::saturated);
  add_packed(cases, "vavg" + end, Lane::half_sum_away, lane);
  add_packed(cases, "vabsdiff" + end, Lane::distance, lane);
  add_packed(cases, "vsad" + end, Lane::distance, lane, Packing::added_up);
  add_packed(cases, "vmin" + end, Lane::minimum, lane);
  add_packed(cases, "vmax" + end, Lane::maximum, lane);
  add_comparison(cases, "lt" + end, Lane::less, lane);
  add_comparison(cases, "le" + end, Lane::less_or_equal, lane);
  add_comparison(cases, "gt" + end, Lane::greater, lane);
  add_comparison(cases, "ge" + end, Lane::greater_or_equal, lane);
}

void add_simd(Cases& cases, const Format& with_sign, const Format& without_sign) {
  const std::string lanes = std::to_string(32 / with_sign.width);
  add_simd_of_either_sign(cases, with_sign, "s" + lanes);
  add_simd_of_either_sign(cases, without_sign, "u" + lanes);
  add_packed(cases, "vabs" + lanes, Lane::absolute, with_sign);
  add_packed(cases, "vabsss" + lanes, Lane::absolute, with_sign, Packing::saturated);
  add_packed(cases, "vneg" + lanes, Lane::negated, with_sign);
  add_packed(cases, "vnegss" + lanes, Lane::negated, with_sign, Packing::saturated);
  add_packed(cases, "vadd" + lanes, Lane::sum, without_sign);
  add_packed(cases, "vsub" + lanes, Lane::difference, without_sign);
  add_packed(cases, "vhaddu" + lanes, Lane::half_sum_down, without_sign);
  add_comparison(cases, "eq" + lanes, Lane::equal, without_sign);
  add_comparison(cases, "ne" + lanes, Lane::unequal, without_sign);
}

struct Extremum {
  std::string name;
  Lane of_two, of_three, with_sum, first_wins;
};

// The dynamic programming (DPX) functions.
void add_dpx(Cases& cases, const Extremum& extremum, const Format& lane, const std::string& end) {
  const auto& [name, of_two, of_three, with_sum, first_wins] = extremum;
  add_packed(cases, "vi" + name + "3" + end, of_three, lane);
  add_packed(cases, "viadd" + name + end, with_sum, lane);
  if (lane.kind == Format::Kind::signed_integer) {
    add_packed(cases, "vi" + name + end + "_relu", of_two, lane, Packing::rectified);
    add_packed(cases, "vi" + name + "3" + end + "_relu", of_three, lane, Packing::rectified);
    add_packed(cases, "viadd" + name + end + "_relu", with_sum, lane, Packing::rectified);
  }
  Case& with_predicates = add_packed(cases, "vib" + name + end, of_two, lane);
  for (const Packing which : {Packing::highest_alone, Packing::lowest_alone}) {
    with_predicates.signature.results.push_back(kBoolean);
    with_predicates.references.push_back({.bits = of_lanes(first_wins, lane, which)});
    if (lane.width == 32) break;
  }
}

}  // namespace
}  // namespace integers

void add_integer_suite(std::vector<Case>& cases) {
  using namespace integers;
  add_bit_operations(cases);
  add_arithmetic(cases, kInt, kLong, "");
  add_arithmetic(cases, kWord, kUnsignedLong, "u");
  add_magnitudes(cases);
  add_simd(cases, kI16, kU16);
  add_simd(cases, kI8, kU8);
  for (const Extremum& extremum : {Extremum{"min", Lane::minimum, Lane::minimum_of_three,
                                            Lane::minimum_with_sum, Lane::less_or_equal},
                                   Extremum{"max", Lane::maximum, Lane::maximum_of_three,
                                            Lane::maximum_with_sum, Lane::greater_or_equal}}) {
    add_dpx(cases, extremum, kI32, "_s32");
    add_dpx(cases, extremum, kU32, "_u32");
    add_dpx(cases, extremum, kI16, "_s16x2");
    add_dpx(cases, extremum, kU16, "_u16x2");
  }
}

}  // namespace ulpgate
