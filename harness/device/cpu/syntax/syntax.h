// The parsed form of a PTX module. Bodies and initialisers are parsed only when they are needed.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "harness/device/cpu/syntax/lexer.h"

namespace ulpgate::ptx {

struct Operand {
  // A real is a decimal or 0d literal, held as an f64; a single is a 0f literal. An address is a
  // name, a number or their sum. A list is in parentheses, and a pair is `d|p`.
  enum class Kind : u8 { name, integer, real, single, address, vector, list, pair };
  Kind kind = Kind::name;
  std::string_view name;
  std::string_view suffix;  // The x of %tid.x.
  u64 value = 0;            // A literal's bits, or the offset from a name.
  bool inverted = false;    // !p
  bool negated = false;     // -a
  bool generic = false;     // generic(name), in an initialiser.
  std::vector<Operand> elements;

  bool is_literal() const {
    return kind == Kind::integer || kind == Kind::real || kind == Kind::single;
  }
};

struct Variable {
  std::string_view name;
  Space space = Space::reg;
  const Type* type = nullptr;
  u32 line = 0;
  u32 vector = 1;
  u32 range = 0;  // %r<range>
  u64 alignment = 1;
  u64 bytes = 0;
  bool external = false;
  std::optional<Lexer> initialiser;
};

struct Statement {
  enum class Kind : u8 { instruction, label, declaration, open_scope, close_scope };
  Kind kind = Kind::instruction;
  u32 line = 0;
  std::string_view name;  // The opcode or the label.
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;  // For a label, its .branchtargets.
  std::optional<Operand> guard;
  std::vector<Variable> variables;
};

struct Function {
  std::string_view name;
  u32 line = 0;
  bool is_kernel = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<Lexer> body;
};

// It points into the text that it was parsed from.
struct Module {
  std::unordered_map<std::string_view, Function> functions;
  std::unordered_map<std::string_view, Variable> variables;
  Token version;
  Token target;  // The first, which is the architecture.
  bool debug = false;
};

Module parse_module(std::string_view text);
std::vector<Statement> parse_body(Lexer lexer);
// The elements in order, without their nesting.
std::vector<Operand> parse_initialiser(Lexer lexer);

}  // namespace ulpgate::ptx
