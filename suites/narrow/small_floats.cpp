// The convert suite's cases for fp8, fp6, fp4 and the e8m0 scale.
#include <fmt/core.h>

#include "reference/narrow/narrow.h"
#include "suites/cuda_bounds.h"
#include "suites/narrow/conversion.h"

namespace ulpgate::narrow {
namespace {

constexpr Version kWithMicroscaling{12, 8};
constexpr Type kFloatQuad{"f32x4", &kF32, "float4", "float4", 4};

// Each scalar is held in a byte.
struct Small {
  constexpr Small(const Format& format, std::array<std::string_view, 3> names,
                  std::string_view enumerator)
      : types{{{names[0], &format, "unsigned char", ""},
               {names[1], &format, "unsigned short", "", 2},
               {names[2], &format, "unsigned", "", 4}}},
        kind(enumerator) {}

  const Format& format() const { return *types[0].format; }
  const Type& like(const Type& other) const { return types[other.scalars / 2]; }
  bool packs_nibbles(const Type& other) const { return format().width == 4 && other.scalars > 1; }

  // "fp8" or "fp8x2", for as many scalars as `other` has.
  std::string word(const Type& other) const {
    return fmt::format("fp{}{}", format().width, like(other).name.substr(types[0].name.size()));
  }
  std::string class_name(const Type& other) const {
    return fmt::format("__nv_{}_{}", word(other), types[0].name);
  }

  Binding binding(std::string callable) const {
    Binding made{.callable = std::move(callable),
                 .headers = {"cuda_fp8.h", "narrow.cuh"},
                 .bound = steps(0, fmt::format("cuda_fp{}.h", format().width))};
    if (format().width < 8) made.headers = {"cuda_fp6.h", "cuda_fp4.h", "narrow.cuh"};
    if (format().width < 8 || !format().is_floating()) made.least_toolkit = kWithMicroscaling;
    return made;
  }

  std::array<Type, 3> types;  // Of one, two and four scalars.
  std::string_view kind;
};

constexpr std::array kSmallFloats{Small{kE4m3, {"e4m3", "e4m3x2", "e4m3x4"}, "__NV_E4M3"},
                                  Small{kE5m2, {"e5m2", "e5m2x2", "e5m2x4"}, "__NV_E5M2"},
                                  Small{kE2m3, {"e2m3", "e2m3x2", "e2m3x4"}, "__NV_E2M3"},
                                  Small{kE3m2, {"e3m2", "e3m2x2", "e3m2x4"}, "__NV_E3M2"},
                                  Small{kE2m1, {"e2m1", "e2m1x2", "e2m1x4"}, "__NV_E2M1"}};
constexpr Small kScale{kU8, {"e8m0", "e8m0x2", "e8m0x4"}, ""};

// A source, with what the names of functions call it.
struct Wide {
  Type type;
  std::string_view word;
};
constexpr std::array kWideSources{
    Wide{kDouble, "double"},       Wide{kFloat, "float"},
    Wide{kFp16.scalar, "halfraw"}, Wide{kBfloat16.scalar, "bfloat16raw"},
    Wide{kDoublePair, "double2"},  Wide{kFloatPair, "float2"},
    Wide{kFp16.pair, "halfraw2"},  Wide{kBfloat16.pair, "bfloat16raw2"}};

// One way to narrow a value, with the enumerator that asks for it.
struct Narrowing {
  std::string_view suffix;
  std::string_view option;
  Rounding rounding;
  Overflow overflow;
};
// The first of each is what the format's classes do.
constexpr std::array kSaturations{
    Narrowing{"_satfinite", "__NV_SATFINITE", Rounding::nearest, Overflow::saturate},
    Narrowing{"", "__NV_NOSAT", Rounding::nearest, Overflow::ieee}};
constexpr std::array kSmallRoundings{
    Narrowing{"_rn", "cudaRoundNearest", Rounding::nearest, Overflow::saturate_with_nan},
    Narrowing{"_rz", "cudaRoundZero", Rounding::toward_zero, Overflow::saturate_with_nan}};

const auto& narrowings_to(const Small& small) {
  return small.format().width == 8 ? kSaturations : kSmallRoundings;
}

void add_small_functions(Cases& cases, const Small& small) {
  const bool is_fp8 = small.format().width == 8;
  for (const Narrowing& way : narrowings_to(small)) {
    for (const auto& [from, word] : kWideSources) {
      const std::string callable =
          fmt::format("ulpgate::with{}<__nv_cvt_{}_to_{}, {}, {}>",
                      small.packs_nibbles(from) ? "_nibbles_out" : "", word, small.word(from),
                      is_fp8 ? way.option : small.kind, is_fp8 ? small.kind : way.option);
      add_conversion(
          cases,
          {from, small.like(from), fmt::format("{}{}", is_fp8 ? "_rn" : "", way.suffix),
           small.binding(callable), way.rounding, to_floating(small.format(), way.overflow)});
    }
  }
  for (const auto& [to, word] : kWideSources) {
    if (to.format != &kF16) continue;
    const std::string callable =
        fmt::format("ulpgate::with{}<__nv_cvt_{}_to_{}, {}>",
                    small.packs_nibbles(to) ? "_nibbles_in" : "", small.word(to), word, small.kind);
    add_conversion(cases, {small.like(to), to, "", small.binding(callable)});
  }
}

void add_constructor(Cases& cases, const Small& small, const Type& from,
                     const Function& reference) {
  const Type& to = small.like(from);
  const std::string callable =
      fmt::format("ulpgate::construct<{}, {}>", small.class_name(from), to.cuda);
  add_conversion(cases, {from, to, "_cast", small.binding(callable), Rounding::nearest, reference});
}

void add_operator(Cases& cases, const Small& small, const Type& to,
                  const std::optional<Function>& reference = {}) {
  const std::string callable =
      fmt::format("ulpgate::cast_from<{}, {}>", small.class_name(to), to.cuda);
  add_conversion(cases,
                 {small.like(to), to, "_cast", small.binding(callable),
                  to.format->is_floating() ? Rounding::nearest : Rounding::toward_zero, reference});
}

void add_small_casts(Cases& cases, const Small& small) {
  const Function narrowed = to_floating(small.format(), narrowings_to(small)[0].overflow);
  for (const Type& real :
       {kDouble, kFloat, kFp16.scalar, kBfloat16.scalar, kFloatPair, kFloatQuad}) {
    add_constructor(cases, small, real, narrowed);
    add_operator(cases, small, real);
  }
  for (const Type& integer : kIntegerTypes) {
    if (integer.format->width > 8) add_constructor(cases, small, integer, narrowed);
    add_operator(cases, small, integer);
  }
  add_operator(cases, small, kBoolean, to_boolean(small.format()));
}

void add_scale_functions(Cases& cases, const Type& from, std::string_view word) {
  const Type& to = kScale.like(from);
  for (const Narrowing& way : kSaturations) {
    for (const auto& [direction, option] :
         {std::pair{kToZero, "cudaRoundZero"}, std::pair{kUp, "cudaRoundPosInf"}}) {
      const std::string callable = fmt::format("ulpgate::with<__nv_cvt_{}_to_{}, {}, {}>", word,
                                               to.name, way.option, option);
      add_conversion(cases, {from, to, fmt::format("{}{}", direction.suffix, way.suffix),
                             kScale.binding(callable), direction.rounding,
                             to_e8m0(*from.format, direction.rounding, way.overflow)});
    }
  }
}

void add_scales(Cases& cases) {
  for (const auto& [from, word] : kWideSources) {
    if (from.format == &kF16) continue;
    add_scale_functions(cases, from, word == "bfloat16raw2" ? "bfloat162raw" : word);
  }
  for (const auto& [to, callable] : {std::pair{kBfloat16.scalar, "__nv_cvt_e8m0_to_bf16raw"},
                                     std::pair{kBfloat16.pair, "__nv_cvt_e8m0x2_to_bf162raw"}}) {
    add_conversion(
        cases, {kScale.like(to), to, "", kScale.binding(callable), Rounding::nearest, from_e8m0()});
  }
  for (const Type& real : {kDouble, kFloat, kBfloat16.scalar, kFloatPair, kFloatQuad}) {
    add_constructor(cases, kScale, real,
                    to_e8m0(*real.format, Rounding::upward, Overflow::saturate));
    add_operator(cases, kScale, real, from_e8m0());
  }
}

}  // namespace

void add_small_float_conversions(Cases& cases) {
  for (const Small& small : kSmallFloats) {
    add_small_functions(cases, small);
    add_small_casts(cases, small);
  }
  add_scales(cases);
}

}  // namespace ulpgate::narrow
