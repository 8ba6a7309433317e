#include "stretches.cuh"

void convolveBatch(const float* signals, const float* filters, float* results, int pairs,
                   int length) {
  const int outputs = pairs * outputsPerPair(length);
  convolveInStretches(signals, filters, results, length, outputs,
                      course::divideRoundingUp(outputs, 32));
}
