// The convert suite: intrinsics and casts among f64, f32, f16, bf16 and the integers.
#include <fmt/core.h>

#include "reference/narrow/narrow.h"
#include "suites/cuda_bounds.h"
#include "suites/narrow/conversion.h"
#include "suites/suites.h"

namespace ulpgate::narrow {
namespace {

constexpr std::string_view kCvtSource = "PTX ISA, cvt";
constexpr std::string_view kCastSource = "C++17 [conv], with IEEE 754's rounding to nearest";
constexpr std::array kFourDirections{kToNearest, kToZero, kUp, kDown};

constexpr std::array kPlainLongs{Type{"i64", &kI64, "long"}, Type{"u64", &kU64, "unsigned long"}};

// What CUDA's function names call each of kIntegerTypes.
constexpr std::array<std::string_view, 8> kIntegerWords{"char", "uchar", "short", "ushort",
                                                        "int",  "uint",  "ll",    "ull"};

std::string intrinsic_name(std::string_view from, std::string_view to, const Direction& direction) {
  return fmt::format("__{}2{}{}", from, to, direction.suffix);
}

std::string cast_to(const Type& to) { return fmt::format("ulpgate::cast<{}>", to.cuda); }

Binding cast_binding(std::string callable) {
  return {
      .callable = std::move(callable), .headers = {"narrow.cuh"}, .bound = steps(0, kCastSource)};
}

void add_wide_intrinsics(Cases& cases, const Direction& direction) {
  const auto add = [&](const Type& from, std::string_view from_word, const Type& to,
                       std::string_view to_word) {
    add_conversion(cases, {from,
                           to,
                           std::string(direction.suffix),
                           {.callable = intrinsic_name(from_word, to_word, direction),
                            .bound = steps(0, kCvtSource)},
                           direction.rounding});
  };
  add(kDouble, "double", kFloat, "float");
  for (std::size_t i = 0; i < kIntegerTypes.size(); ++i) {
    const Type& integer = kIntegerTypes[i];
    if (integer.format->width < 32) continue;
    for (const Type& real : {kFloat, kDouble}) {
      add(real, real.cuda, integer, kIntegerWords[i]);
      const bool is_exact = integer.format->width < real.format->precision;
      if (!is_exact || direction.rounding == Rounding::nearest) {
        add(integer, kIntegerWords[i], real, real.cuda);
      }
    }
  }
}

void add_wide_casts(Cases& cases) {
  add_conversion(cases, {kDouble, kFloat, "_cast", cast_binding(cast_to(kFloat))});
  add_conversion(cases, {kFloat, kDouble, "_cast", cast_binding(cast_to(kDouble))});
  for (const Type& integer : kIntegerTypes) {
    const Format& format = *integer.format;
    for (const Type& real : {kFloat, kDouble}) {
      add_conversion(cases, {integer, real, "_cast", cast_binding(cast_to(real))});
      add_conversion(cases, {real, integer, "_cast",
                             cast_binding(fmt::format("ulpgate::cast_within<{}>", integer.cuda)),
                             Rounding::toward_zero, cast_to_integer(*real.format, format)});
    }
    // The destination's signedness changes no bit.
    for (const Type& to : {kChar, kShort, kInt, kLong}) {
      if (to.format->width == format.width) continue;
      add_conversion(cases, {.from = integer,
                             .to = to,
                             .suffix = "_cast",
                             .binding = cast_binding(cast_to(to)),
                             .reference = between_integers(format, *to.format)});
    }
  }
}

class HalfConversions {
 public:
  HalfConversions(Cases& cases, const Half& half) : cases_(cases), half_(half) {}

  void add_all() {
    const Type& one = half_.scalar;
    for (const Direction& direction : kFourDirections) add_directed(direction);
    add(kDouble, one, "_rn", "__double2{}");
    add(kFloat, one, "", "__float2{}");
    add(one, kFloat, "", "__{}2float");
    add_pairs();
    add_casts();
  }

 private:
  Case& add(const Type& from, const Type& to, std::string_view suffix, std::string_view pattern,
            Rounding rounding = Rounding::nearest) {
    Case& made = add_conversion(
        cases_, {from, to, std::string(suffix),
                 half_.binding(half_.spell(pattern), steps(0, half_.header)), rounding});
    if (to.format->width == 8) made.cuda->least_toolkit = kWiderHeaders;
    return made;
  }

  void add_directed(const Direction& direction) {
    const auto& [suffix, rounding] = direction;
    add(kFloat, half_.scalar, suffix, intrinsic_name("float", "{}", direction), rounding);
    for (std::size_t i = 0; i < kIntegerTypes.size(); ++i) {
      const Type& integer = kIntegerTypes[i];
      const std::string_view word = kIntegerWords[i];
      if (integer.format->width > 8) {
        add(integer, half_.scalar, suffix, intrinsic_name(word, "{}", direction), rounding);
      }
      if (integer.format->width > 8 || rounding == Rounding::toward_zero) {
        add(half_.scalar, integer, suffix, intrinsic_name("{}", word, direction), rounding);
      }
    }
  }

  void add_pairs() {
    const Type& two = half_.pair;
    add(kFloatPair, two, "_rn", "__float22{}2_rn");
    add(two, kFloatPair, "", "__{}22float2");
    add(two, kFloat, "_low", "__low2float").references = {in_lane(unchanged(), 0, 2)};
    add(two, kFloat, "_high", "__high2float").references = {in_lane(unchanged(), 1, 2)};
    add(kFloat, two, "_broadcast_rn", "__float2{}2_rn").references = {unchanged(), unchanged()};
    Case& of_two = add(kFloatPair, two, "_rn", "__floats2{}2_rn");
    of_two.id = fmt::format("convert/f32/{}_rn", two.name);
    of_two.signature.arguments = {kFloat, kFloat};
  }

  void add_casts() {
    const Type& one = half_.scalar;
    const Type& other = half_.is_bf16() ? kFp16.scalar : kBfloat16.scalar;
    Binding& crossing = add(other, one, "_cast", cast_to(one)).cuda.value();
    crossing.headers = {std::string(kFp16.header), std::string(kBfloat16.header), "narrow.cuh"};
    crossing.least_toolkit = kWiderHeaders;
    add(kDouble, one, "_cast", cast_to(one));
    add(kFloat, one, "_cast", cast_to(one));
    add(one, kFloat, "_cast", cast_to(kFloat));
    for (const Type& integer : kIntegerTypes) {
      if (integer.format->width > 8) add(integer, one, "_cast", cast_to(one));
      add(one, integer, "_cast", cast_to(integer), Rounding::toward_zero);
    }
    for (const Type& integer : kPlainLongs) {
      add(integer, one, "_long_cast", cast_to(one)).cuda->least_toolkit = kWiderHeaders;
      add(one, integer, "_long_cast", cast_to(integer), Rounding::toward_zero).cuda->least_toolkit =
          kWiderHeaders;
    }
    add(one, kBoolean, "_cast", cast_to(kBoolean)).references = {to_boolean(half_.format())};
    add(kFloat, one, "_assign", fmt::format("ulpgate::assign<{}>", one.cuda));
  }

  Cases& cases_;
  const Half& half_;
};

}  // namespace
}  // namespace ulpgate::narrow

void ulpgate::add_convert_suite(std::vector<Case>& cases) {
  for (const auto& direction : narrow::kFourDirections)
    narrow::add_wide_intrinsics(cases, direction);
  narrow::add_wide_casts(cases);
  narrow::HalfConversions(cases, narrow::kFp16).add_all();
  narrow::HalfConversions(cases, narrow::kBfloat16).add_all();
  narrow::add_small_float_conversions(cases);
}
