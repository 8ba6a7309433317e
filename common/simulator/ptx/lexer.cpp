#include "simulator/ptx/lexer.hpp"

#include <fmt/format.h>

#include <charconv>

namespace warpwise::sim::ptx {
namespace {

bool isWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || c == '%' || c == '.';
}

std::size_t tokenLength(std::string_view text) {
  std::size_t length = 0;
  if (text.starts_with('"')) {
    while (++length < text.size() && text[length] != '"') length += text[length] == '\\';
    return length + 1;
  }
  while (length < text.size()) {
    if (isWordCharacter(text[length]))
      ++length;
    else if (length > 0 && text.substr(length, 2) == "::")
      length += 2;
    else
      break;
  }
  return std::max<std::size_t>(length, 1);
}

}  // namespace

void Lexer::skipBlanks() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = rest_.find('\n');
    } else if (rest_.starts_with("/*")) {
      length = std::min(rest_.find("*/", 2), rest_.size()) + 2;
    } else if (rest_[0] == '\n') {
      ++line_;
      startsLine_ = true;
    } else if (rest_[0] != ' ' && rest_[0] != '\t' && rest_[0] != '\r') {
      return;
    }
    rest_.remove_prefix(std::min(length, rest_.size()));
  }
}

void Lexer::advance() {
  startsLine_ = false;
  skipBlanks();
  token_ = rest_.substr(0, tokenLength(rest_));
  rest_.remove_prefix(token_.size());
}

std::string_view Lexer::take() {
  const std::string_view token = token_;
  if (token.empty()) fail("more text");
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail(token);
}

std::string_view Lexer::word() {
  if (token_.empty() || !isWordCharacter(token_[0]) || atNumber()) fail("a name");
  return take();
}

// Bytes outside ASCII, as in a path with accents, come as three octal digits.
std::string Lexer::string() {
  if (!atString()) fail("a string");
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    u8 byte = quoted[at];
    if (byte == '\\') {
      byte = quoted[++at];
      const std::string_view digits = quoted.substr(at, 3);
      const auto [end, error] = std::from_chars(digits.begin(), digits.end(), byte, 8);
      if (error == std::errc{}) at += end - digits.begin() - 1;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

Operand Lexer::literal() {
  const bool negative = accept("-");
  if (!atNumber()) fail("a number");
  std::string_view digits = token_;
  const int prefix = digits.size() > 2 && digits[0] == '0' ? digits[1] | ' ' : 0;
  Operand literal;
  if (prefix == 'f') literal.form = Operand::Float32;
  if (prefix == 'd') literal.form = Operand::Float64;
  const bool hexadecimal = prefix == 'x' || literal.form != Operand::Integer;
  if (hexadecimal) digits.remove_prefix(2);
  if (digits.ends_with('U')) digits.remove_suffix(1);
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), literal.value, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end() ||
      (negative && literal.form != Operand::Integer)) {
    fail("an integer or the bits of a float");
  }
  advance();
  if (negative) literal.value = -literal.value;
  return literal;
}

u64 Lexer::integer(u64 limit) {
  const Operand number = literal();
  if (number.form != Operand::Integer || number.value > limit) fail("a smaller integer");
  return number.value;
}

void Lexer::skipLine() {
  while (!token_.empty() && !startsLine_) advance();
}

void Lexer::skipPast(std::string_view token) {
  while (!accept(token)) take();
}

void Lexer::fail(std::string_view expected) const {
  throw Error(
      fmt::format("PTX line {}: expected {} at '{}'", line_, expected, token_.substr(0, 40)));
}

}  // namespace warpwise::sim::ptx
