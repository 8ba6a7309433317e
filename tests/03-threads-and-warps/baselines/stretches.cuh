// The batch with each thread on its own stretch of outputs.
#pragma once

#include "convolve_output.cuh"
#include "course/check.hpp"
#include "course/grid.hpp"

static __global__ void stretchKernel(const float* signals, const float* filters, float* results,
                                     int length, int outputs, int stretch) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * stretch;
  for (int output = first; output < min(first + stretch, outputs); ++output) {
    results[output] = convolveOutput(signals, filters, length, output);
  }
}

inline void convolveInStretches(const float* signals, const float* filters, float* results,
                                int length, int outputs, int stretch) {
  const int threads = course::divideRoundingUp(outputs, stretch);
  const int block = min(threads, 256);
  stretchKernel<<<course::divideRoundingUp(threads, block), block>>>(signals, filters, results,
                                                                     length, outputs, stretch);
  course::check(cudaGetLastError());
}
