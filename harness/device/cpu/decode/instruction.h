// One instruction as its decoder sees it: modifiers to take, operands to read, steps to emit.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "harness/device/cpu/decode/builder.h"

namespace ulpgate::ptx {

// Lists of modifiers and types are words with spaces between them: "lo hi wide".
class Instruction {
 public:
  Instruction(Builder& builder, const Statement& statement)
      : builder_(builder), statement_(statement), modifiers_(statement.modifiers) {}

  // Any modifier that the opcode's decoder leaves untaken is an error.
  void decode();
  [[noreturn]] void fail(std::string_view message, std::string_view detail = {}) const {
    fail_at(statement_.line, message, detail);
  }

  Builder& builder() const { return builder_; }
  const Statement& statement() const { return statement_; }
  std::string_view opcode() const { return statement_.name; }
  bool has_float_type() const;

  // The first modifier that is in the list, or an empty string.
  std::string_view take_any(std::string_view list);
  bool take(std::string_view list) { return !take_any(list).empty(); }
  std::string_view require(std::string_view list);
  const Type& take_type(std::string_view list) { return type_named(require(list)); }
  std::optional<Rounding> take_rounding(std::string_view list = "rn rz rm rp");

  std::size_t operand_count() const { return statement_.operands.size(); }
  void expect_operands(std::size_t count) const;
  const Operand& operand(std::size_t index) const;
  // The parts of a vector operand, be it in braces or one register; or of `d|p`.
  std::vector<Operand> elements(std::size_t index) const;
  Symbol find_register(const Operand& operand);
  u64 literal(std::size_t index) const;

  // Write an instruction's results last: writing a value uses it up.
  // Values of under 32 bits are read and written zero-extended. Only `loosely` may the register be
  // wider than the type, as ld, st and cvt allow.
  Ref read(const Operand& operand, const Type& type, bool loosely = false);
  Ref read(std::size_t index, const Type& type) { return read(operand(index), type); }
  Ref read(std::size_t index, std::string_view type) { return read(index, type_named(type)); }
  // Checks that there are `count` sources after the destination, and reads them.
  std::vector<Ref> read_sources(std::size_t count, const Type& type);
  void write(const Operand& operand, const Type& type, Ref value, bool loosely = false);
  void write(const Type& type, Ref value) { write(operand(0), type, value); }
  // Writes as many of the values as there are operands. The types repeat if there are too few.
  void write_all(std::span<const Operand> operands, std::span<const Type* const> types,
                 const std::vector<Ref>& values, bool loosely = false);
  Ref address_of(const Symbol& symbol, u64 offset);

  Ref constant(u64 bits, Width width = Width::narrow) { return builder_.constant(bits, width); }
  Ref emit(Step step) { return builder_.emit(std::move(step)); }
  // `form` chooses the loop's narrow or wide form, and is the result's width unless one is given.
  Ref loop(Loop loop, Width form, std::vector<Ref> sources, Width result = Width::none);
  Ref logic(Loop loop, Ref a, Ref b);
  Ref invert(Ref predicate);
  Ref compare(Loop loop, Width form, Ref a, Ref b, bool inverted = false);
  Ref select(Width width, Ref yes, Ref no, Ref predicate);
  Ref vector(std::vector<Ref> sources, ColumnFunction function);
  // The low bits of `value`, in a format narrower than an f32, as one.
  Ref widened(Ref value, const FloatFormat& format, bool ftz = false);
  // The value of one part, such as the high half of an f16x2, with the later parts above it.
  Ref part_of(Ref value, const Type& type, unsigned part);
  Ref scalar(Width result, std::vector<Ref> sources, LaneFunction function);
  // Extends a value of the type to a whole narrow or wide register, by the type's sign.
  Ref extended(Ref value, const Type& type, Width width);
  Ref truncated(Ref value, Width from, unsigned bits);

 private:
  Ref read_special(const Operand& operand);
  Ref read_register(const Operand& operand, const Type& type, bool loosely);
  Symbol checked_register(const Operand& operand, const Type& type, bool loosely);

  Builder& builder_;
  const Statement& statement_;
  std::vector<std::string_view> modifiers_;
};

bool is_among(std::string_view word, std::string_view list);

// What atom and redux do for add, min, max, and, or and xor.
LaneFunction integer_reduction(std::string_view operation, const Type& type);

struct Decoder {
  std::string_view opcodes;
  void (*decode)(Instruction&);
};

// Each family's decoders. The floating-point ones are tried only if a type is a floating-point one.
std::span<const Decoder> bit_decoders();
std::span<const Decoder> compare_decoders();
std::span<const Decoder> control_decoders();
std::span<const Decoder> convert_decoders();
std::span<const Decoder> float_decoders();
std::span<const Decoder> integer_decoders();
std::span<const Decoder> movement_decoders();
std::span<const Decoder> video_decoders();
std::span<const Decoder> warp_decoders();

}  // namespace ulpgate::ptx
