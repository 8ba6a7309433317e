#include "course/stream.hpp"
#include "frames.hpp"

void processFrames(const Frames& frames, FrameKernel kernel) {
  const course::Stream stream;
  const size_t bytes = sizeof(float) * frames.length;
  for (int start = 0; start < frames.count * frames.length; start += frames.length) {
    course::check(cudaMemcpyAsync(frames.deviceInput + start, frames.hostInput + start, bytes,
                                  cudaMemcpyHostToDevice, stream.get()));
    kernel(frames.deviceInput + start, frames.deviceOutput + start, frames.length, stream.get());
    course::check(cudaMemcpyAsync(frames.hostOutput + start, frames.deviceOutput + start, bytes,
                                  cudaMemcpyDeviceToHost, stream.get()));
  }
  stream.wait();
}
