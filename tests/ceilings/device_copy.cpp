#include "course/check.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  for (int copy = 0; copy < call.size("copies"); ++copy) {
    course::check(cudaMemcpyAsync(call.array("deviceTarget"), call.array("deviceSource"),
                                  sizeof(float) * call.size("n"), cudaMemcpyDeviceToDevice));
  }
}
