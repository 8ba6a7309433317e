// Convolves one large batch, for a profiler to watch. Link it with any answer to convolveBatch().
#include <cstdio>

#include "batch.hpp"

constexpr int kPairs = 2048;
constexpr int kLength = 1024;

int main() try {
  const Batch batch(kPairs, kLength);
  convolveBatch(batch.signals.data(), batch.filters.data(), batch.results.data(), kPairs, kLength);
  course::check(cudaDeviceSynchronize());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
