#include "course/stream.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  static const course::Stream up;
  static const course::Stream down;
  const size_t bytes = sizeof(float) * call.size("n");
  for (int copy = 0; copy < call.size("copies"); ++copy) {
    course::check(cudaMemcpyAsync(call.array("upTarget"), call.array("upSource"), bytes,
                                  cudaMemcpyHostToDevice, up.get()));
    course::check(cudaMemcpyAsync(call.array("downTarget"), call.array("downSource"), bytes,
                                  cudaMemcpyDeviceToHost, down.get()));
  }
}
