// Gathers the functions and variables that a kernel can reach, and gives them addresses.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "harness/device/cpu/code.h"
#include "harness/device/cpu/syntax/syntax.h"

namespace ulpgate::ptx {

// A literal's bits as an operand of the given type.
u64 literal_bits(const Operand& literal, const Type& type, u32 line);

class Linker {
 public:
  struct Address {
    Space space = Space::generic;
    u64 value = 0;  // Within that space.
  };

  explicit Linker(const Module& module) : module_(module) {}

  // Throws Fault.
  Executable link(const Function& kernel);

  // Of a function or a variable at the module's level.
  std::optional<Address> find(std::string_view name);
  // Makes room for a variable that is not in a function's frame.
  Address place(const Variable& variable);

 private:
  void initialise(std::size_t index, const Variable& variable);
  u64 initial_bits(const Operand& element, const Variable& variable);
  void survey(const Routine& routine);

  const Module& module_;
  Executable executable_;
  std::vector<const Function*> functions_;
  std::vector<std::pair<std::size_t, Variable>> uninitialised_;
  std::unordered_map<std::string_view, Address> addresses_;
  u64 next_offset_ = 0;
  u64 total_bytes_ = 0;
};

}  // namespace ulpgate::ptx
