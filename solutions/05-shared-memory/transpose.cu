// A transpose reads rows and writes columns, so one of the two is strided. Turn each tile round in
// shared memory instead, where a column need cost no more than a row.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "transpose.hpp"

constexpr int kTile = 32;
constexpr int kWarpsPerBlock = 8;

__global__ void transposeTiles(const float* matrix, float* transposed, int rows, int columns) {
  // The spare column starts each row one bank further on, so a column lies in 32 different banks.
  __shared__ float tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile;
  const int left = blockIdx.x * kTile;
  const int lane = threadIdx.x;

  for (int line = 0; line < kTile; line += kWarpsPerBlock) {
    const int y = line + threadIdx.y;
    if (top + y < rows && left + lane < columns) {
      tile[y][lane] = matrix[(top + y) * columns + left + lane];
    }
  }
  // A column of the tile holds values that every warp of the block has loaded.
  __syncthreads();
  // The lanes now run down the tile, which is along a row of the result.
  for (int line = 0; line < kTile; line += kWarpsPerBlock) {
    const int x = line + threadIdx.y;
    if (left + x < columns && top + lane < rows) {
      transposed[(left + x) * rows + top + lane] = tile[lane][x];
    }
  }
}

void transpose(const float* matrix, float* transposed, int rows, int columns) {
  if (rows == 0 || columns == 0) return;
  const dim3 tiles(course::divideRoundingUp(columns, kTile), course::divideRoundingUp(rows, kTile));
  transposeTiles<<<tiles, dim3(kTile, kWarpsPerBlock)>>>(matrix, transposed, rows, columns);
  course::check(cudaGetLastError());
}
