#include "10-streams/reference.hpp"

#include <algorithm>
#include <cmath>

#include "../../lessons/10-streams/smooth.hpp"

namespace warpwise::smoothing {
namespace {

Problem smoothing(const Sizes& sizes, Random& random, Place place, const char* input,
                  const char* output) {
  const int n = sizes["n"];
  const Shape shape(sizes["frames"], n);
  const auto taps = random.values(-0.5, 1);
  const auto signal = random.values(-1, 2);
  const auto withTaps = [=](auto weight) -> Reference {
    return [=](std::size_t index) {
      const int i = index % n;
      return sumOfProducts(kTaps, [&](int tap) {
        const int sample = i + tap - kRadius;
        if (sample < 0 || sample >= n) return 0.0;
        return static_cast<double>(weight(tap)) * signal(index - i + sample);
      });
    };
  };
  Problem problem(sizes);
  problem.input("taps", Place::Pageable, kTaps, taps);
  problem.input(input, place, shape, signal);
  problem.output(output, place, shape, withTaps(taps)).lookalikes = {
      {withTaps([=](int tap) { return taps(kTaps - 1 - tap); }),
       "The taps are applied in reverse: tap 0 belongs to the earliest sample."},
      {withTaps([](int) { return 0.0; }), "Every output is zero: do the taps reach the kernel?"}};
  return problem;
}

}  // namespace

Problem onDevice(const Sizes& sizes, Random& random) {
  return smoothing(sizes, random, Place::Device, "signal", "smoothed");
}

Problem hostToHost(const Sizes& sizes, Random& random) {
  Problem problem = smoothing(sizes, random, Place::Pinned, "hostInput", "hostOutput");
  for (const char* name : {"deviceInput", "deviceOutput"}) {
    problem.scratch(name, Place::Device, Shape(sizes["frames"], sizes["n"]));
  }
  return problem;
}

// On one stream a frame takes two copies plus its passes, so two timings give both unknowns.
Sizes balanceKernelWithCopy(const Sizes& sizes, const Stopwatch& timeOneStream) {
  constexpr int kMorePasses = 8;
  constexpr long kMostPasses = 64;
  const Sizes trial = sizes.with({"frames", std::min(sizes["frames"], 8)});
  const double light = timeOneStream(trial.with({"passes", 1}));
  const double pass =
      (timeOneStream(trial.with({"passes", 1 + kMorePasses})) - light) / kMorePasses;
  const double copy = (light - pass) / 2;
  return sizes.with(
      {"passes", static_cast<int>(std::clamp(std::lround(copy / pass), 1L, kMostPasses))});
}

}  // namespace warpwise::smoothing
