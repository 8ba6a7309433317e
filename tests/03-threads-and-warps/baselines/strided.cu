#include "stretches.cuh"

void convolveBatch(const float* signals, const float* filters, float* results, int pairs,
                   int length) {
  convolveInStretches(signals, filters, results, length, pairs * outputsPerPair(length), 16);
}
