// Splits PTX text into tokens.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "harness/device/cpu/types.h"

namespace ulpgate::ptx {

// A fault at a line of the PTX. executor.cpp turns it into a RunError that quotes the line.
struct Fault {
  u32 line = 0;
  std::string message;
};

// Throws a Fault. Each {} in the message stands for the next detail.
[[noreturn]] void fail_at(u32 line, std::string_view message, std::string_view first = {},
                          std::string_view second = {});

struct Token {
  // A directive is any word that starts with a dot; its text leaves the dot out.
  enum class Kind : u8 { end, word, directive, number, string, punctuation };
  Kind kind = Kind::end;
  std::string_view text;
  u32 line = 1;
};

// A copy of a lexer is a bookmark.
class Lexer {
 public:
  explicit Lexer(std::string_view text = {}) : text_(text) { advance(); }

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(char mark) const { return at(Token::Kind::punctuation) && token_.text[0] == mark; }
  Token next();
  bool take(char mark);
  bool take_directive(std::string_view name);
  void expect(char mark);
  std::string_view expect(Token::Kind kind, std::string_view what);

  void skip_line();
  void skip_past(char mark);
  // From an opening brace to just past its partner.
  void skip_braces();
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  char ahead(std::size_t distance = 0) const {
    return position_ + distance < text_.size() ? text_[position_ + distance] : '\0';
  }
  void advance();
  void skip_blanks();
  bool skip_comment();
  void skip_string();
  void skip_word();
  void skip_number();

  std::string_view text_;
  std::size_t position_ = 0;
  u32 line_ = 1;
  Token token_;
};

}  // namespace ulpgate::ptx
