#include "any_grid.cuh"
#include "course/check.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  multiplyOnAnyGrid<<<call.size("blocks"), call.size("threadsPerBlock")>>>(
      call.array("a"), call.array("b"), call.array("product"), call.size("n"));
  course::check(cudaGetLastError());
}
