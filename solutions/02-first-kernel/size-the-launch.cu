// A multiplication table, one thread to a cell. The kernel is written; the launch is yours.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "product_table.hpp"

__global__ void tableKernel(const float* a, const float* b, float* table, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) table[row * columns + column] = a[row] * b[column];
}

void productTable(const float* a, const float* b, float* table, int rows, int columns) {
  if (rows == 0 || columns == 0) return;  // a launch of no blocks is an error
  // 256 threads, wide in x because x runs along a row, where neighbours are neighbours in memory.
  const dim3 block(32, 8);
  // The kernel takes its column from x and its row from y, so the columns come first.
  const dim3 grid(course::divideRoundingUp(columns, block.x),
                  course::divideRoundingUp(rows, block.y));
  tableKernel<<<grid, block>>>(a, b, table, rows, columns);
  course::check(cudaGetLastError());
}
