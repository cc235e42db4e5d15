// OpenCL's integer functions, for each of its eight integer types.
#include <algorithm>
#include <cmath>

#include "reference/integer_models.h"
#include "reference/opencl_integers.h"
#include "suites/integer_inputs.h"
#include "suites/narrow/conversion.h"
#include "suites/opencl/bounds.h"
#include "suites/opencl/opencl.h"

namespace ulpgate::opencl {
namespace {

namespace own = integers::opencl;
using integers::Word;

const Type& integer_type(Format::Kind kind, int width) {
  return *std::find_if(
      narrow::kIntegerTypes.begin(), narrow::kIntegerTypes.end(),
      [&](const Type& type) { return type.format->kind == kind && type.format->width == width; });
}

// Above 2^53 a Point cannot tell which of two close integers is the greater.
Latitude unless_ordered(const Point& at) {
  const bool open = at[1] > at[2] || (at[1] == at[2] && std::abs(at[1]) >= 0x1p53);
  return open ? Latitude::any_result : Latitude::none;
}

// Other factors are the implementation's to define. A run of inputs may step past the limits.
void keep_to_24_bits(Case& product) {
  const double least = product.signature.arguments[0].format == &kI32 ? -0x1p23 : 0;
  const Interval factors{least, least + 0x1p24 - 1};
  product.inputs = {.typical = {factors, factors}, .limits = {factors, factors}};
  product.references[0].latitude =
      [regions = std::vector<Region>{{factors, 0}, {factors, 1}}](const Point& at) {
        return contains(regions, at) ? Latitude::none : Latitude::any_result;
      };
}

class Declarer {
 public:
  Declarer(Cases& cases, const Type& type) : cases_(cases), type_(type) {}

  void add_all() {
    const Format& format = *type_.format;
    const Type& as_unsigned = integer_type(Format::Kind::unsigned_integer, format.width);
    const auto shared = [&](Word operation) { return integers::of_words(operation, format); };
    add("abs", "abs", {{type_}, {as_unsigned}}, shared(Word::absolute));
    add("abs_diff", "abs_diff", {{type_, type_}, {as_unsigned}}, own::distance(format));
    add("clz", "clz", of(1), shared(Word::leading_zeros));
    add("ctz", "ctz", of(1), own::trailing_zeros(format)).opencl.value().least_toolkit = {2};
    add("popc", "popcount", of(1), shared(Word::population));
    add("min", "min", of(2), shared(Word::minimum));
    add("max", "max", of(2), shared(Word::maximum));
    add("clamp", "clamp", of(3), own::clamped(format)).references[0].latitude = unless_ordered;
    add("add_sat", "add_sat", of(2), own::saturated_sum(format));
    add("sub_sat", "sub_sat", of(2), own::saturated_difference(format));
    add("hadd", "hadd", of(2), own::half_sum_down(format));
    add("rhadd", "rhadd", of(2), own::half_sum_up(format));
    add("mulhi", "mul_hi", of(2), own::high_product(format));
    add("mad_hi", "mad_hi", of(3), own::high_product_plus(format));
    add("mad_sat", "mad_sat", of(3), own::saturated_product_plus(format));
    add("rotate", "rotate", of(2), own::rotated(format));
    if (format.width < 64) {
      add("upsample", "upsample",
          {{type_, as_unsigned}, {integer_type(format.kind, 2 * format.width)}},
          own::joined(format));
    }
    if (format.width != 32) return;
    keep_to_24_bits(add("mul24", "mul24", of(2), shared(Word::product_of_24_bits)));
    keep_to_24_bits(add("mad24", "mad24", of(3), own::product_plus(format)));
  }

 private:
  Signature of(std::size_t arguments) const { return {std::vector(arguments, type_), {type_}}; }

  Case& add(std::string_view name, std::string callable, const Signature& signature,
            BitModel model) {
    const std::size_t arguments = signature.arguments.size();
    const bool has_hints = type_.format->width == 32 && arguments > 1;
    return cases_.emplace_back(
        Case{.id = id_of("integer", signature, name),
             .signature = signature,
             .references = {{.bits = std::move(model)}},
             .opencl = Binding{.callable = std::move(callable),
                               .bound = ulps(0, "OpenCL C 3.0, Integer Functions")},
             .inputs = has_hints ? integer_inputs::for_lanes(32, arguments) : InputHints{}});
  }

  Cases& cases_;
  const Type& type_;
};

}  // namespace

void add_integer_functions(Cases& cases) {
  for (const Type& type : narrow::kIntegerTypes) Declarer(cases, type).add_all();
}

}  // namespace ulpgate::opencl
