// A first attempt, and a correct one: x counts rows and y counts columns, in the order of c[i][j].
#include "course/check.hpp"
#include "course/grid.hpp"
#include "gemm.hpp"

// ANCHOR: kernel
__global__ void multiplyCells(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0.0f;
  for (int depth = 0; depth < k; ++depth) sum += a[row * k + depth] * b[depth * n + column];
  c[row * n + column] = sum;
}
// ANCHOR_END: kernel

void sgemm(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const dim3 block(32, 8);
  const dim3 grid(course::divideRoundingUp(m, block.x), course::divideRoundingUp(n, block.y));
  multiplyCells<<<grid, block>>>(a, b, c, m, n, k);
  course::check(cudaGetLastError());
}
