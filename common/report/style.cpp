#include "report/style.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace warpwise::report {
namespace {

constexpr std::size_t kLongestLine = 300;

// A student's output must not be able to move the cursor and paint over a verdict.
std::string harmless(std::string text) {
  std::erase(text, '\r');
  const auto isControl = [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; };
  std::replace_if(text.begin(), text.end(), isControl, '?');
  return text;
}

}  // namespace

Style::Style(int descriptor) {
  winsize window{};
  if (ioctl(descriptor, TIOCGWINSZ, &window) != 0) return;
  if (window.ws_col > 0) columns_ = std::min<std::size_t>(columns_, window.ws_col);
  const char* noColour = std::getenv("NO_COLOR");
  coloured_ = noColour == nullptr || *noColour == '\0';
}

std::string Style::paint(Colour colour, const std::string& text) const {
  return coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text) : text;
}

std::string Style::paragraph(const std::string& text, std::size_t indent) const {
  const std::string margin(indent, ' ');
  std::string lines;
  std::string line;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!line.empty() && indent + widthOf(line) + 1 + widthOf(word) > columns_) {
      lines += margin + line + '\n';
      line.clear();
    }
    line += (line.empty() ? "" : " ") + harmless(word);
  }
  return lines + margin + line + '\n';
}

std::size_t widthOf(const std::string& text) {
  const auto startsCharacter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(text.begin(), text.end(), startsCharacter);
}

std::string excerpt(const std::string& text, std::size_t indent, std::size_t mostLines) {
  const std::string margin(indent, ' ');
  std::string shown;
  std::istringstream lines(text);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    if (++count > mostLines) return shown + margin + "[...]\n";
    shown += margin + harmless(line.substr(0, kLongestLine)) + '\n';
  }
  return shown;
}

}  // namespace warpwise::report
