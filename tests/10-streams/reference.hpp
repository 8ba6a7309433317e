// Frames of `n` samples, each smoothed on its own.
#pragma once

#include "harness/specification.hpp"

namespace warpwise::smoothing {

// From and to device memory.
Problem onDevice(const Sizes& sizes, Random& random);
// From and to pinned host memory, through a kernel of `passes` passes.
Problem hostToHost(const Sizes& sizes, Random& random);

// Sets `passes` so that the kernel takes about as long as one copy on this card.
Sizes balanceKernelWithCopy(const Sizes& sizes, const Stopwatch& timeOneStream);

inline Sizes frames(int count, int n) { return {{"frames", count}, {"n", n}}; }
inline Sizes pipeline(int count, int n) { return frames(count, n).with({"passes", 1}); }

inline const Baseline kOneStream{
    .label = "one stream",
    .target = Target::Gpu,
    .sources = {"10-streams/baselines/one_stream.cpp", "10-streams/frames_driver.cu"}};

}  // namespace warpwise::smoothing
