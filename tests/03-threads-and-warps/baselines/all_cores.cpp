#include <algorithm>
#include <array>
#include <vector>

#include "convolve.hpp"

// A block of sums stays in SIMD registers while the signal streams past. Zeros on either side of
// the filter spare the inner loop its bounds.
void convolveBatch(const float* signals, const float* filters, float* results, int pairs,
                   int length) {
  constexpr int kBlock = 64;
  const int outputs = outputsPerPair(length);
#pragma omp parallel for
  for (int pair = 0; pair < pairs; ++pair) {
    std::vector<float> padded(length + 2 * kBlock);
    std::copy_n(filters + pair * length, length, padded.begin() + kBlock);
    const float* signal = signals + pair * length;
    for (int first = 0; first < outputs; first += kBlock) {
      std::array<float, kBlock> sums{};
      for (int j = std::max(0, first - length + 1); j < std::min(first + kBlock, length); ++j) {
        const float* taps = &padded[kBlock + first - j];
#pragma GCC unroll 64
        for (int k = 0; k < kBlock; ++k) sums[k] += signal[j] * taps[k];
      }
      std::copy_n(sums.begin(), std::min(kBlock, outputs - first),
                  results + pair * outputs + first);
    }
  }
}
