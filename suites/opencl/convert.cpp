// OpenCL's convert_ and as_ functions, between all of its scalar types.
#include <fmt/core.h>

#include <cmath>

#include "reference/narrow/narrow.h"
#include "reference/opencl_integers.h"
#include "suites/narrow/conversion.h"
#include "suites/opencl/bounds.h"
#include "suites/opencl/opencl.h"

namespace ulpgate::opencl {
namespace {

// A rounding, with the suffix of our ids and with OpenCL's.
struct Direction {
  narrow::Direction ours;
  std::string_view suffix;
};
constexpr std::array kDirections{Direction{narrow::kToNearest, "_rte"},
                                 Direction{narrow::kToZero, "_rtz"}, Direction{narrow::kUp, "_rtp"},
                                 Direction{narrow::kDown, "_rtn"}};

// A floating value out of range is the implementation's to convert.
Function within_range(Function conversion, const Format& to, Rounding rounding) {
  const double least = to.kind == Format::Kind::signed_integer ? to_double(to, to.sign_bit()) : 0;
  conversion.latitude = [=, end = least + std::ldexp(1, to.width)](const Point& at) {
    const double whole = rounding == Rounding::upward     ? std::ceil(at[0])
                         : rounding == Rounding::downward ? std::floor(at[0])
                         : rounding == Rounding::nearest  ? std::rint(at[0])
                                                          : std::trunc(at[0]);
    return whole >= least && whole < end ? Latitude::none : Latitude::any_result;
  };
  return conversion;
}

class Declarer {
 public:
  Declarer(Cases& cases, const Type& from, const Type& to) : cases_(cases), from_(from), to_(to) {}

  void add_all() {
    const Format& from = *from_.format;
    const Format& to = *to_.format;
    if (from.width == to.width) add_reinterpretation();
    if (to.is_floating()) {
      add("_cast", "", Rounding::nearest, narrow::unchanged());
      if ((from.is_floating() ? from.precision : from.width) <= to.precision) return;
      for (const auto& [ours, suffix] : kDirections) {
        add(std::string(ours.suffix), std::string(suffix), ours.rounding, narrow::unchanged());
      }
    } else if (from.is_floating()) {
      add_to_integer({{"", Rounding::toward_zero}, ""});
      for (const Direction& direction : kDirections) add_to_integer(direction);
    } else {
      add("_cast", "", Rounding::nearest, narrow::between_integers(from, to));
      add("_sat", "_sat", Rounding::nearest,
          {.bits = integers::opencl::saturated_conversion(from, to)});
    }
  }

 private:
  void add(std::string id_suffix, const std::string& suffix, Rounding rounding,
           Function reference) {
    Case& made = narrow::add_conversion(
        cases_, {from_, to_, std::move(id_suffix), {}, rounding, std::move(reference)});
    made.opencl = {.callable = fmt::format("convert_{}{{}}{}", to_.opencl, suffix),
                   .bound = ulps(0, "OpenCL C 3.0, Explicit Conversions")};
  }

  void add_to_integer(const Direction& direction) {
    const auto& [ours, rounding] = direction.ours;
    const std::string suffix(direction.suffix);
    // With an 8-bit destination, this is the one that makes 0 of a NaN. Encoding saturates.
    const Function whole = narrow::to_integer(kF32, kI8, rounding);
    add(ours.empty() ? "_cast" : std::string(ours), suffix, rounding,
        within_range(whole, *to_.format, rounding));
    add("_sat" + std::string(ours), "_sat" + suffix, rounding, whole);
  }

  void add_reinterpretation() {
    Case& made = cases_.emplace_back();
    made.id = fmt::format("reinterpret/{}/as_{}", from_.name, to_.name);
    made.signature.arguments = {from_};
    made.signature.results = {to_};
    made.references = {narrow::copy_of(0)};
    made.opencl = {.callable = fmt::format("as_{}{{}}", to_.opencl),
                   .bound = ulps(0, "OpenCL C 3.0, Reinterpreting Types")};
  }

  Cases& cases_;
  const Type& from_;
  const Type& to_;
};

}  // namespace

void add_conversions(Cases& cases) {
  std::vector<Type> types{narrow::kFp16.scalar, kFloat, kDouble};
  types.insert(types.end(), narrow::kIntegerTypes.begin(), narrow::kIntegerTypes.end());
  for (const Type& from : types) {
    for (const Type& to : types) {
      if (from.format != to.format) Declarer(cases, from, to).add_all();
    }
  }
}

}  // namespace ulpgate::opencl
