#include "simulator/base/call_site.hpp"

#include <link.h>
#include <unwind.h>

namespace warpwise::sim {
namespace {

struct Executable {
  u64 bias = 0;
  Range code;
};

Executable findExecutable() {
  Executable found;
  const auto first = [](dl_phdr_info* object, std::size_t, void* result) {
    auto& executable = *static_cast<Executable*>(result);
    executable.bias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; ++i) {
      const auto& segment = object->dlpi_phdr[i];
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      executable.code = {segment.p_vaddr, segment.p_vaddr + segment.p_memsz};
    }
    return 1;  // the executable is always listed first
  };
  dl_iterate_phdr(first, &found);
  return found;
}

}  // namespace

CallSite CallSite::here() {
  static const Executable executable = findExecutable();
  struct Walk {
    CallSite site;
    std::size_t depth = 0;
  } walk;
  const auto visit = [](_Unwind_Context* frame, void* state) {
    auto& [site, depth] = *static_cast<Walk*>(state);
    int faulted = 0;
    u64 address = _Unwind_GetIPInfo(frame, &faulted) - executable.bias;
    if (faulted == 0) --address;  // a return address lies just past its call
    if (executable.code.contains(address)) site.frames_[depth++] = address;
    return depth < site.frames_.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &walk);
  return walk.site;
}

CallSite CallSite::caller() const {
  CallSite outer;
  std::copy(frames_.begin() + 1, frames_.end(), outer.frames_.begin());
  return outer;
}

LineId CallSite::line() const {
  for (const u32 address : frames_) {
    if (address == 0) break;
    if (const LineId line = executableLine(address)) return line;
  }
  return kNoLine;
}

}  // namespace warpwise::sim
