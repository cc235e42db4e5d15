// Decodes comparisons and selections.
#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/small_float.h"

namespace ulpgate::ptx {
namespace {

constexpr std::string_view kSelectable = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
constexpr std::string_view kComparable =
    "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2";

struct Relation {
  std::string_view name;
  Loop loop;
  bool swapped;
  bool inverted;
};

constexpr Relation kFloatRelations[] = {
    {"eq", Loop::float_equal, false, false},      {"neu", Loop::float_equal, false, true},
    {"ne", Loop::float_differ, false, false},     {"equ", Loop::float_differ, false, true},
    {"lt", Loop::float_less, false, false},       {"geu", Loop::float_less, false, true},
    {"gt", Loop::float_less, true, false},        {"leu", Loop::float_less, true, true},
    {"le", Loop::float_less_equal, false, false}, {"gtu", Loop::float_less_equal, false, true},
    {"ge", Loop::float_less_equal, true, false},  {"ltu", Loop::float_less_equal, true, true},
    {"nan", Loop::float_unordered, false, false}, {"num", Loop::float_unordered, false, true},
};

constexpr Relation kIntegerRelations[] = {
    {"eq", Loop::equal, false, false},         {"ne", Loop::equal, false, true},
    {"lt", Loop::less_signed, false, false},   {"ge", Loop::less_signed, false, true},
    {"gt", Loop::less_signed, true, false},    {"le", Loop::less_signed, true, true},
    {"lo", Loop::less_unsigned, false, false}, {"hs", Loop::less_unsigned, false, true},
    {"hi", Loop::less_unsigned, true, false},  {"ls", Loop::less_unsigned, true, true},
};

Relation take_relation(Instruction& in, const Type& type) {
  using Relations = std::span<const Relation>;
  for (Relation relation :
       type.is_float() ? Relations(kFloatRelations) : Relations(kIntegerRelations)) {
    if (!in.take(relation.name)) continue;
    if (relation.loop == Loop::less_signed && !type.is_signed())
      relation.loop = Loop::less_unsigned;
    return relation;
  }
  in.fail("the instruction needs a comparison that suits its type");
}

// One part of an operand, as a value that the loops can compare.
Ref comparable(Instruction& in, Ref value, const Type& type, unsigned part, bool ftz) {
  if (!type.is_float()) return in.extended(value, type, type.width());
  if (type.part_bits() > 16) return ftz ? in.loop(Loop::flush, Width::narrow, {value}) : value;
  return in.widened(in.part_of(value, type, part), type.format, ftz);
}

// The comparison of each part; then, for a scalar and if wanted, its complement.
std::vector<Ref> emit_tests(Instruction& in, const Type& type, bool with_complement) {
  const Relation relation = take_relation(in, type);
  const bool ftz = is_among(type.name, "f32 f16 f16x2") && in.take("ftz");
  const std::string_view combiner = in.take_any("and or xor");
  in.expect_operands(combiner.empty() ? 3 : 4);
  std::vector<Ref> tests;
  for (unsigned part = 0; part < type.parts; ++part) {
    const Ref a = comparable(in, in.read(relation.swapped ? 2 : 1, type), type, part, ftz);
    const Ref b = comparable(in, in.read(relation.swapped ? 1 : 2, type), type, part, ftz);
    tests.push_back(in.compare(relation.loop, type.width(), a, b, relation.inverted));
  }
  if (with_complement && type.parts == 1) tests.push_back(in.invert(tests[0]));
  if (combiner.empty()) return tests;
  const Loop loop = combiner == "and"  ? Loop::bit_and
                    : combiner == "or" ? Loop::bit_or
                                       : Loop::bit_xor;
  for (Ref& test : tests) test = in.logic(loop, test, in.read(3, "pred"));
  return tests;
}

void decode_set_predicate(Instruction& in) {
  const std::vector<Operand> targets = in.elements(0);
  const Type* const types[] = {&type_named("pred")};
  in.write_all(targets, types, emit_tests(in, in.take_type(kComparable), targets.size() > 1));
}

void decode_set(Instruction& in) {
  const Type& result = in.take_type("u16 s16 u32 s32 f32 f16 bf16 f16x2 bf16x2");
  const Type& type = in.take_type(kComparable);
  if (result.is_float() ? result.parts != type.parts : result.bits < 16 * type.parts)
    in.fail("the two types do not go together");
  const unsigned bits = result.bits / type.parts;
  const u64 truth = result.is_float() ? encode_float(1, {result.format}) : low_mask(bits);
  std::vector<Ref> parts = emit_tests(in, type, false);
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = in.select(Width::narrow, in.constant(truth << i * bits), in.constant(0), parts[i]);
  in.write(result, parts.size() == 1 ? parts[0] : in.loop(Loop::bit_or, Width::narrow, parts));
}

void decode_select(Instruction& in) {
  const Type& type = in.take_type(kSelectable);
  in.expect_operands(4);
  in.write(type, in.select(type.width(), in.read(1, type), in.read(2, type), in.read(3, "pred")));
}

void decode_select_by_sign(Instruction& in) {
  const Type& type = in.take_type(kSelectable);
  const Type& tested = in.take_type("s32 f32");
  in.expect_operands(4);
  const Ref c = comparable(in, in.read(3, tested), tested, 0, tested.is_float() && in.take("ftz"));
  const Ref test = tested.is_float()
                       ? in.compare(Loop::float_less_equal, Width::narrow, in.constant(0), c)
                       : in.compare(Loop::less_signed, Width::narrow, c, in.constant(0), true);
  in.write(type, in.select(type.width(), in.read(1, type), in.read(2, type), test));
}

// Each class is a range of magnitudes. The ISA counts zero as normal.
void decode_test(Instruction& in) {
  const std::string_view test = in.require("finite infinite number notanumber normal subnormal");
  const Type& type = in.take_type("f32 f64");
  const Width width = type.width();
  const Ref magnitude =
      in.loop(Loop::bit_and, width,
              {in.read_sources(1, type)[0], in.constant(low_mask(type.bits - 1), width)});
  const u64 least_normal = u64{1} << type.format.fraction_bits;
  const u64 infinity = low_mask(type.format.exponent_bits) * least_normal;
  const auto within = [&](u64 first, u64 end, bool inverted) {
    const Ref distance = in.loop(Loop::subtract, width, {magnitude, in.constant(first, width)});
    return in.compare(Loop::less_unsigned, width, distance, in.constant(end - first, width),
                      inverted);
  };
  Ref result = kNoRef;
  if (test == "finite") result = within(0, infinity, false);
  if (test == "infinite") result = within(infinity, infinity + 1, false);
  if (test.ends_with("number")) result = within(0, infinity + 1, test != "number");
  if (test.ends_with("normal")) result = within(1, least_normal, test == "normal");
  if (test == "normal") result = in.logic(Loop::bit_and, result, within(0, infinity, false));
  in.write(type_named("pred"), result);
}

constexpr Decoder kDecoders[] = {
    {"setp", decode_set_predicate},  {"set", decode_set},    {"selp", decode_select},
    {"slct", decode_select_by_sign}, {"testp", decode_test},
};

}  // namespace

std::span<const Decoder> compare_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
