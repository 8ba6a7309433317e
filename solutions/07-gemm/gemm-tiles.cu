// A block computes one tile of c, and fetches each element of a and b that it needs only once.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "gemm.hpp"

constexpr int kTile = 32;

// Zeros beyond the edges add nothing to a sum, so a ragged tile needs no loop of its own.
__device__ float elementOrZero(const float* matrix, int rows, int columns, int row, int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void multiplyTiles(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float aTile[kTile][kTile];
  __shared__ float bTile[kTile][kTile];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * kTile + x;
  const int row = blockIdx.y * kTile + y;

  // A thread outside c stays to the end: it loads elements that the others need.
  float sum = 0.0f;
  for (int start = 0; start < k; start += kTile) {
    aTile[y][x] = elementOrZero(a, m, k, row, start + x);
    bTile[y][x] = elementOrZero(b, k, n, start + y, column);
    __syncthreads();  // nobody reads the tiles until they are whole
    for (int depth = 0; depth < kTile; ++depth) sum += aTile[y][depth] * bTile[depth][x];
    __syncthreads();  // nobody refills them while others still read
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;  // a launch of no blocks is an error
  const dim3 grid(course::divideRoundingUp(n, kTile), course::divideRoundingUp(m, kTile));
  multiplyTiles<<<grid, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
  course::check(cudaGetLastError());
}
