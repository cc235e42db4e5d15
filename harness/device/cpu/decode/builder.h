// Turns one function's statements into blocks of steps, and resolves the names in them.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/device/cpu/decode/linker.h"

namespace ulpgate::ptx {

struct Symbol {
  Space space = Space::reg;  // A function's parameters are local.
  const Type* type = nullptr;
  u32 vector = 1;
  u32 range = 0;
  Ref first = kNoRef;  // A vector or a b128 has several registers in a row.
  u64 address = 0;     // Within the space, or the frame.
  u64 bytes = 0;
};

class Builder {
 public:
  Builder(Linker& linker, const Function& function) : linker_(linker), function_(function) {}

  Routine build();

  std::optional<Symbol> find(std::string_view name);
  u32 label(std::string_view name) const { return find_label(name).block; }
  std::vector<u32> branch_targets(std::string_view name) const;
  bool in_kernel() const { return function_.is_kernel; }
  Ref carry();
  Ref constant(u64 bits, Width width) { return routine_.add_constant(bits, width); }
  FrameSlot reserve(u64 bytes, u64 alignment);

  // Gives the step a new register for its result, if it has one.
  Ref emit(Step step);
  Step& last_step() { return routine_.blocks[block_].steps.back(); }
  void assign(Ref target, Ref value, Width width);
  // Decoding goes on in a new block, which is also the last successor of a branch or a call.
  void end_block(Step step, std::vector<u32> successors = {});
  void emit_return();

 private:
  struct Label {
    u32 block = 0;
    const Statement* statement = nullptr;
  };
  struct Scope {
    u32 id = 0;
    std::unordered_map<std::string_view, Symbol> symbols;
    std::unordered_map<std::string_view, Symbol> ranges;  // %r<9>, by its stem.
  };

  u32 new_block();
  Ref new_registers(u32 count);
  void declare(const Variable& variable);
  FrameSlot declare_parameter(const Variable& variable, bool is_result);
  void collect_labels(const std::vector<Statement>& statements);
  const Label& find_label(std::string_view name) const;
  void continue_at(u32 block);
  void decode(const Statement& statement);
  void decode_instruction(const Statement& statement);
  Step slot_access(Action action, const Symbol& symbol, FrameSlot slot);

  Linker& linker_;
  const Function& function_;
  Routine routine_;
  std::vector<Scope> scopes_;
  u32 scopes_opened_ = 0;
  std::map<std::pair<u32, std::string_view>, Label> labels_;
  std::vector<std::pair<Symbol, FrameSlot>> register_results_;
  u32 block_ = 0;
  u32 line_ = 0;
  Ref carry_ = kNoRef;
  Ref newest_ = kNoRef;  // The register that emit() last made up.
};

}  // namespace ulpgate::ptx
