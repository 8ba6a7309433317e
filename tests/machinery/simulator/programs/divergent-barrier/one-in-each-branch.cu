// expect: divergent-barrier error
// Two warps wait at different barriers, which a card may take for one.
#include "../support.hpp"

__global__ void handOver(int* out) {
  __shared__ int tile[32];
  int t = threadIdx.x;
  if (t < 32) {
    tile[t] = t;
    __syncthreads();  // <- here
  } else {
    __syncthreads();  // <- here
    out[t - 32] = 1;
  }
}

int main() {
  DeviceArray<int> out(32);
  handOver<<<1, 64>>>(out);
  cudaDeviceSynchronize();
}
