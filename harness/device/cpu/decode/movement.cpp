// Decodes moves, address conversions, loads, stores and atomics.
#include <algorithm>
#include <bit>

#include "harness/device/cpu/decode/instruction.h"
#include "harness/device/cpu/decode/small_float.h"

namespace ulpgate::ptx {
namespace {

constexpr std::string_view kStorable = "b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64";

// None of these changes a result when one host thread runs the whole grid.
constexpr std::string_view kOrderingAndCaching =
    "weak volatile relaxed acquire release acq_rel mmio cta cluster gpu sys nc ca cg cs lu cv wb "
    "wt "
    "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "
    "L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B";

const Type& bits_type(std::size_t bits) {
  return type_named(bits == 8 ? "b8" : bits == 16 ? "b16" : bits == 32 ? "b32" : "b64");
}

Space take_space(Instruction& in) {
  if (in.take("global")) return Space::global;
  if (in.take("local")) return Space::local;
  if (in.take("const")) return Space::constant;
  if (in.take("shared shared::cta shared::cluster")) return Space::shared;
  return in.take("param param::entry param::func") ? Space::parameter : Space::generic;
}

unsigned take_vector(Instruction& in) {
  const std::string_view vector = in.take_any("v2 v4 v8");
  return vector.empty() ? 1 : vector[1] - '0';
}

std::vector<Operand> elements_of(Instruction& in, std::size_t index, std::size_t count) {
  std::vector<Operand> elements = in.elements(index);
  if (elements.size() != count) in.fail("a vector operand has the wrong length");
  return elements;
}

// A b128 register is two wide ones, the low half first.
Ref low_half_of(Instruction& in, const Operand& operand) {
  const Symbol symbol = in.find_register(operand);
  if (symbol.type->bits != 128) in.fail("{} does not have 128 bits", operand.name);
  return symbol.first;
}

Ref copy_of(Instruction& in, Ref value, Width width) {
  return in.emit({.action = Action::copy, .width = width, .sources = {value}});
}

// The operand as one value, or as two if it has 128 bits.
std::vector<Ref> read_words(Instruction& in, const Operand& operand, const Type& type,
                            bool loosely) {
  if (type.bits < 128) return {in.read(operand, type, loosely)};
  const Ref low = low_half_of(in, operand);
  return {low, low + 1};
}

void write_words(Instruction& in, std::span<const Operand> operands, const Type& type,
                 const std::vector<Ref>& words, bool loosely) {
  const Type* const types[] = {&type};
  if (type.bits < 128) return in.write_all(operands, types, words, loosely);
  for (std::size_t i = 0; i < words.size(); ++i)
    in.builder().assign(low_half_of(in, operands[i / 2]) + i % 2, words[i], Width::wide);
}

// Joins neighbouring values of `bits` each, until they have `wanted` bits.
std::vector<Ref> joined(Instruction& in, std::vector<Ref> parts, unsigned bits, unsigned wanted) {
  for (; bits < wanted; bits *= 2) {
    for (std::size_t i = 0; i < parts.size(); i += 2) {
      parts[i / 2] = bits == 32 ? in.loop(Loop::join, Width::wide, {parts[i], parts[i + 1]})
                                : in.loop(Loop::bit_or, Width::narrow,
                                          {parts[i], in.loop(Loop::shift_left, Width::narrow,
                                                             {parts[i + 1], in.constant(bits)})});
    }
    parts.resize(parts.size() / 2);
  }
  return parts;
}

std::vector<Ref> halved(Instruction& in, std::vector<Ref> wholes, unsigned bits, unsigned wanted) {
  for (; bits > wanted; bits /= 2) {
    std::vector<Ref> parts;
    for (const Ref whole : wholes) {
      parts.push_back(in.truncated(whole, bits == 64 ? Width::wide : Width::narrow, bits / 2));
      parts.push_back(bits == 64 ? in.loop(Loop::high_half, Width::narrow, {whole})
                                 : in.loop(Loop::shift_right_unsigned, Width::narrow,
                                           {whole, in.constant(bits / 2)}));
    }
    wholes = std::move(parts);
  }
  return wholes;
}

void decode_repacking(Instruction& in, const Type& type, bool packs) {
  const std::vector<Operand> elements = in.elements(packs ? 1 : 0);
  if ((elements.size() != 2 && elements.size() != 4) || type.kind != Type::Kind::bits ||
      type.bits < 8 * elements.size()) {
    in.fail("the vector does not suit the type .{}", type.name);
  }
  const Type& part = bits_type(type.bits / elements.size());
  const unsigned word_bits = std::min(type.bits, 64U);
  if (!packs)
    return write_words(in, elements, part,
                       halved(in, read_words(in, in.operand(1), type, false), word_bits, part.bits),
                       false);
  std::vector<Ref> parts(elements.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = in.read(elements[i], part);
  write_words(in, {&in.operand(0), 1}, type, joined(in, parts, part.bits, word_bits), false);
}

void decode_move(Instruction& in) {
  const unsigned count = take_vector(in);
  const Type& type = in.take_type("pred b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f32 f64");
  in.expect_operands(2);
  if (count == 1 && in.elements(1).size() != 1) return decode_repacking(in, type, true);
  if (count == 1 && in.elements(0).size() != 1) return decode_repacking(in, type, false);
  std::vector<Ref> words;
  for (const Operand& element : elements_of(in, 1, count)) {
    for (const Ref word : read_words(in, element, type, false))
      words.push_back(count == 1 ? word : copy_of(in, word, type.width()));
  }
  write_words(in, elements_of(in, 0, count), type, words, false);
}

void decode_convert_address(Instruction& in) {
  const bool from_generic = in.take("to");
  Space space = take_space(in);
  if (space == Space::generic) in.fail("the instruction needs a state space");
  const Type& type = in.take_type("u64");
  const Ref address = in.read_sources(1, type)[0];
  if (space == Space::global) return in.write(type, address);
  in.write(type, in.loop(from_generic ? Loop::subtract : Loop::add, Width::wide,
                         {address, in.constant(window_of(space), Width::wide)}));
}

void decode_is_in_space(Instruction& in) {
  const Space space = take_space(in);
  if (space == Space::generic) in.fail("the instruction needs a state space");
  const Ref inside = in.scalar(
      Width::narrow, in.read_sources(1, type_named("u64")), [space](u64 address, u64, u64, u64) {
        if (space != Space::global) return in_window(address, space);
        return !in_window(address, Space::local) && !in_window(address, Space::shared) &&
               !in_window(address, Space::constant);
      });
  in.write(type_named("pred"), in.compare(Loop::equal, Width::narrow, inside, in.constant(1)));
}

// A step whose first source and offset are the operand's address.
Step access(Instruction& in, Action action, std::size_t index, const Type& type, unsigned count) {
  while (in.take(kOrderingAndCaching)) {
  }
  const Operand& operand = in.operand(index);
  if (operand.kind != Operand::Kind::address || operand.elements.size() != 1)
    in.fail("expected an address in brackets");
  Operand base = operand.elements[0];
  Step step{.action = action,
            .width = action == Action::store ? Width::none : type.width(),
            .space = take_space(in),
            .bytes = static_cast<u8>(std::min(type.bits / 8, 8U)),
            .alignment = static_cast<u8>(type.bits / 8 * count),
            .offset = std::exchange(base.value, 0)};
  const std::optional<Symbol> symbol =
      base.is_literal() ? std::nullopt : in.builder().find(base.name);
  if (base.kind == Operand::Kind::integer) {
    step.sources = {in.constant(0, Width::wide)};
  } else if (symbol && symbol->space != Space::reg) {
    if (step.space == Space::generic ||
        (step.space == Space::parameter && symbol->space == Space::local))
      step.space = symbol->space;
    if (step.space != symbol->space) in.fail("{} is in another state space", base.name);
    step.sources = {in.address_of(*symbol, 0)};
  } else if (in.find_register(base).type->bits == 32) {
    const Ref sum = in.loop(Loop::add, Width::narrow,
                            {in.read(base, bits_type(32)),
                             in.constant(static_cast<u32>(std::exchange(step.offset, 0)))});
    step.sources = {in.extended(sum, bits_type(32), Width::wide)};
  } else {
    step.sources = {in.read(base, bits_type(64))};
  }
  // The address of a function's parameter is a local one.
  if (step.space == Space::parameter && !in.builder().in_kernel()) step.space = Space::local;
  return step;
}

// Only the first part of a vector has to be aligned for all of it.
Ref emit_part(Instruction& in, Step& step) {
  const Ref result = in.emit(step);
  step.offset += step.bytes;
  step.alignment = step.bytes;
  return result;
}

void decode_load(Instruction& in) {
  const unsigned count = take_vector(in);
  const Type& type = in.take_type(kStorable);
  in.expect_operands(2);
  Step step = access(in, Action::load, 1, type, count);
  std::vector<Ref> words(type.bits == 128 ? 2 * count : count);
  for (Ref& word : words) word = emit_part(in, step);
  write_words(in, elements_of(in, 0, count), type, words, true);
}

void decode_store(Instruction& in) {
  const unsigned count = take_vector(in);
  const Type& type = in.take_type(kStorable);
  in.expect_operands(2);
  Step step = access(in, Action::store, 0, type, count);
  for (const Operand& element : elements_of(in, 1, count)) {
    for (const Ref word : read_words(in, element, type, true)) {
      step.sources = {step.sources[0], word};
      emit_part(in, step);
    }
  }
}

// An f32 addition flushes subnormals in global memory, but not in shared memory.
LaneFunction atomic_float_add(const Type& type) {
  if (type == "f64")
    return [](u64 a, u64 b, u64, u64) {
      return std::bit_cast<u64>(std::bit_cast<double>(a) + std::bit_cast<double>(b));
    };
  const auto adder = [&type](bool ftz) {
    return on_each_part(type, [format = type.format, ftz](u64 a, u64 b, u64) {
      return encode_float(sum_to_odd(decode_float(a, format, ftz), decode_float(b, format, ftz)),
                          {.format = format, .ftz = ftz});
    });
  };
  return
      [in_global = adder(type == "f32"), in_shared = adder(false)](u64 a, u64 b, u64, u64 shared) {
        return (shared != 0 ? in_shared : in_global)(a, b, 0, 0);
      };
}

LaneFunction atomic_function(Instruction& in, std::string_view operation, const Type& type) {
  if (type.is_float()) {
    if (operation != "add") in.fail("only .add has a floating-point form");
    if (type.part_bits() == 16) in.require("noftz");
    return atomic_float_add(type);
  }
  if (operation == "exch") return [](u64, u64 b, u64, u64) { return b; };
  if (operation == "cas") return [](u64 old, u64 b, u64 c, u64) { return old == b ? c : old; };
  if (operation == "inc") return [](u64 old, u64 b, u64, u64) { return old >= b ? 0 : old + 1; };
  if (operation == "dec")
    return [](u64 old, u64 b, u64, u64) { return old == 0 || old > b ? b : old - 1; };
  return integer_reduction(operation, type);
}

void decode_atomic(Instruction& in) {
  const std::string_view operation = in.require("add min max and or xor exch cas inc dec");
  const Type& type = in.take_type("b16 b32 b64 u32 u64 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2");
  const std::size_t address = in.opcode() == "atom" ? 1 : 0;
  in.expect_operands(address + (operation == "cas" ? 3 : 2));
  Step step = access(in, Action::atomic, address, type, 1);
  for (std::size_t i = address + 1; i < in.operand_count(); ++i)
    step.sources.push_back(in.read(i, type));
  step.detail = std::make_shared<Detail>(Detail{atomic_function(in, operation, type)});
  const Ref old = in.emit(std::move(step));
  if (address == 1) in.write(type, old);
}

constexpr Decoder kDecoders[] = {
    {"mov", decode_move},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_in_space},
    {"ld ldu", decode_load},
    {"st", decode_store},
    {"atom red", decode_atomic},
};

}  // namespace

LaneFunction integer_reduction(std::string_view operation, const Type& type) {
  if (operation == "add") return [](u64 a, u64 b, u64, u64) { return a + b; };
  if (operation == "and") return [](u64 a, u64 b, u64, u64) { return a & b; };
  if (operation == "or") return [](u64 a, u64 b, u64, u64) { return a | b; };
  if (operation == "xor") return [](u64 a, u64 b, u64, u64) { return a ^ b; };
  return [flip = type.is_signed() ? u64{1} << (type.bits - 1) : 0, least = operation == "min"](
             u64 a, u64 b, u64, u64) { return ((a ^ flip) < (b ^ flip)) == least ? a : b; };
}

std::span<const Decoder> movement_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
