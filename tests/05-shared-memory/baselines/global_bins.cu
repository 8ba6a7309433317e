// One sample a thread, counted straight into global memory.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "histogram.hpp"

__global__ void countGlobally(const unsigned char* samples, unsigned* counts, int n) {
  const int sample = blockIdx.x * blockDim.x + threadIdx.x;
  if (sample < n) atomicAdd(&counts[samples[sample]], 1u);
}

void countSamples(const unsigned char* samples, unsigned* counts, int n) {
  constexpr int kThreads = 256;
  course::check(cudaMemsetAsync(counts, 0, kBins * sizeof(unsigned)));
  countGlobally<<<course::divideRoundingUp(n, kThreads), kThreads>>>(samples, counts, n);
  course::check(cudaGetLastError());
}
