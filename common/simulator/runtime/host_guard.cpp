// Watches the host's own accesses, through page faults: to device memory, to freed pinned memory,
// and to pinned or managed memory that work in flight is using.
#include "simulator/runtime/host_guard.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "simulator/runtime/context.hpp"

namespace warpwise::sim {
namespace {

Range wholePages(Range range) {
  return {range.begin - range.begin % pageBytes(), roundUp(range.end, pageBytes())};
}

#ifdef __x86_64__
// A page may hold bytes in flight and bytes that are not. An innocent access is let through by
// opening the page for one instruction. That is slow, so in the end pages are simply left open.
constexpr greg_t kTrapFlag = 0x100;
int stepsLeft = 8192;
thread_local std::array<u64, 2> steppedPages{};  // one instruction may need two

void stepOver(ucontext_t& machine, u64 address) {
  if (stepsLeft == 0) return;
  --stepsLeft;
  steppedPages = {address, steppedPages[0]};
  machine.uc_mcontext.gregs[REG_EFL] |= kTrapFlag;
}

bool isKnownWrite(const ucontext_t& machine) {
  return (machine.uc_mcontext.gregs[REG_ERR] & 2) != 0;
}
#else
void stepOver(ucontext_t&, u64) {}
bool isKnownWrite(const ucontext_t&) { return false; }
#endif

// Returns whether the access races with work in flight.
bool checkAgainstWork(const Scheduler& scheduler, u64 address, bool isWrite) {
  bool pageIsRead = false, pageIsWritten = false, raced = false;
  scheduler.forEachUnordered({}, wholePages({address, address + 1}),
                             [&](const Stream&, AccessKind kind, Range, const auto&) {
                               (kind == AccessKind::Read ? pageIsRead : pageIsWritten) = true;
                             });
  isWrite |= pageIsRead && !pageIsWritten;  // such a page can be read without a fault
  scheduler.forEachUnordered(
      {}, {address, address + 1},
      [&](const Stream& stream, AccessKind kind, Range byte, const UseMap::Use& use) {
        if (raced || (kind == AccessKind::Read && !isWrite)) return;
        raced = true;
        scheduler.reportRace(isWrite ? "The host writes" : "The host reads",
                             CallSite::here().line(), byte, stream, kind, use);
      });
  return raced;
}

void reportForbidden(const Allocation& allocation, u64 address) {
  const LineId line = CallSite::here().line();
  const std::string what =
      describeBytes(address - allocation.range.begin, 1, allocation.describe(line));
  if (!allocation.hostCanReach()) {
    findings().add({Kind::WrongMemorySpace, line,
                    fmt::format("The host touches {}, which is device memory.", what)});
  } else if (allocation.isFreed) {
    findings().add({Kind::UseAfterFree, line,
                    fmt::format("The host touches {}, which was freed at {}.", what,
                                describeLine(allocation.freedAt.line(), line))});
  } else {
    findings().add({Kind::OutOfBounds, line, fmt::format("The host touches {}.", what)});
  }
}

}  // namespace

// Registered memory may share its first and last page with anything, even with the simulator.
Range Scheduler::guardablePages(Range range) const {
  const Allocation* allocation = memory_.near(range.begin);
  if (allocation == nullptr || allocation->isFreed || !allocation->hostCanReach()) return {};
  Range own = wholePages(allocation->range);
  if (allocation->sort == Allocation::Registered) {
    own = {roundUp(allocation->range.begin, pageBytes()),
           allocation->range.end / pageBytes() * pageBytes()};
  }
  const Range pages = wholePages(range) & own;
  return pages.empty() ? Range{} : pages;
}

bool Scheduler::unguard(Range range) const {
  const Range pages = guardablePages(range);
  return !pages.empty() &&
         mprotect(pointerTo(pages.begin), pages.size(), PROT_READ | PROT_WRITE) == 0;
}

void Scheduler::guard(Range range) const {
  const Range pages = guardablePages(range);
  if (pages.empty()) return;
  std::vector<u8> access(pages.size() / pageBytes(), PROT_READ | PROT_WRITE);
  forEachUnordered({}, pages, [&](const Stream&, AccessKind kind, Range used, const UseMap::Use&) {
    for (u64 page = (used.begin - pages.begin) / pageBytes();
         pages.begin + page * pageBytes() < used.end; ++page) {
      access[page] &= kind == AccessKind::Read ? PROT_READ : PROT_NONE;
    }
  });
  for (std::size_t first = 0, end = 0; first < access.size(); first = end) {
    while (end < access.size() && access[end] == access[first]) ++end;
    mprotect(pointerTo(pages.begin + first * pageBytes()), (end - first) * pageBytes(),
             access[first]);
  }
}

bool handleHostFault(u64 address, ucontext_t& machine) {
  Context& state = context();
  const std::lock_guard lock(state.mutex);
  const Allocation* allocation = state.memory.near(address);
  if (allocation == nullptr) return false;
  if (!state.scheduler.unguard({address, address + 1})) {
    reportForbidden(*allocation, address);
    return false;
  }
  // After one finding there is no need to stop at each further access.
  if (checkAgainstWork(state.scheduler, address, isKnownWrite(machine)))
    state.scheduler.unguard(allocation->range);
  else
    stepOver(machine, address);
  return true;
}

bool finishHostStep([[maybe_unused]] ucontext_t& machine) {
#ifdef __x86_64__
  if (steppedPages[0] == 0) return false;
  machine.uc_mcontext.gregs[REG_EFL] &= ~kTrapFlag;
  const std::lock_guard lock(context().mutex);
  for (const u64 address : steppedPages) context().scheduler.guard({address, address + 1});
  steppedPages = {};
  return true;
#else
  return false;
#endif
}

}  // namespace warpwise::sim
