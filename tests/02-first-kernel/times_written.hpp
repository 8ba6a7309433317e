// Threads that repeat each other's work give the right answer, so only a count can refuse them.
#pragma once

#include "harness/metrics.hpp"

namespace warpwise::metrics {

// For outputs of floats. Each request is rounded up to whole sectors, so the limit needs slack.
inline Metric timesWritten() {
  return {"times_written", "stores for each output",
          [](const sim::Report& report, const Problem& problem) {
            constexpr double kFloatsPerSector = 8;
            return kFloatsPerSector * totalOf(report).counts.globalStore.fewestSectors /
                   problem.outputCount();
          },
          "Give each output to one thread, and let whole warps store. Does a loop step over less "
          "than the whole grid?"};
}

}  // namespace warpwise::metrics
