#include "03-threads-and-warps/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::convolution {
namespace {

Experiment convolutions(const char* id, const char* variant, const char* exercise,
                        const Baseline& rival) {
  return {.id = id,
          .work = "256 convolutions of 1024",
          .variant = variant,
          .sizeName = "pairs",
          .exercise = exercise,
          .race = {.workload = {problem, batch(256, 1024), "pairs"}, .baseline = rival},
          .benchmark = !rival.sources.empty(),
          .serial = baseline("one thread", Target::Cpu, "serial.cpp", {{"pairs", 32}}),
          .fair = baseline("all cores", Target::Cpu, "all_cores.cpp"),
          .ceiling = ceilings::arithmetic,
          .amount = [](const Sizes& s) { return 2.0 * s["pairs"] * s["length"] * s["length"]; },
          .simulated = batch(32, 64)};
}

Experiment onOneWarp() {
  Experiment experiment = convolutions("convolve-one-warp", "one warp", "fill-the-card", {});
  experiment.other = kOneWarp;
  return experiment;
}

const Publication kThreadScaling({
    onOneWarp(),
    convolutions("convolve-strided", "strided", "fill-the-card", kOneWarp),
    convolutions("convolve", "coalesced", "coalesce", kStrided),
});

}  // namespace
}  // namespace warpwise::convolution
