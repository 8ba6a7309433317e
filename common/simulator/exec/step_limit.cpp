// Tells an endless kernel from a long one. The limit is on work done with no sign of progress:
// no thread finishing, and no new global memory reached. It counts steps, not seconds, so the
// verdict is the same on every machine.
#include <fmt/core.h>

#include <cstdlib>

#include "simulator/exec/machine.hpp"

namespace warpwise::sim {
namespace {

// An instruction costs this much, plus one for each lane. That roughly follows the host's time.
constexpr u64 kDispatchCost = 8;
constexpr u64 kDefaultLimit = 3'000'000'000;
constexpr int kProgressGrainBits = 10;

u64 idleLimit() {
  static const u64 limit = [] {
    const char* setting = std::getenv("WARPWISE_PATIENCE");
    const double factor = setting ? std::atof(setting) : 0;
    return factor > 0 ? static_cast<u64>(std::min(factor, 1e6) * kDefaultLimit) : kDefaultLimit;
  }();
  return limit;
}

}  // namespace

void chargeSteps(Warp& warp, const Instruction& instruction) {
  Launch& launch = *warp.launch;
  const LaneMask lanes = warp.path.lanes;
  const u64 work =
      warp.steps * (kDispatchCost + (lanes == kAllLanes ? kWarpSize : std::popcount(lanes)));
  warp.steps = 0;
  launch.idleWork += work;
  warp.block->idleWork += work;
  if (std::max(launch.idleWork, warp.block->idleWork) < idleLimit()) return;
  const char* what = warp.polledAddress != 0
                         ? "still waits for a value that no thread writes"
                         : "is still looping, long after it last reached new memory";
  throw Fault{cudaErrorLaunchTimeout,
              {Kind::Hang, warp.lineOf(instruction),
               fmt::format("{} {}, so {} was stopped.", warp.describe(firstLane(lanes)), what,
                           launch.kernel.name)}};
}

void noteProgress(Warp& warp) { warp.launch->idleWork = warp.block->idleWork = 0; }

// Most launches end before it is worth remembering where they have been.
void noteGlobalAccess(Warp& warp, u64 address) {
  if (warp.block->idleWork < idleLimit() / 16) return;
  if (warp.launch->visited.insert(address >> kProgressGrainBits).second) noteProgress(warp);
}

}  // namespace warpwise::sim
