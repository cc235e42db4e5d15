#include "harness/device/cpu/decode/linker.h"

#include <algorithm>
#include <bit>

#include "harness/device/cpu/decode/builder.h"
#include "harness/device/cpu/decode/passes.h"

namespace ulpgate::ptx {
namespace {

// Variables lie this far apart, so that an access past the end of one is stray.
constexpr u64 kGapBytes = 1024;
constexpr u64 kMaxDataBytes = 64 << 20;

}  // namespace

u64 literal_bits(const Operand& literal, const Type& type, u32 line) {
  using enum Operand::Kind;
  if (type.width() == Width::predicate && literal.kind == integer)
    return Value::truth(literal.value != 0).base;
  if (literal.kind == integer && !type.is_float()) return literal.value & low_mask(type.bits);
  if (literal.kind == integer && literal.value == 0) return 0;
  const bool takes_real = type == "f32" || type == "f64" || type == "b32" || type == "b64";
  if (literal.kind == integer || !takes_real)
    fail_at(line, "a literal does not suit the type .{}", type.name);
  if ((literal.kind == single) == (type.bits == 32)) return literal.value;
  if (literal.kind == single)
    return std::bit_cast<u64>(double{std::bit_cast<float>(static_cast<u32>(literal.value))});
  return std::bit_cast<u32>(static_cast<float>(std::bit_cast<double>(literal.value)));
}

Executable Linker::link(const Function& kernel) {
  functions_ = {&kernel};
  executable_.parameter_count = kernel.parameters.size();
  while (executable_.routines.size() < functions_.size()) {
    const Function& function = *functions_[executable_.routines.size()];
    Routine routine = Builder(*this, function).build();
    if (function.body) prepare(routine, !module_.debug);
    survey(routine);
    executable_.routines.push_back(std::move(routine));
    while (!uninitialised_.empty()) {
      const auto [index, variable] = uninitialised_.back();
      uninitialised_.pop_back();
      initialise(index, variable);
    }
  }
  return std::move(executable_);
}

void Linker::survey(const Routine& routine) {
  for (const Block& block : routine.blocks) {
    for (const Step& step : block.steps) {
      executable_.uses_sfu |= step.action == Action::approximate;
      executable_.cooperates |= step.action == Action::sync && step.sync >= Sync::barrier;
    }
  }
}

std::optional<Linker::Address> Linker::find(std::string_view name) {
  if (const auto known = addresses_.find(name); known != addresses_.end()) return known->second;
  if (const auto variable = module_.variables.find(name); variable != module_.variables.end()) {
    return addresses_[name] = place(variable->second);
  }
  const auto function = module_.functions.find(name);
  if (function == module_.functions.end() || function->second.is_kernel) return std::nullopt;
  functions_.push_back(&function->second);
  return addresses_[name] = {Space::generic, kFunctionWindow + functions_.size() - 1};
}

Linker::Address Linker::place(const Variable& variable) {
  if (variable.space == Space::reg || variable.space == Space::local)
    fail_at(variable.line, "{} cannot be in this state space", variable.name);
  // Launches have no dynamic shared memory, so such an array is empty.
  if (variable.external && variable.space != Space::shared)
    fail_at(variable.line, "the module does not define {}", variable.name);
  u64 bytes = variable.bytes;
  if (bytes == 0 && variable.initialiser)
    bytes = parse_initialiser(*variable.initialiser).size() * variable.type->bits / 8;
  total_bytes_ += bytes;
  if (total_bytes_ > kMaxDataBytes)
    fail_at(variable.line, "the kernel's variables take over 64 MiB");
  const u64 offset = align_up(next_offset_ + kGapBytes, std::max<u64>(variable.alignment, 16));
  next_offset_ = offset + bytes;
  const u64 generic = window_of(variable.space) + offset;
  if (variable.initialiser) uninitialised_.emplace_back(executable_.data.size(), variable);
  executable_.data.push_back({variable.space, generic, bytes});
  executable_.cooperates |= variable.space == Space::shared;
  return {variable.space, generic - generic_offset(variable.space)};
}

u64 Linker::initial_bits(const Operand& element, const Variable& variable) {
  if (element.is_literal() && element.elements.empty())
    return literal_bits(element, *variable.type, variable.line);
  if (element.is_literal()) {
    const u64 whole = element.elements[0].is_literal()
                          ? element.elements[0].value
                          : initial_bits(element.elements[0], variable);
    return (whole & element.value) >> (std::countr_zero(element.value) & 63);
  }
  const std::optional<Address> address = find(element.name);
  if (!address) fail_at(variable.line, "unknown name {}", element.name);
  return address->value + element.value + (element.generic ? generic_offset(address->space) : 0);
}

void Linker::initialise(std::size_t index, const Variable& variable) {
  std::vector<std::byte> bytes;
  for (const Operand& element : parse_initialiser(variable.initialiser.value_or(Lexer()))) {
    u64 bits = initial_bits(element, variable);
    for (unsigned done = 0; done < variable.type->bits; done += 8, bits >>= 8)
      bytes.push_back(static_cast<std::byte>(bits));
  }
  if (bytes.size() > executable_.data[index].bytes)
    fail_at(variable.line, "{} has too many initial values", variable.name);
  executable_.data[index].initial = std::move(bytes);
}

}  // namespace ulpgate::ptx
