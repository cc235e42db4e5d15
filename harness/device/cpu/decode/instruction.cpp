#include "harness/device/cpu/decode/instruction.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "harness/device/cpu/decode/lanewise.h"
#include "harness/device/cpu/decode/small_lanes.h"

namespace ulpgate::ptx {
namespace {

std::string_view take_word(std::string_view& list) {
  const std::string_view word = list.substr(0, list.find(' '));
  list.remove_prefix(std::min(word.size() + 1, list.size()));
  return word;
}

using DecoderTable = std::unordered_map<std::string_view, void (*)(Instruction&)>;

DecoderTable table_of(std::initializer_list<std::span<const Decoder>> families) {
  DecoderTable table;
  for (const std::span<const Decoder> family : families) {
    for (Decoder decoder : family) {
      while (!decoder.opcodes.empty()) table[take_word(decoder.opcodes)] = decoder.decode;
    }
  }
  return table;
}

constexpr std::string_view kAxes = "xyzw";

}  // namespace

bool is_among(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    if (take_word(list) == word) return true;
  }
  return false;
}

void Instruction::decode() {
  static const DecoderTable for_floats = table_of({float_decoders()});
  static const DecoderTable others =
      table_of({bit_decoders(), compare_decoders(), control_decoders(), convert_decoders(),
                integer_decoders(), movement_decoders(), video_decoders(), warp_decoders()});
  const bool floating =
      for_floats.contains(opcode()) && (has_float_type() || !others.contains(opcode()));
  const DecoderTable& table = floating ? for_floats : others;
  if (!table.contains(opcode())) fail("unknown instruction {}", opcode());
  table.at(opcode())(*this);
  if (!modifiers_.empty()) fail("unknown or misplaced modifier .{}", modifiers_.front());
}

bool Instruction::has_float_type() const {
  return std::ranges::any_of(modifiers_, [](std::string_view modifier) {
    const Type* type = find_type(modifier);
    return type != nullptr && type->is_float();
  });
}

std::string_view Instruction::take_any(std::string_view list) {
  const auto found = std::ranges::find_if(
      modifiers_, [&](std::string_view modifier) { return is_among(modifier, list); });
  if (found == modifiers_.end()) return {};
  const std::string_view modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

std::string_view Instruction::require(std::string_view list) {
  const std::string_view modifier = take_any(list);
  if (modifier.empty()) fail("the instruction needs one of these modifiers: {}", list);
  return modifier;
}

std::optional<Rounding> Instruction::take_rounding(std::string_view list) {
  const std::string_view name = take_any(list);
  if (name.empty()) return std::nullopt;
  if (name == "rna") return Rounding::nearest_away;
  return static_cast<Rounding>(std::string_view("nzmp").find(name[1]));
}

void Instruction::expect_operands(std::size_t count) const {
  if (operand_count() != count) fail("the instruction takes {} operands", std::to_string(count));
}

const Operand& Instruction::operand(std::size_t index) const {
  if (index >= operand_count()) fail("the instruction has too few operands");
  return statement_.operands[index];
}

std::vector<Operand> Instruction::elements(std::size_t index) const {
  const Operand& whole = operand(index);
  if (whole.kind == Operand::Kind::vector || whole.kind == Operand::Kind::pair)
    return whole.elements;
  const std::optional<Symbol> symbol = whole.kind == Operand::Kind::name && whole.suffix.empty()
                                           ? builder_.find(whole.name)
                                           : std::nullopt;
  std::vector<Operand> parts(symbol && symbol->space == Space::reg ? symbol->vector : 1, whole);
  for (std::size_t i = 0; i < parts.size() && parts.size() > 1; ++i)
    parts[i].suffix = kAxes.substr(i, 1);
  return parts;
}

u64 Instruction::literal(std::size_t index) const {
  if (operand(index).kind != Operand::Kind::integer) fail("expected an integer literal");
  return operand(index).value;
}

Symbol Instruction::find_register(const Operand& operand) {
  if (operand.kind != Operand::Kind::name || operand.negated) fail("expected a register");
  std::optional<Symbol> symbol = builder_.find(operand.name);
  if (!symbol || symbol->space != Space::reg) fail("{} is not a declared register", operand.name);
  if (symbol->vector == 1 && operand.suffix.empty()) return *symbol;
  const std::size_t axis =
      operand.suffix.size() == 1
          ? std::min(kAxes.find(operand.suffix), std::string_view("rgba").find(operand.suffix))
          : 4;
  if (axis >= symbol->vector) fail("{} has no such element", operand.name);
  symbol->first += axis;
  return *symbol;
}

Symbol Instruction::checked_register(const Operand& operand, const Type& type, bool loosely) {
  const Symbol symbol = find_register(operand);
  const Type& own = *symbol.type;
  const bool fits = own.bits == type.bits || (loosely && own.bits > type.bits && own.bits <= 64);
  const bool predicate = type.width() == Width::predicate;
  if (!fits || (own.width() == Width::predicate) != predicate || (operand.inverted && !predicate)) {
    fail("{} does not have the size that the instruction's type needs", operand.name);
  }
  return symbol;
}

Ref Instruction::read_special(const Operand& operand) {
  const auto special = [&](Special which, u64 axis = 0) {
    return emit(
        {.action = Action::special, .width = Width::narrow, .special = which, .offset = axis});
  };
  const std::string_view name = operand.name;
  if (const std::size_t axis = kAxes.find(operand.suffix); operand.suffix.size() == 1 && axis < 3) {
    if (name == "%tid") return special(Special::thread, axis);
    if (name == "%ntid") return special(Special::block_size, axis);
    if (name == "%ctaid" || name == "%clusterid") return special(Special::block, axis);
    if (name == "%nctaid" || name == "%nclusterid") return special(Special::grid_size, axis);
    if (name == "%cluster_ctaid") return constant(0);
    if (name == "%cluster_nctaid") return constant(1);
  }
  if (!operand.suffix.empty()) fail("unknown name {}", name);
  if (name == "WARP_SZ") return constant(kWarpLanes);
  if (name == "%laneid") return special(Special::lane);
  if (name == "%warpid") return special(Special::warp);
  if (name == "%nwarpid") return constant(kBatchWarps);
  if (is_among(name, "%smid %cluster_ctarank %dynamic_smem_size")) return constant(0);
  // Cooperative groups take this address. Nothing is reserved, so an access through it is stray.
  if (is_among(name, "%reserved_smem_offset_0 %reserved_smem_offset_1")) return constant(0);
  if (is_among(name, "%nsmid %cluster_nctarank")) return constant(1);
  // Each of these masks is a pattern shifted by the lane's number, or its complement.
  if (!is_among(name, "%lanemask_eq %lanemask_ge %lanemask_gt %lanemask_lt %lanemask_le"))
    fail("unknown name {}", name);
  const std::string_view relation = name.substr(name.size() - 2);
  const u32 pattern = relation == "eq" ? 1 : is_among(relation, "ge lt") ? ~0U : ~1U;
  const Ref mask =
      loop(Loop::shift_left, Width::narrow, {constant(pattern), special(Special::lane)});
  return relation[0] == 'l' ? loop(Loop::bit_xor, Width::narrow, {mask, constant(~0U)}) : mask;
}

Ref Instruction::address_of(const Symbol& symbol, u64 offset) {
  if (symbol.space != Space::local) return constant(symbol.address + offset, Width::wide);
  return emit(
      {.action = Action::frame_address, .width = Width::wide, .offset = symbol.address + offset});
}

Ref Instruction::read_register(const Operand& operand, const Type& type, bool loosely) {
  const Symbol symbol = checked_register(operand, type, loosely);
  if (operand.value != 0) fail("only an address can have an offset");
  if (operand.inverted) return invert(symbol.first);
  return symbol.type->bits == type.bits ? symbol.first
                                        : truncated(symbol.first, symbol.type->width(), type.bits);
}

Ref Instruction::read(const Operand& operand, const Type& type, bool loosely) {
  if (operand.is_literal())
    return constant(literal_bits(operand, type, statement_.line), type.width());
  if (operand.kind != Operand::Kind::name) fail("expected a register or a literal");
  const std::optional<Symbol> symbol = builder_.find(operand.name);
  if (symbol && symbol->space == Space::reg) return read_register(operand, type, loosely);
  if (operand.negated || operand.inverted || type.width() == Width::predicate)
    fail("{} is not a declared register", operand.name);
  if (symbol) return truncated(address_of(*symbol, operand.value), Width::wide, type.bits);
  const Ref value = read_special(operand);
  return type.bits > 32 ? extended(value, type_named("u32"), Width::wide)
                        : truncated(value, Width::narrow, type.bits);
}

std::vector<Ref> Instruction::read_sources(std::size_t count, const Type& type) {
  expect_operands(count + 1);
  std::vector<Ref> sources;
  for (std::size_t i = 1; i <= count; ++i) sources.push_back(read(i, type));
  return sources;
}

void Instruction::write(const Operand& operand, const Type& type, Ref value, bool loosely) {
  if (operand.kind == Operand::Kind::name && operand.name == "_") return;
  if (operand.inverted || operand.value != 0) fail("expected a register");
  const Symbol symbol = checked_register(operand, type, loosely);
  const Width width = symbol.type->width();
  if (symbol.type->bits > type.bits)
    value = truncated(extended(value, type, width), width, symbol.type->bits);
  builder_.assign(symbol.first, value, width);
}

void Instruction::write_all(std::span<const Operand> operands, std::span<const Type* const> types,
                            const std::vector<Ref>& values, bool loosely) {
  if (operands.empty() || operands.size() > values.size())
    fail("the destination has the wrong number of parts");
  for (std::size_t i = 0; i < operands.size(); ++i)
    write(operands[i], *types[i % types.size()], values[i], loosely);
}

Ref Instruction::loop(Loop loop, Width form, std::vector<Ref> sources, Width result) {
  return emit({.action = Action::loop,
               .width = result == Width::none ? form : result,
               .loop = loop,
               .wide = form == Width::wide,
               .sources = std::move(sources)});
}

Ref Instruction::logic(Loop loop, Ref a, Ref b) {
  return emit(
      {.action = Action::logic, .width = Width::predicate, .loop = loop, .sources = {a, b}});
}

Ref Instruction::invert(Ref predicate) {
  return logic(Loop::bit_xor, predicate, constant(Value::truth(true).base, Width::predicate));
}

Ref Instruction::compare(Loop loop, Width form, Ref a, Ref b, bool inverted) {
  return emit({.action = Action::compare,
               .width = Width::predicate,
               .loop = loop,
               .wide = form == Width::wide,
               .inverted = inverted,
               .sources = {a, b}});
}

Ref Instruction::select(Width width, Ref yes, Ref no, Ref predicate) {
  return emit({.action = Action::select, .width = width, .sources = {yes, no, predicate}});
}

Ref Instruction::vector(std::vector<Ref> sources, ColumnFunction function) {
  return emit({.action = Action::lanewise,
               .width = Width::narrow,
               .sources = std::move(sources),
               .detail = std::make_shared<Detail>(Detail{.columns = std::move(function)})});
}

Ref Instruction::widened(Ref value, const FloatFormat& format, bool ftz) {
  return vector({value}, lanewise([widen = Widening(format, ftz)](u32 a) {
                  return std::bit_cast<u32>(widen(a));
                }));
}

Ref Instruction::part_of(Ref value, const Type& type, unsigned part) {
  if (part == 0) return value;
  return loop(Loop::shift_right_unsigned, Width::narrow,
              {value, constant(u64{part} * type.part_bits())});
}

Ref Instruction::scalar(Width result, std::vector<Ref> sources, LaneFunction function) {
  return emit({.action = Action::scalar,
               .width = result,
               .sources = std::move(sources),
               .detail = std::make_shared<Detail>(Detail{std::move(function)})});
}

Ref Instruction::extended(Ref value, const Type& type, Width width) {
  if (type.is_signed() && type.bits < 32) {
    const Ref spare = constant(32 - type.bits);
    value = loop(Loop::shift_right_signed, Width::narrow,
                 {loop(Loop::shift_left, Width::narrow, {value, spare}), spare});
  }
  if (width != Width::wide || type.width() == Width::wide) return value;
  return loop(type.is_signed() ? Loop::sign_extend : Loop::zero_extend, Width::wide, {value});
}

Ref Instruction::truncated(Ref value, Width from, unsigned bits) {
  if (from == Width::wide && bits <= 32) value = loop(Loop::low_half, Width::narrow, {value});
  return bits < 32 ? loop(Loop::bit_and, Width::narrow, {value, constant(low_mask(bits))}) : value;
}

}  // namespace ulpgate::ptx
