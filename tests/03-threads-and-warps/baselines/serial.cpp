#include <algorithm>

#include "convolve.hpp"

void convolveBatch(const float* signals, const float* filters, float* results, int pairs,
                   int length) {
  for (int pair = 0; pair < pairs; ++pair, signals += length, filters += length) {
    for (int k = 0; k < outputsPerPair(length); ++k) {
      float sum = 0.0f;
      for (int j = std::max(0, k - length + 1); j <= std::min(k, length - 1); ++j) {
        sum += signals[j] * filters[k - j];
      }
      *results++ = sum;
    }
  }
}
