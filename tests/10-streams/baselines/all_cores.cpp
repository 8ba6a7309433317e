#include <array>

#include "cpu_smoother.hpp"

static const float* currentTaps;

void setTaps(const float* taps) { currentTaps = taps; }

// Away from the ends, a block of sums stays in SIMD registers through all the taps.
void smooth(const float* signal, float* smoothed, int n) {
  constexpr int kBlock = 64;
#pragma omp parallel for
  for (int first = 0; first < n; first += kBlock) {
    if (first < kRadius || first + kBlock + kRadius > n) {
      for (int i = first; i < std::min(first + kBlock, n); ++i) {
        smoothed[i] = smoothOne(currentTaps, signal, n, i);
      }
      continue;
    }
    std::array<float, kBlock> sums{};
    for (int tap = 0; tap < kTaps; ++tap) {
      const float* samples = signal + first + tap - kRadius;
#pragma GCC unroll 64
      for (int i = 0; i < kBlock; ++i) sums[i] += currentTaps[tap] * samples[i];
    }
    std::copy(sums.begin(), sums.end(), smoothed + first);
  }
}
