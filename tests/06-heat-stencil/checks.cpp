#include "06-heat-stencil/reference.hpp"

namespace warpwise::heat {
namespace {

std::vector<Sizes> cases(Random& random) {
  return {plate(0, 1),  plate(1, 1),   plate(2, 2),   plate(3, 1),
          plate(5, 0),  plate(5, 1),   plate(7, 2),   plate(17, 3),
          plate(33, 4), plate(64, 37), plate(131, 6), plate(random.integer(34, 60), 9)};
}

// Wide enough for a tile that touches no edge, and long enough for several launches of it.
const std::vector<Sizes> kLargeCases{plate(257, 50), plate(1000, 1), plate(1031, 37),
                                     plate(2052, 24), plate(3073, 2)};

Metric plateCopies() {
  return {"plate_copies", "plate copies' worth of memory traffic a step",
          [](const sim::Report& report, const Problem& problem) {
            constexpr double kSectorBytes = 32;
            const sim::Counts counts = totalOf(report).counts;
            const double copyBytes = problem.essentialBytes();
            return kSectorBytes * (counts.globalLoad.sectors + counts.globalStore.sectors) /
                   (copyBytes * problem.sizes()["steps"]);
          },
          "Take more steps between loading a tile and storing it."};
}

Specification solver(const char* exercise, const Sizes& countedCase, const Metric& traffic,
                     const Race& race) {
  return {.exercise = exercise,
          .driver = "06-heat-stencil/driver.cpp",
          .problem = randomPlate,
          .cases = cases,
          .largeCases = kLargeCases,
          .countedCase = countedCase,
          .metrics = {traffic, metrics::activeLanes(), metrics::bytesToHost()},
          .race = race};
}

const Registration kHeatStep(
    solver("heat-step", plate(192, 4), metrics::sectorWaste(),
           {.workload = {wavyPlate, plate(2048, 200), "n"},
            .baseline = onCpu("the serial solver", "serial.cpp", 10),
            .advice = "Keep the plate on the device, and let threadIdx.x run along a row."}));

const Registration kHeatRegisters(
    solver("heat-registers", plate(256, 16), plateCopies(),
           {.workload = {wavyPlate, plate(4096, 240), "n"},
            .baseline = {.label = "one device copy a step",
                         .target = Target::Gpu,
                         .sources = {"06-heat-stencil/baselines/copy_a_step.cpp"},
                         .problem = copiedPlate},
            .advice = "Take more steps a launch, and keep the patch in registers: an array that "
                      "is indexed by a variable goes to local memory."}));

}  // namespace
}  // namespace warpwise::heat
