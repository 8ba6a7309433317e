/// @file
/// One output of the batch, supplied so that the exercises are only about who computes which.
#pragma once

#include "convolve.hpp"

/// Element `output` of convolveBatch()'s `results`, counted across all pairs.
__device__ inline float convolveOutput(const float* signals, const float* filters, int length,
                                       int output) {
  const int pair = output / outputsPerPair(length);
  const int k = output % outputsPerPair(length);
  const float* signal = signals + pair * length;
  const float* filter = filters + pair * length;
  float sum = 0.0f;
  // All threads start at j = 0 and skip the terms that they lack, so a warp stays on one j.
  for (int j = 0; j < length; ++j) {
    if (j <= k && k - j < length) sum += signal[j] * filter[k - j];
  }
  return sum;
}
