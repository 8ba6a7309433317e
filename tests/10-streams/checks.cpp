#include "10-streams/reference.hpp"

namespace warpwise::smoothing {
namespace {

// Round the radius and the window, where both ends of the signal are in reach at once.
std::vector<Sizes> signals(Random& random) {
  std::vector<Sizes> cases;
  for (const int n : {0, 1, 5, 31, 32, 63, 257, 1031, random.integer(2000, 4000)}) {
    cases.push_back(frames(1, n));
  }
  return cases;
}

// Fewer frames than streams, and counts that no usual number of streams divides.
std::vector<Sizes> batches(Random& random) {
  return {pipeline(0, 8),   pipeline(1, 1),   pipeline(2, 31),
          pipeline(3, 257), pipeline(37, 19), pipeline(random.integer(9, 13), 131)};
}

Metric loadsPerOutput() {
  return {"loads_per_output", "global loads for each output",
          [](const sim::Report& report, const Problem& problem) {
            return kWarpSize * totalOf(report).counts.globalLoad.requests / problem.outputCount();
          },
          "The 63 samples are all that a thread needs to load: keep the taps in constant memory."};
}

Metric overlapped(const char* name, const std::string& copies, std::uint64_t sim::Report::*part,
                  std::uint64_t sim::Report::*whole) {
  return {name, "percent of the " + copies + " can run beside a kernel",
          [=](const sim::Report& report, const Problem&) {
            return report.*whole == 0 ? 0.0 : 100.0 * (report.*part) / (report.*whole);
          },
          "Put neighbouring frames on different streams, copy with cudaMemcpyAsync, and wait only "
          "at the end."};
}

const Registration kConstantTaps({
    .exercise = "constant-taps",
    .driver = "10-streams/smooth_driver.cpp",
    .problem = onDevice,
    .cases = signals,
    .largeCases = {frames(1, (1 << 20) + 3)},
    .countedCase = frames(1, 8192),
    .metrics = {loadsPerOutput(), metrics::activeLanes(), metrics::bytesToHost()},
});

const Registration kOverlap({
    .exercise = "overlap",
    .driver = "10-streams/frames_driver.cu",
    .problem = hostToHost,
    .cases = batches,
    .largeCases = {pipeline(7, (1 << 18) + 3)},
    .countedCase = pipeline(32, 128),
    .metrics = {overlapped("overlapped_uploads", "uploads", &sim::Report::overlappedBytesToDevice,
                           &sim::Report::bytesToDevice),
                overlapped("overlapped_downloads", "downloads", &sim::Report::overlappedBytesToHost,
                           &sim::Report::bytesToHost)},
    .race = {.workload = {hostToHost, pipeline(32, 1 << 20), "frames"},
             .baseline = kOneStream,
             .advice = "Use at least three streams, and wait only after everything is queued.",
             .calibrate = balanceKernelWithCopy},
});

}  // namespace
}  // namespace warpwise::smoothing
