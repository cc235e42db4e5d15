#include "harness/device/cpu/decode/builder.h"

#include <algorithm>
#include <charconv>

#include "harness/device/cpu/decode/instruction.h"

namespace ulpgate::ptx {
namespace {

u32 register_count(const Symbol& symbol) {
  return symbol.vector * (symbol.type->bits > 64 ? 2 : 1);
}

}  // namespace

Routine Builder::build() {
  routine_.name = function_.name;
  if (!function_.body) return std::move(routine_);
  const std::vector<Statement> statements = parse_body(*function_.body);
  line_ = function_.line;
  block_ = new_block();
  scopes_.emplace_back();
  for (const Variable& result : function_.results)
    routine_.results.push_back(declare_parameter(result, true));
  for (const Variable& parameter : function_.parameters)
    routine_.parameters.push_back(declare_parameter(parameter, false));
  collect_labels(statements);
  for (const Statement& statement : statements) decode(statement);
  emit_return();
  routine_.blocks.pop_back();
  return std::move(routine_);
}

u32 Builder::new_block() {
  routine_.blocks.emplace_back();
  return routine_.blocks.size() - 1;
}

Ref Builder::new_registers(u32 count) {
  return std::exchange(routine_.registers, routine_.registers + count);
}

Ref Builder::carry() {
  if (carry_ == kNoRef) carry_ = new_registers(1);
  return carry_;
}

FrameSlot Builder::reserve(u64 bytes, u64 alignment) {
  const u64 offset = align_up(routine_.frame_bytes, alignment);
  routine_.frame_bytes = align_up(offset + bytes, 4);
  routine_.frame_alignment = std::max(routine_.frame_alignment, alignment);
  if (routine_.frame_bytes > kMaxLocalBytes)
    fail_at(line_, "the function takes over 64 KiB of local memory");
  return {offset, bytes};
}

void Builder::declare(const Variable& variable) {
  Symbol symbol{variable.space, variable.type, variable.vector, variable.range};
  symbol.bytes = variable.bytes;
  const bool of_kernel = function_.is_kernel && scopes_.size() == 1;
  if (variable.space == Space::reg && !of_kernel) {
    symbol.first = new_registers(register_count(symbol));
  } else if (variable.space == Space::local || (variable.space == Space::parameter && !of_kernel)) {
    symbol.space = Space::local;
    symbol.address = reserve(variable.bytes, variable.alignment).offset;
  } else {
    symbol.address = linker_.place(variable).value;
  }
  if (variable.initialiser && variable.space != Space::global &&
      variable.space != Space::constant) {
    fail_at(line_, "{} cannot have an initial value", variable.name);
  }
  auto& names = variable.range != 0 ? scopes_.back().ranges : scopes_.back().symbols;
  if (!names.emplace(variable.name, symbol).second)
    fail_at(line_, "{} is declared twice", variable.name);
}

Step Builder::slot_access(Action action, const Symbol& symbol, FrameSlot slot) {
  if (register_count(symbol) != 1 || symbol.type->width() == Width::predicate)
    fail_at(line_, "a .reg parameter must be a scalar number");
  const Ref address =
      emit({.action = Action::frame_address, .width = Width::wide, .offset = slot.offset});
  Step step{.action = action,
            .space = Space::local,
            .bytes = static_cast<u8>(symbol.type->bits / 8),
            .sources = {address}};
  if (action == Action::load) step.width = symbol.type->width();
  if (action == Action::store) step.sources.push_back(symbol.first);
  return step;
}

// Every parameter is passed in the frame, even one that is declared as a register.
FrameSlot Builder::declare_parameter(const Variable& variable, bool is_result) {
  if (variable.range != 0) fail_at(line_, "a parameter cannot be a range of names");
  declare(variable);
  const Symbol symbol = scopes_.back().symbols.at(variable.name);
  if (symbol.space != Space::reg) return {symbol.address, symbol.bytes};
  const FrameSlot slot = reserve(variable.bytes, variable.alignment);
  if (is_result) {
    register_results_.emplace_back(symbol, slot);
  } else {
    assign(symbol.first, emit(slot_access(Action::load, symbol, slot)), symbol.type->width());
  }
  return slot;
}

void Builder::emit_return() {
  for (const auto& [symbol, slot] : register_results_)
    emit(slot_access(Action::store, symbol, slot));
  end_block({function_.is_kernel ? Action::exit : Action::leave});
}

std::optional<Symbol> Builder::find(std::string_view name) {
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->symbols.find(name); found != scope->symbols.end())
      return found->second;
    for (std::size_t cut = stem; cut < name.size(); ++cut) {
      const auto range = scope->ranges.find(name.substr(0, cut));
      u32 index = ~u32{0};
      std::from_chars(name.data() + cut, name.data() + name.size(), index);
      if (range == scope->ranges.end() || index >= range->second.range) continue;
      Symbol symbol = range->second;
      if (symbol.space != Space::reg) fail_at(line_, "only registers can be declared as a range");
      symbol.first = new_registers(register_count(symbol));
      return scope->symbols[name] = symbol;
    }
  }
  const std::optional<Linker::Address> address = linker_.find(name);
  if (!address) return std::nullopt;
  return Symbol{.space = address->space, .address = address->value};
}

void Builder::collect_labels(const std::vector<Statement>& statements) {
  std::vector<u32> open;
  u32 opened = 0;
  for (const Statement& statement : statements) {
    if (statement.kind == Statement::Kind::open_scope) open.push_back(++opened);
    if (statement.kind == Statement::Kind::close_scope) open.pop_back();
    if (statement.kind == Statement::Kind::label &&
        !labels_.try_emplace({open.back(), statement.name}, Label{new_block(), &statement})
             .second) {
      fail_at(statement.line, "the label {} is defined twice", statement.name);
    }
  }
}

const Builder::Label& Builder::find_label(std::string_view name) const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = labels_.find({scope->id, name}); found != labels_.end())
      return found->second;
  }
  fail_at(line_, "unknown label {}", name);
}

std::vector<u32> Builder::branch_targets(std::string_view name) const {
  std::vector<u32> blocks;
  for (const Operand& target : find_label(name).statement->operands)
    blocks.push_back(label(target.name));
  return blocks;
}

Ref Builder::emit(Step step) {
  step.line = line_;
  if (step.width != Width::none && step.result == kNoRef) newest_ = step.result = new_registers(1);
  return routine_.blocks[block_].steps.emplace_back(std::move(step)).result;
}

void Builder::assign(Ref target, Ref value, Width width) {
  const std::vector<Step>& steps = routine_.blocks[block_].steps;
  if (value == newest_ && !steps.empty() && steps.back().result == value) {
    last_step().result = target;
  } else {
    emit({.action = Action::copy, .width = width, .result = target, .sources = {value}});
  }
}

void Builder::end_block(Step step, std::vector<u32> successors) {
  const bool falls_through = step.action == Action::branch || step.action == Action::call;
  emit(std::move(step));
  const u32 next = new_block();
  if (falls_through) successors.push_back(next);
  routine_.blocks[std::exchange(block_, next)].successors = std::move(successors);
}

void Builder::continue_at(u32 block) {
  emit({Action::jump});
  routine_.blocks[std::exchange(block_, block)].successors = {block};
}

void Builder::decode(const Statement& statement) {
  line_ = statement.line;
  switch (statement.kind) {
    case Statement::Kind::open_scope:
      return scopes_.push_back({++scopes_opened_});
    case Statement::Kind::close_scope:
      return scopes_.pop_back();
    case Statement::Kind::label:
      return continue_at(label(statement.name));
    case Statement::Kind::instruction:
      return decode_instruction(statement);
    case Statement::Kind::declaration:
      for (const Variable& variable : statement.variables) declare(variable);
  }
}

// A guard becomes a branch around the instruction.
void Builder::decode_instruction(const Statement& statement) {
  ++routine_.blocks[block_].instructions;
  Instruction instruction(*this, statement);
  if (!statement.guard || statement.name == "bra") return instruction.decode();
  const u32 after = new_block();
  const Ref guard = instruction.read(*statement.guard, type_named("pred"));
  const u32 before = block_;
  end_block({.action = Action::branch, .sources = {guard}}, {after});
  std::ranges::reverse(routine_.blocks[before].successors);
  instruction.decode();
  continue_at(after);
}

}  // namespace ulpgate::ptx
