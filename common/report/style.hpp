// Colour and line breaking for a terminal.
#pragma once

#include <string>

namespace warpwise::report {

enum class Colour { Red = 31, Green = 32, Yellow = 33, Bold = 1 };

class Style {
 public:
  // Plain text, 100 columns wide.
  Style() = default;
  // Colour only on a terminal, and not under NO_COLOR.
  explicit Style(int descriptor);

  std::string paint(Colour colour, const std::string& text) const;
  // Broken at spaces to fit the terminal, each line indented and ended.
  std::string paragraph(const std::string& text, std::size_t indent = 0) const;

 private:
  bool coloured_ = false;
  std::size_t columns_ = 100;
};

// In characters, not bytes.
std::size_t widthOf(const std::string& text);

// The first `mostLines` lines, indented, with control characters made harmless.
std::string excerpt(const std::string& text, std::size_t indent, std::size_t mostLines);

}  // namespace warpwise::report
