// Where the host program is. Taking a call site is cheap; its line is looked up only for a finding.
#pragma once

#include "simulator/base/source.hpp"

namespace warpwise::sim {

class CallSite {
 public:
  // Also works in a signal handler, where it starts at the instruction that faulted.
  static CallSite here();
  // The same, without its innermost frame.
  CallSite caller() const;
  // The innermost line that is the student's, so a call through a library header finds its caller.
  LineId line() const;

 private:
  std::array<u32, 24> frames_{};  // addresses within the executable, innermost first
};

// The line of an address in the executable, from its DWARF 4 line tables.
LineId executableLine(u64 address);

}  // namespace warpwise::sim
