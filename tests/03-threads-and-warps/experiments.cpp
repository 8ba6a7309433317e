#include "03-threads-and-warps/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::convolution {
namespace {

Experiment convolutions(const char* id, const char* variant, const char* exercise,
                        const Baseline& rival) {
  return {.id = id,
          .work = "256 convolutions of 4096",
          .variant = variant,
          .sizeName = "pairs",
          .exercise = exercise,
          .race = {.workload = {problem, batch(256, 4096), "pairs"}, .baseline = rival},
          .benchmark = !rival.sources.empty(),
          .serial = baseline("one thread", Target::Cpu, "serial.cpp", {{"pairs", 4}}),
          .fair = baseline("all cores", Target::Cpu, "all_cores.cpp"),
          .ceiling = ceilings::arithmetic,
          .amount = [](const Sizes& s) { return 2.0 * s["pairs"] * s["length"] * s["length"]; },
          .simulated = batch(32, 64)};
}

Experiment onOneWarp() {
  Experiment experiment = convolutions("convolve-one-warp", "one warp", "fill-the-card", {});
  experiment.other = oneWarp(4);
  return experiment;
}

const Publication kThreadScaling({
    onOneWarp(),
    convolutions("convolve-strided", "strided", "fill-the-card", oneWarp(4)),
    convolutions("convolve-coalesced", "coalesced", "coalesce", kStrided),
});

}  // namespace
}  // namespace warpwise::convolution
