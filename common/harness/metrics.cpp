#include "harness/metrics.hpp"

#include <algorithm>

namespace warpwise {
namespace {

// A program that counted nothing gets the whole numerator, never a NaN.
double ratio(std::uint64_t numerator, std::uint64_t denominator) {
  return static_cast<double>(numerator) / std::max<std::uint64_t>(denominator, 1);
}

}  // namespace

sim::KernelCounts totalOf(const sim::Report& report) {
  sim::KernelCounts total;
  for (const sim::KernelCounts& kernel : report.kernels) {
    total.launches += kernel.launches;
    total.threads += kernel.threads;
    total.workingThreads += kernel.workingThreads;
    total.counts += kernel.counts;
  }
  return total;
}

namespace metrics {

Metric sectorWaste() {
  return {"sector_waste", "sectors touched for each one needed",
          [](const sim::Report& report, const Problem&) {
            sim::Counts counts = totalOf(report).counts;
            counts.globalLoad += counts.globalStore;
            return ratio(counts.globalLoad.sectors, counts.globalLoad.fewestSectors);
          },
          "Let threads with neighbouring threadIdx.x use neighbouring addresses."};
}

Metric activeLanes() {
  return {"active_lanes", "active lanes in the average warp instruction",
          [](const sim::Report& report, const Problem&) {
            const sim::Counts counts = totalOf(report).counts;
            return ratio(counts.activeLanes, counts.warpInstructions);
          },
          "Do the work in a kernel, in blocks of whole warps, and give each lane a share."};
}

Metric outputsPerThread() {
  return {"outputs_per_thread", "outputs for each working thread",
          [](const sim::Report& report, const Problem& problem) {
            // Threads of launches that follow each other do not work at the same time.
            const sim::KernelCounts total = totalOf(report);
            return ratio(problem.outputCount() * std::max<std::uint64_t>(total.launches, 1),
                         total.workingThreads);
          },
          "Spread the outputs over more threads, all in one launch."};
}

Metric bytesToHost() {
  return {"bytes_to_host", "bytes copied to the host",
          [](const sim::Report& report, const Problem&) { return ratio(report.bytesToHost, 1); },
          "The arrays are on the device already: compute there and leave the result there."};
}

}  // namespace metrics
}  // namespace warpwise
