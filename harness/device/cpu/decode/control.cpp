// Decodes branches, calls, and the instructions that have nothing to do on the host.
#include "harness/device/cpu/decode/instruction.h"

namespace ulpgate::ptx {
namespace {

void end_with_trap(Instruction& in, const char* message) {
  in.builder().end_block(
      {.action = Action::trap, .detail = std::make_shared<Detail>(Detail{.text = message})});
}

void decode_branch(Instruction& in) {
  in.take("uni");
  in.expect_operands(1);
  const u32 target = in.builder().label(in.operand(0).name);
  const std::optional<Operand>& guard = in.statement().guard;
  if (!guard) return in.builder().end_block({Action::jump}, {target});
  in.builder().end_block(
      {.action = Action::branch, .sources = {in.read(*guard, type_named("pred"))}}, {target});
}

void decode_indexed_branch(Instruction& in) {
  in.require("idx");
  in.take("uni");
  in.expect_operands(2);
  const Ref index = in.read(0, "u32");
  u32 position = 0;
  for (const u32 target : in.builder().branch_targets(in.operand(1).name)) {
    const Ref chosen = in.compare(Loop::equal, Width::narrow, index, in.constant(position++));
    in.builder().end_block({.action = Action::branch, .sources = {chosen}}, {target});
  }
  end_with_trap(in, "the index is past the last branch target");
}

Step slot_access(Instruction& in, Action action, FrameSlot slot) {
  const Ref address = in.address_of({.space = Space::local, .address = slot.offset}, 0);
  return {.action = action,
          .space = Space::local,
          .bytes = static_cast<u8>(slot.bytes),
          .sources = {address}};
}

// A register is passed through a slot of its own.
FrameSlot slot_for(Instruction& in, const Operand& operand, bool is_argument) {
  const std::optional<Symbol> symbol = in.builder().find(operand.name);
  if (symbol && symbol->space == Space::local) return {symbol->address, symbol->bytes};
  const Type& type = *in.find_register(operand).type;
  if (type.bits > 64 || type.width() == Width::predicate)
    in.fail("{} cannot be passed in a register", operand.name);
  const FrameSlot slot = in.builder().reserve(type.bits / 8, 8);
  if (is_argument) {
    Step store = slot_access(in, Action::store, slot);
    store.sources.push_back(in.read(operand, type));
    in.emit(std::move(store));
  }
  return slot;
}

void decode_call(Instruction& in) {
  in.take("uni");
  std::size_t next = 0;
  const auto take_list = [&] {
    const bool present = next < in.operand_count() && in.operand(next).kind == Operand::Kind::list;
    return present ? in.operand(next++).elements : std::vector<Operand>{};
  };
  const std::vector<Operand> results = take_list();
  const Ref target = in.read(next++, "u64");
  Detail detail;
  for (const Operand& argument : take_list())
    detail.arguments.push_back(slot_for(in, argument, true));
  for (const Operand& result : results) detail.results.push_back(slot_for(in, result, false));
  if (in.operand_count() > next + 1) in.expect_operands(next + 1);  // The last is a prototype.
  in.builder().end_block(
      {.action = Action::call, .sources = {target}, .detail = std::make_shared<Detail>(detail)});
  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::optional<Symbol> symbol = in.builder().find(results[i].name);
    if (!symbol || symbol->space != Space::reg) continue;
    Step load = slot_access(in, Action::load, detail.results[i]);
    load.width = symbol->type->width();
    in.write(results[i], *symbol->type, in.emit(std::move(load)));
  }
}

void decode_end(Instruction& in) {
  in.expect_operands(0);
  if (in.opcode() == "exit") return in.builder().end_block({Action::exit});
  if (in.opcode() != "ret") return end_with_trap(in, "the kernel trapped");
  in.take("uni");
  in.builder().emit_return();
}

// One host thread runs a whole grid, so its memory is always in order.
void decode_fence(Instruction& in) {
  in.take("sc acq_rel acquire release");
  in.require("cta cluster gpu gl sys");
  in.expect_operands(0);
}

void decode_sleep(Instruction& in) {
  in.expect_operands(1);
  in.read(0, in.take_type("u32"));
}

constexpr Decoder kDecoders[] = {
    {"bra", decode_branch},         {"brx", decode_indexed_branch},
    {"call", decode_call},          {"ret exit trap brkpt", decode_end},
    {"membar fence", decode_fence}, {"nanosleep", decode_sleep},
};

}  // namespace

std::span<const Decoder> control_decoders() { return kDecoders; }

}  // namespace ulpgate::ptx
