// Decodes logic, shifts and bit fields.
#include <algorithm>
#include <array>
#include <bit>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/lanewise.h"

namespace ulpgate::ptx {
namespace {

template <Loop kLoop>
void decode_logic(Instruction& in) {
  const Type& type = in.take_type("pred b16 b32 b64");
  std::vector<Ref> sources = in.read_sources(in.opcode() == "not" ? 1 : 2, type);
  if (sources.size() == 1) sources.push_back(in.constant(low_mask(type.bits), type.width()));
  in.write(type, type == "pred" ? in.logic(kLoop, sources[0], sources[1])
                                : in.loop(kLoop, type.width(), sources));
}

void decode_logical_not(Instruction& in) {
  const Type& type = in.take_type("b16 b32 b64");
  const Ref zero = in.constant(0, type.width());
  const Ref is_zero = in.compare(Loop::equal, type.width(), in.read_sources(1, type)[0], zero);
  in.write(type, in.select(type.width(), in.constant(1, type.width()), zero, is_zero));
}

void decode_table_logic(Instruction& in) {
  const Type& type = in.take_type("b32");
  const std::string_view combiner = in.take_any("and or");
  in.expect_operands(combiner.empty() ? 5 : 6);
  std::vector<Ref> results = {
      in.vector({in.read(1, type), in.read(2, type), in.read(3, type)},
                lanewise([table = static_cast<u32>(in.literal(4))](u32 a, u32 b, u32 c) {
                  u32 result = 0;
                  for (unsigned row = 0; row < 8; ++row) {
                    result |= -(table >> row & 1) & ((row & 4) != 0 ? a : ~a) &
                              ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
                  }
                  return result;
                }))};
  if (!combiner.empty()) {
    const Ref not_zero = in.compare(Loop::equal, Width::narrow, results[0], in.constant(0), true);
    results.push_back(
        in.logic(combiner == "and" ? Loop::bit_and : Loop::bit_or, not_zero, in.read(5, "pred")));
  }
  const Type* const types[] = {&type, &type_named("pred")};
  in.write_all(in.elements(0), types, results);
}

void decode_shift(Instruction& in) {
  const bool left = in.opcode() == "shl";
  const Type& type = in.take_type(left ? "b16 b32 b64" : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  in.expect_operands(3);
  const Loop loop = left               ? Loop::shift_left
                    : type.is_signed() ? Loop::shift_right_signed
                                       : Loop::shift_right_unsigned;
  const Ref shifted = in.loop(
      loop, type.width(), {in.extended(in.read(1, type), type, type.width()), in.read(2, "u32")});
  in.write(type, in.truncated(shifted, type.width(), type.bits));
}

// The operand, limited as .clamp or .wrap says.
Ref read_count(Instruction& in, std::size_t index, bool clamp) {
  return in.loop(clamp ? Loop::min_unsigned : Loop::bit_and, Width::narrow,
                 {in.read(index, "u32"), in.constant(clamp ? 32 : 31)});
}

void decode_funnel_shift(Instruction& in) {
  const bool left = in.require("l r") == "l";
  const Type& type = in.take_type("b32");
  in.expect_operands(4);
  const Ref count = read_count(in, 3, in.require("clamp wrap") == "clamp");
  const Ref rest = in.loop(Loop::subtract, Width::narrow, {in.constant(32), count});
  const Ref low =
      in.loop(Loop::shift_right_unsigned, Width::narrow, {in.read(1, type), left ? rest : count});
  const Ref high =
      in.loop(Loop::shift_left, Width::narrow, {in.read(2, type), left ? count : rest});
  in.write(type, in.loop(Loop::bit_or, Width::narrow, {low, high}));
}

void decode_leading_zeros(Instruction& in) {
  const Type& type = in.take_type("b32 b64");
  in.write(type_named("u32"),
           in.loop(Loop::leading_zeros, type.width(), in.read_sources(1, type), Width::narrow));
}

void decode_population(Instruction& in) {
  in.write(type_named("u32"), in.scalar(Width::narrow, in.read_sources(1, in.take_type("b32 b64")),
                                        [](u64 a, u64, u64, u64) { return std::popcount(a); }));
}

void decode_reverse(Instruction& in) {
  const Type& type = in.take_type("b32 b64");
  in.write(type, in.scalar(type.width(), in.read_sources(1, type),
                           [bits = type.bits](u64 a, u64, u64, u64) {
                             u64 mask = ~u64{0};
                             for (unsigned span = 32; span > 0; span /= 2) {
                               mask ^= mask << span;
                               a = (a >> span & mask) | (a & mask) << span;
                             }
                             return a >> (64 - bits);
                           }));
}

void decode_find_top_bit(Instruction& in) {
  const Type& type = in.take_type("u32 u64 s32 s64");
  in.write(type_named("u32"),
           in.scalar(Width::narrow, in.read_sources(1, type),
                     [&type, as_shift = in.take("shiftamt")](u64 a, u64, u64, u64) -> u64 {
                       const s64 value = extend(a, type.bits, type.is_signed());
                       const u64 length = std::bit_width(
                           static_cast<u64>(type.is_signed() && value < 0 ? ~value : value));
                       return as_shift && length != 0 ? type.bits - length : length - 1;
                     }));
}

void decode_find_set_bit(Instruction& in) {
  const Type& type = in.take_type("b32");
  in.write(
      type,
      in.scalar(Width::narrow, in.read_sources(3, type), [](u64 mask, u64 base, u64 c, u64) -> u64 {
        const s64 offset = extend(c, 32, true);
        s64 remaining = offset < 0 ? -offset : offset;
        for (u64 position = base; position<32; position += offset> 0 ? 1 : -1) {
          if ((mask >> position & 1) != 0 && --remaining <= 0) return position;
          if (offset == 0) break;
        }
        return ~u64{0};
      }));
}

// The 32-bit forms read the low 8 bits of a position or a length, and the 64-bit forms all 32.
Ref read_field_bound(Instruction& in, std::size_t index, const Type& type) {
  return in.truncated(in.read(index, "u32"), Width::narrow, type.bits == 32 ? 8 : 32);
}

Ref emit_low_mask(Instruction& in, Width width, Ref length) {
  const Ref ones = in.constant(low_mask(width == Width::wide ? 64 : 32), width);
  return in.loop(Loop::bit_xor, width, {in.loop(Loop::shift_left, width, {ones, length}), ones});
}

void decode_extract(Instruction& in) {
  const Type& type = in.take_type("u32 u64 s32 s64");
  const Width width = type.width();
  in.expect_operands(4);
  const Ref shifted =
      in.loop(type.is_signed() ? Loop::shift_right_signed : Loop::shift_right_unsigned, width,
              {in.read(1, type), read_field_bound(in, 2, type)});
  const Ref length = read_field_bound(in, 3, type);
  if (!type.is_signed())
    return in.write(type,
                    in.loop(Loop::bit_and, width, {shifted, emit_low_mask(in, width, length)}));
  in.write(type,
           in.scalar(width, {shifted, length}, [bits = u64{type.bits}](u64 a, u64 count, u64, u64) {
             return count == 0 ? 0 : extend(a, std::min(count, bits), true);
           }));
}

void decode_insert(Instruction& in) {
  const Type& type = in.take_type("b32 b64");
  const Width width = type.width();
  in.expect_operands(5);
  const auto is_32 = [&](std::size_t index) {
    return in.operand(index).kind == Operand::Kind::integer && in.literal(index) == 32;
  };
  // This is how compilers join two words.
  if (type.bits == 64 && is_32(3) && is_32(4)) {
    return in.write(type, in.loop(Loop::join, width,
                                  {in.truncated(in.read(2, type), width, 32),
                                   in.truncated(in.read(1, type), width, 32)}));
  }
  const Ref position = read_field_bound(in, 3, type);
  const Ref mask = in.loop(Loop::shift_left, width,
                           {emit_low_mask(in, width, read_field_bound(in, 4, type)), position});
  const Ref field = in.loop(Loop::shift_left, width, {in.read(1, type), position});
  const Ref base = in.read(2, type);
  const Ref change =
      in.loop(Loop::bit_and, width, {in.loop(Loop::bit_xor, width, {field, base}), mask});
  in.write(type, in.loop(Loop::bit_xor, width, {base, change}));
}

void decode_extend(Instruction& in) {
  const Type& type = in.take_type("u32 s32");
  in.expect_operands(3);
  const Ref length = read_count(in, 2, in.require("clamp wrap") == "clamp");
  in.write(type, in.scalar(Width::narrow, {in.read(1, type), length},
                           [sign = type.is_signed()](u64 a, u64 count, u64, u64) {
                             return count == 0 ? 0 : extend(a, count, sign);
                           }));
}

void decode_mask(Instruction& in) {
  const Type& type = in.take_type("b32");
  const bool clamp = in.require("clamp wrap") == "clamp";
  in.expect_operands(3);
  in.write(type, in.loop(Loop::shift_left, Width::narrow,
                         {emit_low_mask(in, Width::narrow, read_count(in, 2, clamp)),
                          read_count(in, 1, clamp)}));
}

// The selector of the plain form that does what a mode does, for each value of c's low two bits.
std::array<u16, 4> selectors_of(std::string_view mode) {
  if (mode == "f4e") return {0x3210, 0x4321, 0x5432, 0x6543};
  if (mode == "b4e") return {0x5670, 0x6701, 0x7012, 0x0123};
  if (mode == "rc8") return {0x0000, 0x1111, 0x2222, 0x3333};
  if (mode == "ecl") return {0x3210, 0x3211, 0x3222, 0x3333};
  if (mode == "ecr") return {0x0000, 0x1110, 0x2210, 0x3210};
  return {0x1010, 0x3232, 0x1010, 0x3232};
}

void decode_permute(Instruction& in) {
  const Type& type = in.take_type("b32");
  const std::string_view mode = in.take_any("f4e b4e rc8 ecl ecr rc16");
  std::vector<Ref> sources = in.read_sources(3, type);
  if (!mode.empty()) {
    sources[2] = in.scalar(
        Width::narrow, {sources[2]},
        [selectors = selectors_of(mode)](u64 c, u64, u64, u64) { return selectors[c & 3]; });
  }
  in.write(type, in.vector(sources, lanewise([](u32 a, u32 b, u32 selector) {
                             u32 result = 0;
                             for (unsigned i = 0; i < 4; ++i) {
                               const u32 choice = selector >> 4 * i;
                               const u32 byte =
                                   ((choice & 4) != 0 ? b : a) >> 8 * (choice & 3) & 0xff;
                               result |= ((choice & 8) != 0 ? -(byte >> 7) & 0xff : byte) << 8 * i;
                             }
                             return result;
                           })));
}

constexpr Decoder kDecoders[] = {
    {"and", decode_logic<Loop::bit_and>},
    {"or", decode_logic<Loop::bit_or>},
    {"xor not", decode_logic<Loop::bit_xor>},
    {"cnot", decode_logical_not},
    {"lop3", decode_table_logic},
    {"shl shr", decode_shift},
    {"shf", decode_funnel_shift},
    {"clz", decode_leading_zeros},
    {"popc", decode_population},
    {"brev", decode_reverse},
    {"bfind", decode_find_top_bit},
    {"fns", decode_find_set_bit},
    {"bfe", decode_extract},
    {"bfi", decode_insert},
    {"szext", decode_extend},
    {"bmsk", decode_mask},
    {"prmt", decode_permute},
};

}  // namespace

std::span<const Decoder> bit_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
