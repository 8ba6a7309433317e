#include "course/check.hpp"
#include "harness/runner/drive.hpp"

constexpr int kThreadsPerBlock = 256;
// Independent sums, so that a thread need not wait for its last result.
constexpr int kSumsPerThread = 4;

__global__ void addProducts(const float4* values, float4* sums, float factor, int terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 value = values[i];
  float4 sum = make_float4(0, 0, 0, 0);
#pragma unroll 64
  for (int term = 0; term < terms; ++term) {
    sum.x = fmaf(value.x, factor, sum.x);
    sum.y = fmaf(value.y, factor, sum.y);
    sum.z = fmaf(value.z, factor, sum.z);
    sum.w = fmaf(value.w, factor, sum.w);
  }
  sums[i] = sum;
}

// n is a power of two, so the blocks cover it exactly.
void warpwise::drive(const Call& call) {
  addProducts<<<call.size("n") / (kThreadsPerBlock * kSumsPerThread), kThreadsPerBlock>>>(
      call.array<float4>("values"), call.array<float4>("sums"), call.scalar("factor"),
      call.size("terms"));
  course::check(cudaGetLastError());
}
