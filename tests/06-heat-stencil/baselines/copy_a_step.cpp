// The memory traffic of a one-step kernel and none of its arithmetic: a limit, not a solver.
#include <utility>

#include "course/check.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  const std::size_t bytes = sizeof(float) * call.size("n") * call.size("n");
  const float* before = call.array("initial");
  float* after = call.array("result");
  float* spare = call.array("scratch");
  for (int step = call.size("steps"); step > 0; --step) {
    course::check(cudaMemcpyAsync(after, before, bytes, cudaMemcpyDeviceToDevice));
    before = after;
    std::swap(after, spare);
  }
}
