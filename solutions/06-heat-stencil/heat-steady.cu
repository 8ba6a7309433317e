// Step until the plate stops changing. The host must decide when, but need not see the plate.
#include "course/check.hpp"
#include "course/device_buffer.hpp"
#include "course/grid.hpp"
#include "heat_loops.hpp"

constexpr int kThreadsPerBlock = 256;

// Sets `*moving` if any cell differs by more than `tolerance`, and otherwise leaves it alone.
__global__ void findMovement(const float* before, const float* after, int cells, float tolerance,
                             int* moving) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  const bool moved = cell < cells && fabsf(after[cell] - before[cell]) > tolerance;
  // A barrier that also takes a vote, so that a block needs one atomic instead of 256.
  const bool anyMoved = __syncthreads_or(moved);
  if (anyMoved && threadIdx.x == 0) atomicOr(moving, 1);
}

// Leaves the newest plate in `result` and the one before it in `scratch`.
static void queueRound(const float* start, const Plates& plates, QueueStep queueStep) {
  static_assert(kStepsPerRound % 2 == 0);
  for (int step = 0; step < kStepsPerRound; step += 2) {
    queueStep(step == 0 ? start : plates.result, plates.scratch, nullptr);
    queueStep(plates.scratch, plates.result, nullptr);
  }
}

static bool hasSettled(const Plates& plates, float tolerance, int* flag) {
  const int cells = plates.n * plates.n;
  const int blocks = course::divideRoundingUp(cells, kThreadsPerBlock);
  course::check(cudaMemset(flag, 0, sizeof(int)));
  findMovement<<<blocks, kThreadsPerBlock>>>(plates.scratch, plates.result, cells, tolerance, flag);
  course::check(cudaGetLastError());
  // This copy waits for everything queued before it. It is the round's only wait.
  int moving = 0;
  course::check(cudaMemcpy(&moving, flag, sizeof(int), cudaMemcpyDeviceToHost));
  return moving == 0;
}

int settlePlate(const Plates& plates, float tolerance, int maxRounds, QueueStep queueStep) {
  const course::DeviceBuffer<int> flag(1);
  int rounds = 0;
  do {
    queueRound(rounds == 0 ? plates.initial : plates.result, plates, queueStep);
    ++rounds;
  } while (rounds < maxRounds && !hasSettled(plates, tolerance, flag.data()));
  return rounds;
}
