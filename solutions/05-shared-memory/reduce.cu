// Add up an array in stages: within a thread, within a warp, within a block, and only then across
// the grid. Each stage is dearer than the one before, and gets far fewer numbers.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "sum.hpp"

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xFFFFFFFF;
constexpr int kThreadsPerBlock = 256;
constexpr int kWarpsPerBlock = kThreadsPerBlock / kWarpSize;
constexpr int kValuesPerThread = 32;

// Every lane must call this. Lane 0 gets the sum.
__device__ float warpSum(float value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(kAllLanes, value, distance);
  }
  return value;
}

// Every thread of the block must call this. Thread 0 gets the sum.
__device__ float blockSum(float value) {
  __shared__ float warpSums[kWarpsPerBlock];
  const int warp = threadIdx.x / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  value = warpSum(value);
  if (lane == 0) warpSums[warp] = value;
  __syncthreads();
  if (warp == 0) value = warpSum(lane < kWarpsPerBlock ? warpSums[lane] : 0.0f);
  return value;
}

__global__ void addToTotal(const float* values, float* total, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  // A thread past the end stays, with a zero: the shuffles and the barrier count on it.
  float sum = 0.0f;
  for (int i = first; i < n; i += threads) sum += values[i];
  sum = blockSum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

void sumArray(const float* values, float* total, int n) {
  // Not in the kernel: the block that cleared the total might start after another had added to it.
  course::check(cudaMemsetAsync(total, 0, sizeof(float)));
  if (n == 0) return;
  const int blocks = course::divideRoundingUp(n, kThreadsPerBlock * kValuesPerThread);
  addToTotal<<<blocks, kThreadsPerBlock>>>(values, total, n);
  course::check(cudaGetLastError());
}
