// The batch on as many threads as the caller asks for, so that we can see what threads are worth.
#include "convolve_on_threads.hpp"
#include "convolve_output.cuh"
#include "course/check.hpp"
#include "course/grid.hpp"

constexpr int kThreadsPerBlock = 256;

__global__ void convolveShares(const float* signals, const float* filters, float* results,
                               int length, int outputs, int threads) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;  // launched only because blocks come whole
  // Rounded up, so that the shares cover everything. The last ones may be short, or empty.
  const int share = course::divideRoundingUp(outputs, threads);
  const int end = min((thread + 1) * share, outputs);
  for (int output = thread * share; output < end; ++output) {
    results[output] = convolveOutput(signals, filters, length, output);
  }
}

void convolveOnThreads(const float* signals, const float* filters, float* results, int pairs,
                       int length, int threads) {
  const int outputs = pairs * outputsPerPair(length);
  const int blocks = course::divideRoundingUp(threads, kThreadsPerBlock);
  convolveShares<<<blocks, kThreadsPerBlock>>>(signals, filters, results, length, outputs, threads);
  course::check(cudaGetLastError());
}
