#pragma once

#include <algorithm>

#include "smooth.hpp"

inline float smoothOne(const float* taps, const float* signal, int n, int i) {
  float sum = 0.0f;
  for (int tap = std::max(0, kRadius - i); tap < std::min(kTaps, n + kRadius - i); ++tap) {
    sum += taps[tap] * signal[i + tap - kRadius];
  }
  return sum;
}
