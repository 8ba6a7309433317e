#include "10-streams/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::smoothing {
namespace {

constexpr int kFrames = 32;
constexpr int kSamples = 1 << 20;

double samples(const Sizes& sizes) { return 1.0 * sizes["frames"] * sizes["n"]; }

Baseline onCpu(const char* label, const std::string& file, int frames) {
  return {.label = label,
          .sources = {"10-streams/baselines/" + file, "10-streams/smooth_driver.cpp"},
          .shortened = Size{"frames", frames},
          .problem = onDevice};
}

Experiment kernelAlone() {
  const Baseline serial = onCpu("one CPU thread", "serial.cpp", 1);
  return {
      .id = "smooth",
      .work = "smooth 2^20 by 63 taps",
      .exercise = "constant-taps",
      .each = "frames",
      .race = {.workload = {onDevice, pipeline(kFrames, kSamples), "frames"}, .baseline = serial},
      .benchmark = true,
      .serial = serial,
      .fair = onCpu("all cores", "all_cores.cpp", kFrames),
      .ceiling = ceilings::arithmetic,
      .amount = [](const Sizes& sizes) { return 2 * 63 * samples(sizes); },
      .simulated = frames(8, 1024)};
}

Experiment overlapping() {
  Experiment experiment = kernelAlone();
  experiment.id = "smooth-overlap";
  experiment.variant = "overlapped";
  experiment.exercise = "overlap";
  experiment.race.workload.problem = hostToHost;
  experiment.race.baseline = kOneStream;
  experiment.ceiling = ceilings::link;
  experiment.amount = [](const Sizes& sizes) { return 2 * sizeof(float) * samples(sizes); };
  experiment.simulated = pipeline(8, 1024);
  return experiment;
}

Experiment onOneStream() {
  Experiment experiment = overlapping();
  experiment.id = "smooth-one-stream";
  experiment.variant = "one stream";
  experiment.other = kOneStream;
  experiment.benchmark = false;
  return experiment;
}

const Publication kSmoothing({kernelAlone(), onOneStream(), overlapping()});

}  // namespace
}  // namespace warpwise::smoothing
