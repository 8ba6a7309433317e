#include "cpu_smoother.hpp"

static const float* currentTaps;

void setTaps(const float* taps) { currentTaps = taps; }

void smooth(const float* signal, float* smoothed, int n) {
  for (int i = 0; i < n; ++i) smoothed[i] = smoothOne(currentTaps, signal, n, i);
}
