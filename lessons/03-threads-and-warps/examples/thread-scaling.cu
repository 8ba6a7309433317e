// Times your answer to share-the-work on more and more threads. It needs a GPU.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "../share-the-work.cu"  // NOLINT(bugprone-suspicious-include)
#include "batch.hpp"

constexpr int kLength = 512;
constexpr int kMostPairs = 2048;

// Few threads get few pairs, or this would take minutes.
double pairsPerMillisecond(const Batch& batch, int threads) {
  const int pairs = std::min(threads, kMostPairs);
  double best = 0;
  for (int attempt = 0; attempt < 2; ++attempt) {  // the first call also loads the kernel
    const auto start = std::chrono::steady_clock::now();
    convolveOnThreads(batch.signals.data(), batch.filters.data(), batch.results.data(), pairs,
                      kLength, threads);
    course::check(cudaDeviceSynchronize());
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, pairs / time.count());
  }
  return best;
}

int main() try {
  const Batch batch(kMostPairs, kLength);
  const double alone = pairsPerMillisecond(batch, 1);
  std::puts("threads  pairs a ms  speedup");
  for (int threads = 1; threads <= 1 << 21; threads *= 2) {
    const double rate = threads == 1 ? alone : pairsPerMillisecond(batch, threads);
    std::printf("%7d  %10.3f  %7.1f\n", threads, rate, rate / alone);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
