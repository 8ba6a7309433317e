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

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kPatchColumns = 4;
constexpr int kPatchRows = 16;
constexpr int kTileColumns = kWarpSize * kPatchColumns;
constexpr int kMaxWarps = 8;

using Patch = float4[kPatchRows];

// The first and last row of every warp's patches.
struct Seams {
  float4 top[kMaxWarps][kWarpSize];
  float4 bottom[kMaxWarps][kWarpSize];
};

// The rows or columns from `begin` up to, but not including, `end`.
struct Span {
  int begin;
  int end;
  __device__ bool contains(int index) const { return index >= begin && index < end; }
};

// How overlapping tiles cover the plate along one direction.
struct Axis {
  int tileSize;
  int halo;

  int tileCount(int n) const {
    return n <= tileSize ? 1 : course::divideRoundingUp(n - 2 * halo, tileSize - 2 * halo);
  }
  __device__ int start(int tile) const { return tile * (tileSize - 2 * halo); }
  // What a tile stores. The plate's edges are fixed, so nothing spoils from those sides.
  __device__ Span unspoiled(int tile, int n) const {
    const int end = start(tile) + tileSize;
    return {tile == 0 ? 0 : start(tile) + halo, end >= n ? n : end - halo};
  }
};

struct Tiling {
  Axis rows;
  Axis columns;
};

// Places beyond the plate repeat cells within it. They lie behind a fixed edge and affect nothing.
template <bool kAligned>
__device__ float4 loadFour(const float* plate, int n, int row, int column) {
  const float* cells = plate + min(row, n - 1) * n;
  if (kAligned) return *reinterpret_cast<const float4*>(cells + min(column, n - kPatchColumns));
  return {cells[min(column, n - 1)], cells[min(column + 1, n - 1)], cells[min(column + 2, n - 1)],
          cells[min(column + 3, n - 1)]};
}

template <bool kAligned>
__device__ void storeFour(float* plate, int n, int row, int column, float4 four) {
  float* cells = plate + row * n + column;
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

__device__ float stepCell(float centre, float neighbours, int column, int n, float coefficient) {
  const float next = fmaf(coefficient, fmaf(-4.0f, centre, neighbours), centre);
  const bool onEdge = column == 0 || column == n - 1;
  return onEdge ? centre : next;
}

// East plus south of one cell is north plus west of the cell diagonally below it. Using each such
// sum twice takes a cell from five floating-point instructions to four.
__device__ void stepPatch(Patch& patch, float4 above, float4 below, int column, int n,
                          float coefficient) {
  float4 northWest = add(above, westOf(patch[0]));
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    const float4 centre = patch[row];
    const float4 southEast = add(row + 1 < kPatchRows ? patch[row + 1] : below, eastOf(centre));
    const float4 neighbours = add(northWest, southEast);
    patch[row] = {stepCell(centre.x, neighbours.x, column, n, coefficient),
                  stepCell(centre.y, neighbours.y, column + 1, n, coefficient),
                  stepCell(centre.z, neighbours.z, column + 2, n, coefficient),
                  stepCell(centre.w, neighbours.w, column + 3, n, coefficient)};
    northWest = westOf(southEast);
  }
}

// A run-time index would move the patch from registers to memory, so this tries every row.
__device__ void setRow(Patch& patch, int index, float4 four) {
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    if (row == index) patch[row] = four;
  }
}

__device__ void stepTile(Patch& patch, int firstRow, int column, int n, int steps,
                         float coefficient) {
  // Steps alternate between two copies, so a warp that runs ahead cannot overwrite rows that
  // another is still reading, and one barrier a step is enough.
  __shared__ Seams copies[2];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int lastWarp = blockDim.y - 1;
  // The few warps that hold the plate's top or bottom edge step it too and then put it back, which
  // spares all other warps a test on every row. Rows past the bottom were loaded as copies of it.
  const float4 topEdge = patch[0];
  const float4 bottomEdge = patch[kPatchRows - 1];
  const bool holdsBottomEdge = Span{firstRow, firstRow + kPatchRows}.contains(n - 1);

  for (int step = 0; step < steps; ++step) {
    Seams& seams = copies[step % 2];
    seams.top[warp][lane] = patch[0];
    seams.bottom[warp][lane] = patch[kPatchRows - 1];
    __syncthreads();
    const float4 above = seams.bottom[max(warp - 1, 0)][lane];
    const float4 below = seams.top[min(warp + 1, lastWarp)][lane];
    stepPatch(patch, above, below, column, n, coefficient);
    if (firstRow == 0) patch[0] = topEdge;
    if (holdsBottomEdge) setRow(patch, n - 1 - firstRow, bottomEdge);
  }
}

// Two blocks share a multiprocessor, so that one computes while the other waits for memory.
template <bool kAligned>
__global__ void __launch_bounds__(kMaxWarps* kWarpSize, 2)
    stepTiles(const float* __restrict__ before, float* __restrict__ after, int n, int steps,
              float coefficient, Tiling tiling, bool upwards) {
  const int tileRow = upwards ? gridDim.y - 1 - blockIdx.y : blockIdx.y;
  const int firstRow = tiling.rows.start(tileRow) + threadIdx.y * kPatchRows;
  const int column = tiling.columns.start(blockIdx.x) + threadIdx.x * kPatchColumns;

  Patch patch;
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    patch[row] = loadFour<kAligned>(before, n, firstRow + row, column);
  }

  stepTile(patch, firstRow, column, n, steps, coefficient);

  if (!tiling.columns.unspoiled(blockIdx.x, n).contains(column)) return;
  const Span rows = tiling.rows.unspoiled(tileRow, n);
#pragma unroll
  for (int row = 0; row < kPatchRows; ++row) {
    if (rows.contains(firstRow + row)) {
      storeFour<kAligned>(after, n, firstRow + row, column, patch[row]);
    }
  }
}

// The column halo is a whole number of patches, which keeps every float4 aligned.
Tiling makeTiling(int warps, int halo) {
  const int columnHalo = course::divideRoundingUp(halo, kPatchColumns) * kPatchColumns;
  return {{warps * kPatchRows, halo}, {kTileColumns, columnHalo}};
}

// A deep halo saves launches and memory traffic but repeats more work, and tall tiles repeat less
// but may leave multiprocessors idle. This picks whatever the busiest multiprocessor ends soonest.
Tiling chooseTiling(int n, int steps, int multiprocessors) {
  constexpr int kMaxHalo = 24;
  constexpr double kLaunchCost = 800;  // in the time that one step of one tile row takes
  constexpr double kLoadAndStoreCost = 8;
  Tiling best{};
  double bestCost = std::numeric_limits<double>::infinity();
  for (const int warps : {kMaxWarps / 2, kMaxWarps}) {
    for (int halo = 1; halo <= std::min(steps, kMaxHalo); ++halo) {
      const Tiling tiling = makeTiling(warps, halo);
      const int tiles = tiling.rows.tileCount(n) * tiling.columns.tileCount(n);
      const int rows = course::divideRoundingUp(tiles, multiprocessors) * tiling.rows.tileSize;
      const double cost =
          course::divideRoundingUp(steps, halo) * (kLaunchCost + rows * (kLoadAndStoreCost + halo));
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
  const Tiling tiling = chooseTiling(n, steps, countMultiprocessors());
  const dim3 grid(tiling.columns.tileCount(n), tiling.rows.tileCount(n));
  const dim3 block(kWarpSize, tiling.rows.tileSize / kPatchRows);
  // Every row starts on a 16-byte boundary only if n is a multiple of four.
  const auto kernel = n % kPatchColumns == 0 ? stepTiles<true> : stepTiles<false>;

  const float* before = initial;
  for (int launches = course::divideRoundingUp(steps, tiling.rows.halo); launches > 0; --launches) {
    // Counting down makes the last launch write `result`. Launches also alternate in direction, so
    // each starts on the rows that the one before left in the L2 cache.
    const bool odd = launches % 2 == 1;
    float* after = odd ? result : scratch;
    const int stepsNow = steps / launches;
    kernel<<<grid, block>>>(before, after, n, stepsNow, coefficient.value(), tiling, odd);
    course::check(cudaGetLastError());
    before = after;
    steps -= stepsNow;
  }
}
