// Decodes integer arithmetic.
#include <algorithm>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/small_float.h"

namespace ulpgate::ptx {
namespace {

constexpr std::string_view kIntegers = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view kPackable = "u16 u32 u64 s16 s32 s64 u16x2 s16x2 u8x4 s8x4";

// For parts of at most 32 bits, as numbers.
template <class Function>
Ref on_numbers(Instruction& in, const Type& type, const std::vector<Ref>& sources, bool saturating,
               Function function) {
  return in.scalar(
      Width::narrow, sources,
      on_each_part(type, [=, bits = type.part_bits(), sign = type.is_signed()](u64 a, u64 b, u64) {
        const s64 result = function(extend(a, bits, sign), extend(b, bits, sign));
        return saturating ? clamp_to(result, bits, sign) : result;
      }));
}

std::vector<Ref> read_extended(Instruction& in, std::size_t count, const Type& type) {
  std::vector<Ref> sources = in.read_sources(count, type);
  for (Ref& source : sources) source = in.extended(source, type, type.width());
  return sources;
}

void write_truncated(Instruction& in, const Type& type, Ref value) {
  in.write(type, in.truncated(value, type.width(), type.bits));
}

// The end of add, sub and mad, and of their forms that take or give a carry.
void write_sum(Instruction& in, const Type& type, Loop loop, Ref a, Ref b) {
  const Width width = type.width();
  const bool takes_carry = in.opcode().ends_with('c');
  const bool gives_carry = in.take("cc");
  if ((takes_carry || gives_carry) && type.bits < 32) in.fail("a carry needs 32 or 64 bits");
  const Ref carry_in = takes_carry ? in.builder().carry() : gives_carry ? in.constant(0) : kNoRef;
  const Ref carry_out = gives_carry ? in.loop(loop == Loop::add ? Loop::carry : Loop::borrow, width,
                                              {a, b, carry_in}, Width::narrow)
                                    : kNoRef;
  Ref sum = in.loop(loop, width, {a, b});
  if (takes_carry)
    sum = in.loop(loop, width, {sum, in.extended(carry_in, type_named("u32"), width)});
  write_truncated(in, type, sum);
  if (gives_carry) in.builder().assign(in.builder().carry(), carry_out, Width::narrow);
}

void decode_add(Instruction& in) {
  const bool plain = in.opcode().size() == 3;
  const Type& type = in.take_type(plain ? kPackable : kIntegers);
  const bool adds = in.opcode().starts_with("add");
  const bool saturating = plain && type.bits == 32 && in.take("sat");
  const std::vector<Ref> sources = in.read_sources(2, type);
  if (type.parts == 1 && !saturating)
    return write_sum(in, type, adds ? Loop::add : Loop::subtract, sources[0], sources[1]);
  in.write(type, on_numbers(in, type, sources, saturating,
                            [adds](s64 a, s64 b) { return adds ? a + b : a - b; }));
}

Ref emit_product(Instruction& in, const Type& type, std::string_view mode) {
  const Width width = type.width();
  const Ref a = in.extended(in.read(1, type), type, width);
  const Ref b = in.extended(in.read(2, type), type, width);
  if (mode == "wide" && type.bits != 16) in.fail(".wide needs 16 or 32 bits");
  if (mode == "lo" || type.bits == 16) {
    const Ref product = in.loop(Loop::multiply, width, {a, b});
    return mode == "hi" ? in.loop(Loop::shift_right_unsigned, width, {product, in.constant(16)})
                        : product;
  }
  return in.loop(type.is_signed() ? Loop::multiply_high_signed : Loop::multiply_high_unsigned,
                 width, {a, b});
}

void write_wide_product(Instruction& in, const Type& type, bool adds) {
  const Loop loop = type.is_signed() ? Loop::multiply_wide_signed : Loop::multiply_wide_unsigned;
  const Ref addend = adds ? in.read(3, "b64") : in.constant(0, Width::wide);
  in.write(type_named("b64"),
           in.loop(loop, Width::wide, {in.read(1, type), in.read(2, type), addend}));
}

Ref emit_product_24(Instruction& in, const Type& type, std::string_view mode) {
  return in.scalar(
      Width::narrow, {in.read(1, type), in.read(2, type)},
      [shift = mode == "hi" ? 16 : 0, sign = type.is_signed()](u64 a, u64 b, u64, u64) {
        return extend(a, 24, sign) * extend(b, 24, sign) >> shift;
      });
}

void decode_multiply(Instruction& in) {
  const bool short_form = in.opcode().ends_with("24");
  const Type& type = in.take_type(short_form ? "u32 s32" : kIntegers);
  const std::string_view mode =
      in.require(short_form || in.opcode() == "madc" ? "lo hi" : "lo hi wide");
  const bool adds = in.opcode().starts_with("mad");
  in.expect_operands(adds ? 4 : 3);
  if (mode == "wide" && type.bits == 32) return write_wide_product(in, type, adds);
  const Ref product = short_form ? emit_product_24(in, type, mode) : emit_product(in, type, mode);
  const Type& result = mode != "wide" ? type : type_named("b32");
  if (!adds) return write_truncated(in, result, product);
  const Ref addend = in.read(3, result);
  if (in.opcode() != "madc" && mode == "hi" && type == "s32" && in.take("sat")) {
    return in.write(type, on_numbers(in, type, {product, addend}, true, std::plus<s64>()));
  }
  write_sum(in, result, Loop::add, product, addend);
}

// The ISA leaves a division by zero unspecified. All ones is what the hardware is known to give.
void decode_divide(Instruction& in) {
  const Type& type = in.take_type(kIntegers);
  const auto divide = [bits = type.bits, sign = type.is_signed(), remainder = in.opcode() == "rem"](
                          u64 a, u64 b) -> u64 {
    if (b == 0) return ~u64{0};
    if (!sign) return remainder ? a % b : a / b;
    const s64 x = extend(a, bits, true);
    const s64 y = extend(b, bits, true);
    if (y == -1) return remainder ? 0 : -a;
    return remainder ? x % y : x / y;
  };
  in.write(type,
           in.scalar(type.width(), in.read_sources(2, type),
                     on_each_part(type, [divide](u64 a, u64 b, u64) { return divide(a, b); })));
}

void decode_sign(Instruction& in) {
  const bool negate = in.opcode() == "neg";
  const Type& type = in.take_type(negate ? "s16 s32 s64 s8x4" : "s16 s32 s64");
  if (type.parts > 1)
    return in.write(
        type, on_numbers(in, type, in.read_sources(1, type), false, [](s64 a, s64) { return -a; }));
  const Ref value = read_extended(in, 1, type)[0];
  const Ref negated = in.loop(Loop::subtract, type.width(), {in.constant(0, type.width()), value});
  write_truncated(in, type,
                  negate ? negated : in.loop(Loop::max_signed, type.width(), {value, negated}));
}

Ref emit_extreme(Instruction& in, const Type& type, bool greatest, Ref a, Ref b) {
  if (type.parts > 1)
    return on_numbers(in, type, {a, b}, false, [greatest](s64 x, s64 y) {
      return greatest ? std::max(x, y) : std::min(x, y);
    });
  if (type.is_signed())
    return in.loop(greatest ? Loop::max_signed : Loop::min_signed, type.width(), {a, b});
  return in.loop(greatest ? Loop::max_unsigned : Loop::min_unsigned, type.width(), {a, b});
}

void decode_extreme(Instruction& in) {
  const Type& type = in.take_type(kPackable);
  const std::vector<Ref> sources = read_extended(in, 2, type);
  Ref result = emit_extreme(in, type, in.opcode() == "max", sources[0], sources[1]);
  if (type.is_signed() && type.bits == 32 && in.take("relu"))
    result = emit_extreme(in, type, true, result, in.constant(0));
  write_truncated(in, type, result);
}

void decode_absolute_difference(Instruction& in) {
  const Type& type = in.take_type(kIntegers);
  const std::vector<Ref> sources = read_extended(in, 3, type);
  const Ref difference = in.loop(Loop::subtract, type.width(),
                                 {emit_extreme(in, type, true, sources[0], sources[1]),
                                  emit_extreme(in, type, false, sources[0], sources[1])});
  write_truncated(in, type, in.loop(Loop::add, type.width(), {difference, sources[2]}));
}

void decode_dot_product(Instruction& in) {
  const unsigned terms = in.opcode() == "dp4a" ? 4 : 2;
  const unsigned first = terms == 2 && in.require("lo hi") == "hi" ? 2 : 0;
  const bool a_signed = in.take_type("u32 s32").is_signed();
  const bool b_signed = in.take_type("u32 s32").is_signed();
  const Type& word = type_named("b32");
  in.write(word, in.scalar(Width::narrow, in.read_sources(3, word),
                           [=, bits = 32 / terms](u64 a, u64 b, u64 sum, u64) {
                             for (unsigned i = 0; i < terms; ++i)
                               sum += extend(a >> i * bits, bits, a_signed) *
                                      extend(b >> (first + i) * 8, 8, b_signed);
                             return sum;
                           }));
}

constexpr Decoder kDecoders[] = {
    {"add addc sub subc", decode_add}, {"mul mad madc mul24 mad24", decode_multiply},
    {"div rem", decode_divide},        {"abs neg", decode_sign},
    {"min max", decode_extreme},       {"sad", decode_absolute_difference},
    {"dp2a dp4a", decode_dot_product},
};

}  // namespace

std::span<const Decoder> integer_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
