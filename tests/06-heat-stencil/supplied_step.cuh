// The step that a driver hands to a time loop. Its coefficient stays here, so an answer cannot
// swap in a kernel of its own.
#pragma once

#include "course/check.hpp"
#include "course/grid.hpp"
#include "harness/runner/drive.hpp"
#include "heat_loops.hpp"

static __global__ void suppliedStep(const float* before, float* after, int n, float coefficient) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= n * n) return;
  const float* centre = before + cell;
  const bool inner = cell > n && cell < n * (n - 1) && (cell + 1) % n > 1;
  const float flow = inner ? centre[-n] + centre[n] + centre[-1] + centre[1] - 4 * *centre : 0;
  after[cell] = *centre + coefficient * flow;
}

namespace supplied {

static int n = 0;
static float coefficient = 0;

static Plates prepare(const warpwise::Call& call) {
  n = call.size("n");
  coefficient = static_cast<float>(call.scalar("coefficient"));
  return {call.array("initial"), call.array("result"), call.array("scratch"), n};
}

static void queueStep(const float* before, float* after, cudaStream_t stream) {
  constexpr int kThreadsPerBlock = 256;
  const int blocks = course::divideRoundingUp(n * n, kThreadsPerBlock);
  suppliedStep<<<blocks, kThreadsPerBlock, 0, stream>>>(before, after, n, coefficient);
  course::check(cudaGetLastError());
}

}  // namespace supplied
