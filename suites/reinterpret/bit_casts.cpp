// Casts that keep every bit, a signalling NaN's too.
#include <fmt/core.h>

#include "reference/columns.h"
#include "suites/carried.h"
#include "suites/reinterpret/reinterpret.h"

namespace ulpgate::reinterpret {
namespace {

using namespace carried;  // NOLINT(google-build-using-namespace)

constexpr std::string_view kMathApi = "CUDA Math API, Type Casting Intrinsics";
constexpr std::string_view kHalfApi = "CUDA Math API, Precision Conversion and Data Movement";
constexpr std::string_view kRepresentation = "C++20 [basic.types] and [bit.cast]";

// (x >> shift & keep) ^ flip
BitModel bits_of(Bits keep = ~Bits{0}, Bits flip = 0, Bits shift = 0) {
  return bit_model([=](Bits x) { return (x >> shift & keep) ^ flip; });
}

BitModel joined_words() {
  return bit_model([](Bits high, Bits low) { return high << kI32.width | low; });
}

Case& add(std::vector<Case>& cases, std::string_view name, const std::string& callable,
          std::string_view source, const Type& from, const Type& to, BitModel model = bits_of()) {
  Case& made = cases.emplace_back();
  made.id = fmt::format("reinterpret/{}/{}", from.name, name);
  made.signature = {{from}, {to}};
  made.references.push_back({.bits = std::move(model)});
  made.cuda = exactly(callable, "bit_casts.cuh", source, from.format->is_floating() ? from : to);
  return made;
}

// A type, and the word for it in the names of CUDA's casts.
struct Named {
  Type type;
  std::string_view word;
};

void add_intrinsics(std::vector<Case>& cases) {
  const std::pair<Named, Named> pairs[] = {
      {{f32, "float"}, {i32, "int"}},       {{f32, "float"}, {u32, "uint"}},
      {{f64, "double"}, {i64, "longlong"}}, {{f16, "half"}, {i16, "short"}},
      {{f16, "half"}, {u16, "ushort"}},     {{bf16, "bfloat16"}, {i16, "short"}},
      {{bf16, "bfloat16"}, {u16, "ushort"}}};
  for (const auto& [real, integer] : pairs) {
    for (const auto& [from, to] : {std::pair{real, integer}, {integer, real}}) {
      add(cases, fmt::format("as_{}", to.type.name), fmt::format("__{}_as_{}", from.word, to.word),
          real.type.format->width == 16 ? kHalfApi : kMathApi, from.type, to.type);
    }
  }
  add(cases, "double2hiint", "__double2hiint", kMathApi, f64, i32,
      bits_of(kI32.mask(), 0, kI32.width));
  add(cases, "double2loint", "__double2loint", kMathApi, f64, i32, bits_of(kI32.mask()));
  add(cases, "hiloint2double", "__hiloint2double", kMathApi, i32, f64, joined_words())
      .signature.arguments.push_back(i32);
}

void add_language_casts(std::vector<Case>& cases, const Type& from, const Type& to) {
  add(cases, fmt::format("memcpy_{}", to.name), fmt::format("ulpgate::memcpy_cast<{}>", to.cuda),
      kRepresentation, from, to);
  Binding& binding = add(cases, fmt::format("bit_cast_{}", to.name),
                         fmt::format("cuda::std::bit_cast<{}>", to.cuda), kRepresentation, from, to)
                         .cuda.value();
  // One list of headers for all, so that they are read once.
  binding.headers = {"cuda_fp16.h", "cuda_bf16.h", "cuda/std/bit"};
  binding.least_toolkit = {12, 8};
}

void add_sign_operations(std::vector<Case>& cases, const Type& real, const Type& word) {
  const Bits sign = real.format->sign_bit();
  for (const auto& [name, model] : {std::pair{"flip_sign", bits_of(~Bits{0}, sign)},
                                    {"clear_sign", bits_of(~sign)},
                                    {"set_sign", bits_of(~sign, sign)}}) {
    add(cases, name, fmt::format("ulpgate::{}<{}>", name, word.cuda), kRepresentation, real, real,
        model);
  }
}

}  // namespace

void add_bit_casts(std::vector<Case>& cases) {
  add_intrinsics(cases);
  add(cases, "copy_first_byte", "ulpgate::aggregates::copy_first_byte", kRepresentation, u32, u32,
      bits_of(kU8.mask()))
      .cuda.value()
      .headers = {"aggregates.cuh"};
  for (const auto& [real, word] : {std::pair{f16, u16}, {bf16, u16}, {f32, u32}, {f64, u64}}) {
    add_language_casts(cases, real, word);
    add_language_casts(cases, word, real);
    add_sign_operations(cases, real, word);
  }
}

}  // namespace ulpgate::reinterpret
