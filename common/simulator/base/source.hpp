// Lines of the student's source, as small numbers.
#pragma once

#include <string>
#include <string_view>

#include "simulator/base/bits.hpp"

namespace warpwise::sim {

struct SourceLine {
  std::string file;
  int line = 0;
};

using LineId = u32;
constexpr LineId kNoLine = 0;

// Tells how a compiled file was named on the command line, so that findings name it the same way.
void registerSource(const std::string& path);

// kNoLine for line 0 and for library headers (those in an "include" folder), which are not to
// blame.
LineId internLine(std::string_view folder, std::string_view file, int line);
const SourceLine& sourceLine(LineId id);

// "line 12", or "other.cuh:12" when it is not in the same file as `seenFrom`.
std::string describeLine(LineId id, LineId seenFrom = kNoLine);

// A C++ name as the source spells it, without its parameters or enclosing function.
std::string plainName(std::string_view mangled);

}  // namespace warpwise::sim
