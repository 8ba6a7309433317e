// Supplies the kernel of the overlap exercise. Its taps stay in this file, so an answer cannot
// swap in a lighter kernel of its own.
#include "course/check.hpp"
#include "course/grid.hpp"
#include "frames.hpp"
#include "harness/runner/drive.hpp"
#include "smooth.hpp"

namespace {

constexpr int kThreadsPerBlock = 256;

struct Taps {
  float weight[kTaps];
};

Taps hiddenTaps;
int passes = 1;

// Kernel parameters live in constant memory too, and need no copy of their own.
__global__ void suppliedSmoother(const float* input, float* output, int length, Taps taps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= length) return;
  float sum = 0.0f;
#pragma unroll
  for (int tap = 0; tap < kTaps; ++tap) {
    if (i + tap >= kRadius && i + tap - kRadius < length) {
      sum += taps.weight[tap] * input[i + tap - kRadius];
    }
  }
  output[i] = sum;
}

// Every pass gives the same output. More of them only make the kernel as heavy as a copy.
void queueSmoother(const float* input, float* output, int length, cudaStream_t stream) {
  const int blocks = course::divideRoundingUp(length, kThreadsPerBlock);
  for (int pass = 0; pass < passes; ++pass) {
    suppliedSmoother<<<blocks, kThreadsPerBlock, 0, stream>>>(input, output, length, hiddenTaps);
  }
  course::check(cudaGetLastError());
}

}  // namespace

void warpwise::drive(const Call& call) {
  for (int tap = 0; tap < kTaps; ++tap) hiddenTaps.weight[tap] = call.array("taps")[tap];
  passes = call.size("passes");
  processFrames({call.array("hostInput"), call.array("hostOutput"), call.array("deviceInput"),
                 call.array("deviceOutput"), call.size("frames"), call.size("n")},
                queueSmoother);
}
