#include "harness/device/cpu/syntax/syntax.h"

#include <bit>
#include <charconv>

namespace ulpgate::ptx {
namespace {

using enum Token::Kind;

constexpr u64 kMaxVariableBytes = u64{1} << 26;

template <class Number, class... Base>
Number to_number(std::string_view digits, const Token& token, Base... base) {
  Number value{};
  const char* last = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), last, value, base...);
  if (error != std::errc{} || stop != last) fail_at(token.line, "bad number '{}'", token.text);
  return value;
}

Operand parse_literal(Lexer& lexer) {
  if (!lexer.at(number)) lexer.fail_expecting("a number");
  const Token token = lexer.next();
  std::string_view text = token.text;
  const auto literal = [](Operand::Kind kind, u64 bits) { return Operand{kind, {}, {}, bits}; };
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  if ((prefix == 'f' && text.size() == 10) || (prefix == 'd' && text.size() == 18)) {
    return literal(prefix == 'f' ? Operand::Kind::single : Operand::Kind::real,
                   to_number<u64>(text.substr(2), token, 16));
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return literal(Operand::Kind::real, std::bit_cast<u64>(to_number<double>(text, token)));
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  int base = text[0] == '0' ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    text.remove_prefix(2);
  }
  return literal(Operand::Kind::integer, to_number<u64>(text, token, base));
}

u64 parse_integer(Lexer& lexer, u64 limit = ~u64{0}) {
  const Token token = lexer.peek();
  const Operand literal = parse_literal(lexer);
  if (literal.kind != Operand::Kind::integer || literal.value > limit) {
    fail_at(token.line, "'{}' is not an integer in the supported range", token.text);
  }
  return literal.value;
}

u64 parse_offset(Lexer& lexer) {
  u64 offset = 0;
  while (lexer.take('+') || lexer.at('-')) {
    offset += lexer.take('-') ? -parse_integer(lexer) : parse_integer(lexer);
  }
  return offset;
}

Operand parse_scalar(Lexer& lexer) {
  Operand operand;
  const bool negated = lexer.take('-');
  if (lexer.at(number)) {
    operand = parse_literal(lexer);
    if (operand.kind == Operand::Kind::integer) {
      operand.value = (negated ? -operand.value : operand.value) + parse_offset(lexer);
    } else if (negated) {
      operand.value ^= u64{1} << (operand.kind == Operand::Kind::single ? 31 : 63);
    }
    return operand;
  }
  operand.negated = negated;
  operand.inverted = lexer.take('!');
  operand.name = lexer.expect(word, "an operand");
  if (operand.name == "generic" && lexer.take('(')) {
    operand.generic = true;
    operand.name = lexer.expect(word, "a name");
    lexer.expect(')');
  }
  if (lexer.at(directive)) operand.suffix = lexer.next().text;
  operand.value = parse_offset(lexer);
  return operand;
}

Operand parse_group(Lexer& lexer, Operand::Kind kind, char closer) {
  Operand group{kind};
  if (lexer.take(closer)) return group;
  do {
    group.elements.push_back(parse_scalar(lexer));
  } while (lexer.take(','));
  lexer.expect(closer);
  return group;
}

Operand parse_operand(Lexer& lexer) {
  if (lexer.take('{')) return parse_group(lexer, Operand::Kind::vector, '}');
  if (lexer.take('(')) return parse_group(lexer, Operand::Kind::list, ')');
  if (lexer.take('[')) return parse_group(lexer, Operand::Kind::address, ']');
  Operand first = parse_scalar(lexer);
  if (!lexer.take('|')) return first;
  return {.kind = Operand::Kind::pair, .elements = {first, parse_scalar(lexer)}};
}

std::vector<Operand> parse_operands(Lexer& lexer) {
  std::vector<Operand> operands;
  if (lexer.take(';')) return operands;
  do {
    operands.push_back(parse_operand(lexer));
  } while (lexer.take(','));
  lexer.expect(';');
  return operands;
}

std::optional<Space> take_space(Lexer& lexer) {
  if (lexer.take_directive("reg")) return Space::reg;
  if (lexer.take_directive("param")) return Space::parameter;
  if (lexer.take_directive("local")) return Space::local;
  if (lexer.take_directive("shared")) return Space::shared;
  if (lexer.take_directive("const")) return Space::constant;
  if (lexer.take_directive("global")) return Space::global;
  return std::nullopt;
}

// What comes between the state space and the names.
Variable parse_variable_type(Lexer& lexer, Space space) {
  Variable variable{.space = space, .line = lexer.peek().line};
  while (lexer.at(directive)) {
    const std::string_view name = lexer.next().text;
    if (name == "align") {
      variable.alignment = parse_integer(lexer, 1 << 16);
    } else if (name == "v2" || name == "v4") {
      variable.vector = name[1] - '0';
    } else if (name == "ptr") {
      take_space(lexer);
      if (lexer.take_directive("align")) parse_integer(lexer);
    } else if (name == "attribute") {
      lexer.skip_past(')');
    } else {
      variable.type = find_type(name);
      if (variable.type == nullptr) fail_at(variable.line, "unknown type .{}", name);
    }
  }
  if (variable.type == nullptr) lexer.fail_expecting("a type");
  if (!std::has_single_bit(variable.alignment)) fail_at(variable.line, "bad alignment");
  variable.bytes = u64{variable.type->bits} / 8 * variable.vector;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  return variable;
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.expect(word, "a name");
  if (lexer.take('<')) {
    variable.range = parse_integer(lexer, 1 << 30);
    lexer.expect('>');
  }
  while (lexer.take('[')) {
    variable.bytes *= lexer.at(']') ? 0 : parse_integer(lexer, kMaxVariableBytes);
    if (variable.bytes > kMaxVariableBytes) fail_at(variable.line, "a variable of over 64 MiB");
    lexer.expect(']');
  }
  if (lexer.take('=')) {
    variable.initialiser = lexer;
    if (lexer.at('{')) {
      lexer.skip_braces();
    } else {
      parse_scalar(lexer);
    }
  }
  return variable;
}

std::vector<Variable> parse_declaration(Lexer& lexer, Space space) {
  const Variable common = parse_variable_type(lexer, space);
  std::vector<Variable> variables;
  do {
    variables.push_back(parse_declarator(lexer, common));
  } while (lexer.take(','));
  lexer.expect(';');
  return variables;
}

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.take('(') || lexer.take(')')) return parameters;
  do {
    const std::optional<Space> space = take_space(lexer);
    if (space != Space::parameter && space != Space::reg) lexer.fail_expecting("a parameter");
    parameters.push_back(parse_declarator(lexer, parse_variable_type(lexer, *space)));
  } while (lexer.take(','));
  lexer.expect(')');
  return parameters;
}

void parse_function(Lexer& lexer, bool is_kernel, Module& module) {
  Function function{.line = lexer.peek().line, .is_kernel = is_kernel};
  if (!is_kernel) function.results = parse_parameters(lexer);
  function.name = lexer.expect(word, "a function's name");
  function.parameters = parse_parameters(lexer);
  // Tuning directives, such as .maxntid 256, 1, 1, do not change any result.
  while (lexer.at(directive) || lexer.at(number) || lexer.at(',')) {
    if (lexer.next().text == "pragma") lexer.skip_past(';');
  }
  if (!lexer.take(';')) {
    function.body = lexer;
    lexer.skip_braces();
  }
  Function& known = module.functions[function.name];
  if (known.body && function.body) fail_at(function.line, "{} is defined twice", function.name);
  if (!known.body) known = std::move(function);
}

bool skip_annotation(Lexer& lexer) {
  if (!lexer.at(directive)) return false;
  const std::string_view name = lexer.peek().text;
  if (name == "loc" || name == "file") {
    lexer.skip_line();
  } else if (name == "pragma") {
    lexer.skip_past(';');
  } else {
    return false;
  }
  return true;
}

void parse_definition(Lexer& lexer, Module& module) {
  const bool external = lexer.take_directive("extern");
  for (const char* linkage : {"visible", "weak", "common"}) lexer.take_directive(linkage);
  if (lexer.take_directive("entry")) return parse_function(lexer, true, module);
  if (lexer.take_directive("func")) return parse_function(lexer, false, module);
  const std::optional<Space> space = take_space(lexer);
  if (!space) lexer.fail_expecting("a function or a variable");
  for (Variable& variable : parse_declaration(lexer, *space)) {
    variable.external = external;
    if (!external || !module.variables.contains(variable.name)) {
      module.variables[variable.name] = variable;
    }
  }
}

void parse_header(Lexer& lexer, Module& module) {
  if (!lexer.take_directive("version")) lexer.fail_expecting(".version");
  module.version = lexer.peek();
  lexer.expect(number, "a version");
  if (!lexer.take_directive("target")) lexer.fail_expecting(".target");
  module.target = lexer.peek();
  do {
    module.debug |= lexer.expect(word, "a target") == "debug";
  } while (lexer.take(','));
  const u32 line = lexer.peek().line;
  if (!lexer.take_directive("address_size") || parse_integer(lexer) != 64) {
    fail_at(line, "expected .address_size 64");
  }
}

Statement parse_statement(Lexer& lexer) {
  Statement statement{.line = lexer.peek().line};
  if (const std::optional<Space> space = take_space(lexer)) {
    statement.kind = Statement::Kind::declaration;
    statement.variables = parse_declaration(lexer, *space);
    return statement;
  }
  if (lexer.take('@')) statement.guard = parse_scalar(lexer);
  statement.name = lexer.expect(word, "an instruction");
  if (!statement.guard && lexer.take(':')) {
    statement.kind = Statement::Kind::label;
    if (lexer.take_directive("branchtargets")) {
      statement.operands = parse_operands(lexer);
    } else if (lexer.take_directive("callprototype") || lexer.take_directive("calltargets")) {
      lexer.skip_past(';');
    }
    return statement;
  }
  while (lexer.at(directive)) statement.modifiers.push_back(lexer.next().text);
  statement.operands = parse_operands(lexer);
  return statement;
}

}  // namespace

Module parse_module(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (text.ends_with('\0')) text.remove_suffix(1);
  Lexer lexer(text);
  Module module;
  parse_header(lexer, module);
  while (!lexer.at(end)) {
    if (lexer.take_directive("section")) {
      lexer.next();
      lexer.skip_braces();
    } else if (!skip_annotation(lexer)) {
      parse_definition(lexer, module);
    }
  }
  return module;
}

std::vector<Statement> parse_body(Lexer lexer) {
  std::vector<Statement> statements;
  int depth = 0;
  do {
    const u32 line = lexer.peek().line;
    if (lexer.take('{')) {
      statements.push_back({Statement::Kind::open_scope, line});
      if (++depth > 256) fail_at(line, "braces nest more than 256 deep");
    } else if (lexer.take('}')) {
      statements.push_back({Statement::Kind::close_scope, line});
      --depth;
    } else if (!skip_annotation(lexer) && !lexer.take(';')) {
      statements.push_back(parse_statement(lexer));
    }
  } while (depth > 0);
  return statements;
}

std::vector<Operand> parse_initialiser(Lexer lexer) {
  std::vector<Operand> elements;
  s64 depth = 0;
  do {
    while (lexer.take('{')) ++depth;
    elements.push_back(parse_scalar(lexer));
    if (elements.back().is_literal() && lexer.take('(')) {
      // 0xFF00(name) is one byte of an address.
      Operand byte = parse_scalar(lexer);
      lexer.expect(')');
      elements.back().elements.push_back(std::move(byte));
    }
    while (depth > 0 && lexer.take('}')) --depth;
    if (depth > 0) lexer.expect(',');
  } while (depth > 0);
  return elements;
}

}  // namespace ulpgate::ptx
