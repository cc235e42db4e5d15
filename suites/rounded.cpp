// The rounded suite: the intrinsics that round one operation in a stated direction.
#include "suites/rounded.h"

#include "reference/functions/functions.h"
#include "reference/functions/instructions.h"
#include "suites/cuda_bounds.h"
#include "suites/hard_roundings.h"
#include "suites/landmarks.h"
#include "suites/narrow/types.h"
#include "suites/suites.h"

namespace ulpgate {
namespace rounded {
namespace {

// The guide says that -ftz=true applies to these intrinsics.
Case& add_intrinsic(std::vector<Case>& cases, const Type& real, const Operation& operation,
                    const Direction& direction, const std::string& stem,
                    std::string_view tag = "") {
  const std::string suffix = std::string(tag) + "_" + std::string(direction.cuda);
  const std::string name = std::string(operation.name) + suffix;
  const std::string callable = stem + suffix;
  Family family = operation.family(direction.rounding);
  family.name = name;
  family.cuda = callable;
  (real.format == &kF32 ? family.f32 : family.f64) = steps(0);
  add_family(cases, "rounded", family);
  cases.back().rounding = direction.rounding;
  cases.back().cuda->subnormals_under_ftz = Subnormals::flushed;
  return cases.back();
}

// Makes a copy of a scalar case into the same operation on the two lanes of a float2.
void add_packed(std::vector<Case>& cases, Case packed, const std::string& callable) {
  const std::size_t arity = packed.signature.arguments.size();
  packed.signature = {std::vector(arity, narrow::kFloatPair), {narrow::kFloatPair}};
  packed.id.insert(packed.id.rfind('/'), "x2");
  packed.references = narrow::for_each_lane(packed.references[0], 2);
  packed.cuda->callable = callable;
  packed.cuda->least_architecture = 100;
  packed.cuda->least_toolkit = {12, 8};
  packed.inputs = {.draw = narrow::in_each_lane(packed.inputs.draw)};
  cases.push_back(std::move(packed));
}

void add_directed(std::vector<Case>& cases, const Operation& operation,
                  const Direction& direction) {
  const std::string name(operation.name);
  const bool is_fma = name == "fma";
  add_intrinsic(cases, kFloat, operation, direction, is_fma ? "__fmaf" : "__f" + name);
  if (is_fma || name == "add" || name == "mul") {
    add_packed(cases, cases.back(), "__f" + name + "2_" + std::string(direction.cuda));
  }
  add_intrinsic(cases, kDouble, operation, direction, is_fma ? "__fma" : "__d" + name);
  if (is_fma) {
    Case& unflushed = add_intrinsic(cases, kFloat, operation, direction, "__fmaf", "_ieee");
    unflushed.cuda->subnormals_under_ftz = Subnormals::kept;
  }
}

}  // namespace

Family Operation::family(Rounding rounding) const {
  const bool differs = rounding == Rounding::downward && downward_reference;
  const bool is_unary = shape.arguments[1] == nullptr;
  return {.shape = shape,
          .reference = differs ? downward_reference : reference,
          .typical = is_unary ? std::vector<Interval>{{1, 4}} : std::vector(3, Interval{-2, 2}),
          .landmarks = is_unary ? landmarks::squares_and_cubes : nullptr,
          .draw = draw};
}

std::span<const Operation> operations() {
  static const std::array<Operation, 7> all{{
      {"add", kBinary, ref::add, ref::add_downward, hard_roundings::sum, true},
      {"sub", kBinary, ref::subtract, ref::subtract_downward, hard_roundings::sum, true},
      {"mul", kBinary, ref::multiply, {}, hard_roundings::product, true},
      {"fma", kTernary, ref::fma, ref::fma_downward, hard_roundings::fused, true},
      {"div", kBinary, ref::divide, {}, hard_roundings::quotient},
      {"rcp", {}, ref::reciprocal, {}, hard_roundings::reciprocal},
      {"sqrt", {}, ref::sqrt, {}, hard_roundings::square_root},
  }};
  return all;
}

}  // namespace rounded

void add_rounded_suite(std::vector<Case>& cases) {
  for (const rounded::Operation& operation : rounded::operations()) {
    for (const rounded::Direction& direction : rounded::kDirections) {
      rounded::add_directed(cases, operation, direction);
    }
  }
  rounded::add_intrinsic(cases, kFloat, {"rsqrt", {}, ref::rsqrt, {}, hard_roundings::reciprocal},
                         rounded::kDirections[0], "__frsqrt");
  add_family(cases, "rounded",
             {.name = "mul_add_rn",
              .shape = kTernary,
              .reference = ref::unfused_multiply_add,
              .cuda = "ulpgate::mul_add_rn",
              .f32 = unfused(kF32),
              .f64 = unfused(kF64),
              .typical = std::vector(3, Interval{-2, 2}),
              .draw = hard_roundings::fused});
}

}  // namespace ulpgate
