#include "harness/diagnostics.hpp"

#include <cstdlib>
#include <sstream>

namespace warpwise {
namespace {

// The text from after `marker` to the first of `stops`.
std::optional<std::string> textAfter(const std::string& text, std::string_view marker,
                                     const char* stops = "\n") {
  const std::size_t found = text.find(marker);
  if (found == std::string::npos) return std::nullopt;
  const std::size_t start = found + marker.size();
  return text.substr(start, text.find_first_of(stops, start) - start);
}

// GCC and clang write `file:12:3:` and nvcc writes `file(12):`.
int lineNamedIn(const std::string& output, const std::string& source) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const auto place = textAfter(line, source);
    const int number = place && !place->empty() ? std::atoi(place->c_str() + 1) : 0;
    if (number > 0) return number;
  }
  return 0;
}

}  // namespace

Evidence explainBuildFailure(const std::string& output, const std::string& source) {
  Finding finding{.kind = "compile-error", .file = source};
  if (const auto symbol = textAfter(output, "undefined reference to `", "'")) {
    finding.message = "Nothing defines " + *symbol + ".";
    finding.cure = "Give the function exactly the name and parameters of its declaration.";
    return {.findings = {finding}};
  }
  const std::size_t error = output.find("error: ");
  const std::size_t start = error == std::string::npos ? 0 : output.rfind('\n', error) + 1;
  const std::string fromFirstError = output.substr(start);
  // An error inside a header names the source before it, as the includer, or in a later note.
  finding.line = lineNamedIn(fromFirstError, source);
  if (finding.line == 0) finding.line = lineNamedIn(output, source);
  finding.message = textAfter(output, "error: ").value_or("The file does not compile.");
  return {.findings = {finding}, .output = fromFirstError};
}

std::optional<std::string> unsupportedFeature(const std::string& output) {
  return textAfter(output, "needs a real GPU: ", "\"\n");
}

bool isStricterThanNvcc(const std::string& output) {
  return output.find("[-Werror,") != std::string::npos;
}

}  // namespace warpwise
