// Several steps a launch, with the plate held in registers.
//
// One step a launch moves the whole plate through memory for a few additions a cell. Here a block
// loads a tile once, steps it many times and stores it once. Cells beyond the tile are unknown, so
// each step spoils one more ring of cells along its rim. That halo is never stored: tiles overlap,
// and what one tile spoils another computes correctly.
//
// A thread keeps a patch of the tile, one float4 a row. The 32 patches of a warp lie side by side
// and trade columns by shuffle; the warps lie one above another and trade rows in shared memory.
#include <algorithm>
#include <limits>

#include "course/check.hpp"
#include "course/grid.hpp"
#include "heat.hpp"

namespace {

using course::divideRoundingUp;

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kPatchColumns = 4;
constexpr int kPatchRows = 16;
constexpr int kTileColumns = kWarpSize * kPatchColumns;
constexpr int kMaxWarps = 8;
constexpr int kMaxThreads = kMaxWarps * kWarpSize;

using Patch = float4[kPatchRows];

// How overlapping tiles cover the plate along one direction.
struct Axis {
  int tileSize;
  int halo;

  int tileCount(int n) const {
    return n <= tileSize ? 1 : divideRoundingUp(n - 2 * halo, tileSize - 2 * halo);
  }
  __device__ int start(int tile) const { return tile * (tileSize - 2 * halo); }
  // Each index has one owner. The plate's edges are fixed, so tiles need no halo on those sides.
  __device__ bool owns(int tile, int index, int n) const {
    const int end = start(tile) + tileSize;
    return index >= (tile == 0 ? 0 : start(tile) + halo) && index < (end >= n ? n : end - halo);
  }
};

struct Tiling {
  Axis rows;
  Axis columns;
};

// Columns past the end of a row repeat earlier ones. Behind the fixed edge, they affect nothing.
template <bool kAligned>
__device__ float4 loadFour(const float* plate, int n, int row, int column) {
  const float* cells = plate + row * n;
  if (kAligned) return *reinterpret_cast<const float4*>(cells + min(column, n - kPatchColumns));
  return {cells[min(column, n - 1)], cells[min(column + 1, n - 1)], cells[min(column + 2, n - 1)],
          cells[min(column + 3, n - 1)]};
}

template <bool kAligned>
__device__ void storeFour(float* plate, int n, int row, int column, float4 four) {
  float* cells = plate + (row * n + column);
  if (kAligned) {
    *reinterpret_cast<float4*>(cells) = four;
    return;
  }
  cells[0] = four.x;
  if (column + 1 < n) cells[1] = four.y;
  if (column + 2 < n) cells[2] = four.z;
  if (column + 3 < n) cells[3] = four.w;
}

__device__ float4 add(float4 a, float4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

// Each cell's neighbour in the row. The outermost lanes get a wrong one, which spoils the halo.
__device__ float4 westOf(float4 four) {
  return {__shfl_up_sync(kAllLanes, four.w, 1), four.x, four.y, four.z};
}
__device__ float4 eastOf(float4 four) {
  return {four.y, four.z, four.w, __shfl_down_sync(kAllLanes, four.x, 1)};
}

__device__ bool isEdge(int index, int n) { return index == 0 || index == n - 1; }

// Computing `next` even for a fixed cell lets the compiler use a predicate instead of a branch.
__device__ float stepCell(float centre, float neighbours, float coefficient, bool fixed) {
  const float next = fmaf(coefficient, fmaf(-4.0f, centre, neighbours), centre);
  return fixed ? centre : next;
}

// East plus south of one cell is north plus west of the cell diagonally below it. Using each such
// sum twice takes a cell from five floating-point instructions to four.
__device__ void stepPatch(Patch& patch, float4 above, float4 below, int firstRow, int column, int n,
                          float coefficient) {
  float4 northWest = add(above, westOf(patch[0]));
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    const bool last = row == kPatchRows - 1;
    const bool edgeRow = (row == 0 || last) && isEdge(firstRow + row, n);
    const float4 centre = patch[row];
    const float4 southEast = add(last ? below : patch[row + 1], eastOf(centre));
    const float4 sum = add(northWest, southEast);
    patch[row] = {stepCell(centre.x, sum.x, coefficient, edgeRow || isEdge(column, n)),
                  stepCell(centre.y, sum.y, coefficient, edgeRow || isEdge(column + 1, n)),
                  stepCell(centre.z, sum.z, coefficient, edgeRow || isEdge(column + 2, n)),
                  stepCell(centre.w, sum.w, coefficient, edgeRow || isEdge(column + 3, n))};
    northWest = westOf(southEast);
  }
}

__device__ void stepTile(Patch& patch, int firstRow, int column, int n, int steps,
                         float coefficient) {
  // Steps alternate between two copies, so a warp that runs ahead cannot overwrite rows that
  // another is still reading, and one barrier a step is enough.
  __shared__ float4 topRows[2][kMaxWarps][kWarpSize];
  __shared__ float4 bottomRows[2][kMaxWarps][kWarpSize];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int lastWarp = blockDim.y - 1;
  for (int step = 0; step < steps; ++step) {
    const int copy = step % 2;
    topRows[copy][warp][lane] = patch[0];
    bottomRows[copy][warp][lane] = patch[kPatchRows - 1];
    __syncthreads();
    const float4 above = bottomRows[copy][max(warp - 1, 0)][lane];
    const float4 below = topRows[copy][min(warp + 1, lastWarp)][lane];
    stepPatch(patch, above, below, firstRow, column, n, coefficient);
  }
}

// Two blocks share a multiprocessor, so that one computes while the other waits for memory.
template <bool kAligned>
__global__ void __launch_bounds__(kMaxThreads, 2)
    stepTiles(const float* __restrict__ before, float* __restrict__ after, int n, int steps,
              float coefficient, Tiling tiling, bool upwards) {
  const int tileRow = upwards ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
  // The last tile moves up to end with the plate, so only a patch's outer rows can be edges.
  const int top = min(tiling.rows.start(tileRow), n - tiling.rows.tileSize);
  const int firstRow = top + threadIdx.y * kPatchRows;
  const int column = tiling.columns.start(blockIdx.x) + threadIdx.x * kPatchColumns;

  // Every loop over a patch is unrolled: registers cannot be indexed at run time.
  Patch patch;
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    patch[row] = loadFour<kAligned>(before, n, firstRow + row, column);
  }
  stepTile(patch, firstRow, column, n, steps, coefficient);
  if (!tiling.columns.owns(blockIdx.x, column, n)) return;
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    if (tiling.rows.owns(tileRow, firstRow + row, n)) {
      storeFour<kAligned>(after, n, firstRow + row, column, patch[row]);
    }
  }
}

// One step, one cell a thread, for work too small for tiles.
__global__ void stepCells(const float* before, float* after, int n, float coefficient) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  const float* cell = before + (row * n + column);
  const bool fixed = isEdge(row, n) || isEdge(column, n);
  const float sum = fixed ? 0.0f : (cell[-n] + cell[-1]) + (cell[n] + cell[1]);
  after[row * n + column] = stepCell(*cell, sum, coefficient, fixed);
}

// A deep halo saves launches and memory traffic but repeats more work; tall tiles repeat less but
// may leave multiprocessors idle. This picks the tiling whose busiest multiprocessor ends first.
Tiling chooseTiling(int n, int steps, int multiprocessors) {
  constexpr int kMaxHalo = 24;
  constexpr int kRowsAtOnce = 4 * kPatchRows;  // A multiprocessor runs four warps side by side.
  constexpr double kLaunchCost = 800;          // Costs count steps of one row of a tile.
  constexpr double kLoadAndStoreCost = 12;
  Tiling best{};
  double bestCost = std::numeric_limits<double>::infinity();
  for (int height = kPatchRows; height <= std::min(n, kMaxWarps * kPatchRows); height *= 2) {
    for (int halo = 1; halo <= std::min({steps, kMaxHalo, height / 2 - 1}); ++halo) {
      const int columnHalo = divideRoundingUp(halo, kPatchColumns) * kPatchColumns;
      const Tiling tiling{{height, halo}, {kTileColumns, columnHalo}};
      const int tiles = tiling.rows.tileCount(n) * tiling.columns.tileCount(n);
      const int rows = std::max(divideRoundingUp(tiles, multiprocessors) * height, kRowsAtOnce);
      const double cost =
          divideRoundingUp(steps, halo) * (kLaunchCost + rows * (kLoadAndStoreCost + halo));
      if (cost < bestCost) {
        best = tiling;
        bestCost = cost;
      }
    }
  }
  return best;
}

int countMultiprocessors() {
  int device = 0;
  int count = 0;
  course::check(cudaGetDevice(&device));
  course::check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

}  // namespace

void solveHeat(const float* initial, float* result, float* scratch, int n, int steps,
               Coefficient coefficient) {
  if (n == 0) return;
  if (steps == 0) {
    course::check(cudaMemcpy(result, initial, sizeof(float) * n * n, cudaMemcpyDeviceToDevice));
    return;
  }
  // A patch must fit in the plate, and a lone step gains from tiles only if they fill the GPU.
  const int multiprocessors = countMultiprocessors();
  const bool fillsGpu = n * n / multiprocessors >= kMaxThreads * kPatchRows * kPatchColumns;
  const bool tiled = n >= kPatchRows && (steps > 1 || fillsGpu);
  const Tiling tiling = tiled ? chooseTiling(n, steps, multiprocessors) : Tiling{};
  // Every row starts on a 16-byte boundary only if n is a multiple of four.
  const auto kernel = n % kPatchColumns == 0 ? stepTiles<true> : stepTiles<false>;

  const float* before = initial;
  for (int left = tiled ? divideRoundingUp(steps, tiling.rows.halo) : steps; left > 0; --left) {
    // Counting launches down makes the last one write `result`. They also alternate in direction,
    // so each starts on the rows that the one before left in the L2 cache.
    const bool odd = left % 2 == 1;
    float* after = odd ? result : scratch;
    const int stepsNow = steps / left;
    if (tiled) {
      const dim3 grid(tiling.columns.tileCount(n), tiling.rows.tileCount(n));
      const dim3 block(kWarpSize, tiling.rows.tileSize / kPatchRows);
      kernel<<<grid, block>>>(before, after, n, stepsNow, coefficient.value(), tiling, odd);
    } else {
      const dim3 grid(divideRoundingUp(n, kWarpSize), divideRoundingUp(n, kMaxWarps));
      stepCells<<<grid, dim3(kWarpSize, kMaxWarps)>>>(before, after, n, coefficient.value());
    }
    course::check(cudaGetLastError());
    before = after;
    steps -= stepsNow;
  }
}
