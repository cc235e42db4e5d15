#include "harness/device/cpu/syntax/lexer.h"

#include <fmt/core.h>

#include <algorithm>

namespace ulpgate::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

}  // namespace

void fail_at(u32 line, std::string_view message, std::string_view first, std::string_view second) {
  throw Fault{line, fmt::format(fmt::runtime(message), first, second)};
}

Token Lexer::next() {
  const Token token = token_;
  advance();
  return token;
}

bool Lexer::take(char mark) {
  if (!at(mark)) return false;
  advance();
  return true;
}

bool Lexer::take_directive(std::string_view name) {
  if (!at(Token::Kind::directive) || token_.text != name) return false;
  advance();
  return true;
}

void Lexer::expect(char mark) {
  if (!take(mark)) fail_expecting(std::string{'\'', mark, '\''});
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return next().text;
}

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::end)) fail_at(token_.line, "expected {}, but the text ends", what);
  fail_at(token_.line, "expected {} before '{}'", what, token_.text.substr(0, 40));
}

void Lexer::skip_line() {
  position_ = std::min(text_.find('\n', position_), text_.size());
  advance();
}

void Lexer::skip_past(char mark) {
  while (!at(mark) && !at(Token::Kind::end)) advance();
  expect(mark);
}

// Most of a module is never run, so this reads characters instead of tokens.
void Lexer::skip_braces() {
  if (!at('{')) fail_expecting("'{'");
  for (std::size_t depth = 1; depth > 0;) {
    if (position_ >= text_.size()) fail_at(token_.line, "this brace is never closed");
    const char c = text_[position_];
    if (c == '"') {
      skip_string();
    } else if (c != '/' || !skip_comment()) {
      depth += (c == '{') - (c == '}');
      line_ += c == '\n';
      ++position_;
    }
  }
  advance();
}

bool Lexer::skip_comment() {
  if (ahead() != '/' || (ahead(1) != '/' && ahead(1) != '*')) return false;
  if (ahead(1) == '/') {
    position_ = std::min(text_.find('\n', position_), text_.size());
    return true;
  }
  const std::size_t end = text_.find("*/", position_ + 2);
  if (end == std::string_view::npos) fail_at(line_, "this comment is never closed");
  for (; position_ < end + 2; ++position_) line_ += ahead() == '\n';
  return true;
}

void Lexer::skip_blanks() {
  do {
    for (; ahead() == ' ' || (ahead() >= '\t' && ahead() <= '\r'); ++position_) {
      line_ += ahead() == '\n';
    }
  } while (skip_comment());
}

void Lexer::skip_string() {
  for (++position_; ahead() != '"'; position_ += ahead() == '\\' ? 2 : 1) {
    if (ahead() == '\n' || ahead() == '\0') fail_at(line_, "this string is never closed");
  }
  ++position_;
}

void Lexer::skip_word() {
  const bool directive = ahead() == '.';
  for (++position_;; position_ += 2) {
    while (is_word_character(ahead())) ++position_;
    if (!directive || ahead() != ':' || ahead(1) != ':') return;
  }
}

void Lexer::skip_number() {
  while (is_digit(ahead()) || ahead() == '.') ++position_;
  if ((ahead() == 'e' || ahead() == 'E') && (ahead(1) == '+' || ahead(1) == '-')) position_ += 2;
  while (is_word_character(ahead())) ++position_;
}

void Lexer::advance() {
  skip_blanks();
  token_ = {Token::Kind::end, {}, line_};
  if (position_ >= text_.size()) return;
  std::size_t start = position_;
  const char first = ahead();
  if (is_digit(first)) {
    token_.kind = Token::Kind::number;
    skip_number();
  } else if (is_word_character(first) || first == '%' || first == '.') {
    token_.kind = first == '.' ? Token::Kind::directive : Token::Kind::word;
    start += first == '.';
    skip_word();
  } else if (first == '"') {
    token_.kind = Token::Kind::string;
    skip_string();
  } else if (first > ' ' && first <= '~') {
    token_.kind = Token::Kind::punctuation;
    ++position_;
  } else {
    fail_at(line_, "a byte that is not PTX text");
  }
  token_.text = text_.substr(start, position_ - start);
}

}  // namespace ulpgate::ptx
