#include "ceilings/ceilings.hpp"

namespace warpwise {
namespace {

void addCopy(Problem& problem, const std::string& name, Place from, Place to, Random& random) {
  const Shape shape(problem.sizes()["n"]);
  const auto values = random.values(0, 1);
  problem.input(name + "Source", from, shape, values);
  problem.output(name + "Target", to, shape, [=](std::size_t i) { return Expected{values(i)}; });
}

Problem deviceCopy(const Sizes& sizes, Random& random) {
  Problem problem(sizes);
  addCopy(problem, "device", Place::Device, Place::Device, random);
  return problem;
}

Problem copiesBothWays(const Sizes& sizes, Random& random) {
  Problem problem(sizes);
  addCopy(problem, "up", Place::Pinned, Place::Device, random);
  addCopy(problem, "down", Place::Device, Place::Pinned, random);
  return problem;
}

// Each sum is its value times the factor, added up `terms` times.
Problem multiplyAdds(const Sizes& sizes, Random& random) {
  const Shape shape(sizes["n"]);
  const int terms = sizes["terms"];
  const auto values = random.values(1, 2);
  const float factor = random.real(1, 2);
  Problem problem(sizes);
  problem.scalar("factor", factor);
  problem.input("values", Place::Device, shape, values);
  problem.output("sums", Place::Device, shape, [=](std::size_t i) {
    const double sum = static_cast<double>(values(i)) * factor * terms;
    return Expected{sum, roundingBound(terms, sum)};
  });
  return problem;
}

Baseline onGpu(const char* label, const std::string& file) {
  return {.label = label, .target = Target::Gpu, .sources = {"ceilings/" + file}};
}

double bytesCopied(const Sizes& sizes) {
  return 2.0 * sizeof(float) * sizes["n"] * sizes["copies"];
}

}  // namespace

const Ceiling& ceilings::memory() {
  static const Ceiling ceiling{"memory",
                               "B",
                               onGpu("a device copy", "device_copy.cpp"),
                               {deviceCopy, {{"n", 64'000'000}, {"copies", 10}}, "n"},
                               bytesCopied};
  return ceiling;
}

const Ceiling& ceilings::arithmetic() {
  static const Ceiling ceiling{
      "FP32",
      "FLOP",
      onGpu("multiply-adds in registers", "multiply_adds.cu"),
      {multiplyAdds, {{"n", 1 << 24}, {"terms", 8192}}, "n"},
      [](const Sizes& sizes) { return 2.0 * sizes["n"] * sizes["terms"]; }};
  return ceiling;
}

const Ceiling& ceilings::link() {
  static const Ceiling ceiling{"link",
                               "B",
                               onGpu("pinned copies both ways", "copies_both_ways.cpp"),
                               {copiesBothWays, {{"n", 8'000'000}, {"copies", 10}}, "n"},
                               bytesCopied};
  return ceiling;
}

Experiment withTransfers(Experiment experiment, Amount bytes) {
  experiment.variant = "with copies";
  experiment.mode = Mode::TimedWithTransfers;
  experiment.benchmark = false;
  experiment.ceiling = ceilings::link;
  experiment.amount = bytes;
  experiment.simulated.reset();
  return experiment;
}

}  // namespace warpwise
