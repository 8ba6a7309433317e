// A GPU thread is slow; a GPU is fast because it keeps tens of thousands of them going.
// Give each thread a short stretch of neighbouring outputs, and launch as many as that takes.
#include "convolve_output.cuh"
#include "course/check.hpp"
#include "course/grid.hpp"

constexpr int kThreadsPerBlock = 256;
constexpr int kOutputsPerThread = 16;

__global__ void convolveStretches(const float* signals, const float* filters, float* results,
                                  int length, int outputs) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int first = thread * kOutputsPerThread;
  // The last stretch may be short, and threads after it get an empty one.
  const int end = min(first + kOutputsPerThread, outputs);
  for (int output = first; output < end; ++output) {
    results[output] = convolveOutput(signals, filters, length, output);
  }
}

void convolveBatch(const float* signals, const float* filters, float* results, int pairs,
                   int length) {
  const int outputs = pairs * outputsPerPair(length);
  if (outputs == 0) return;
  // The grid grows with the work. The card runs as many blocks as fit and queues the others.
  const int blocks = course::divideRoundingUp(outputs, kThreadsPerBlock * kOutputsPerThread);
  convolveStretches<<<blocks, kThreadsPerBlock>>>(signals, filters, results, length, outputs);
  course::check(cudaGetLastError());
}
