// A card can upload, compute and download at the same time, but one stream asks for one thing
// after another. Keep all three busy.
#include <array>

#include "course/check.hpp"
#include "course/stream.hpp"
#include "frames.hpp"

// One stream for each of the three stages, and one more to fill the gaps between them.
constexpr int kStreams = 4;

// A stream runs in order, which is all the ordering that one frame needs.
static void queueFrame(const Frames& frames, int frame, FrameKernel kernel, cudaStream_t stream) {
  const int start = frame * frames.length;
  const size_t bytes = sizeof(float) * frames.length;
  float* input = frames.deviceInput + start;
  float* output = frames.deviceOutput + start;
  course::check(
      cudaMemcpyAsync(input, frames.hostInput + start, bytes, cudaMemcpyHostToDevice, stream));
  kernel(input, output, frames.length, stream);
  course::check(
      cudaMemcpyAsync(frames.hostOutput + start, output, bytes, cudaMemcpyDeviceToHost, stream));
}

void processFrames(const Frames& frames, FrameKernel kernel) {
  const std::array<course::Stream, kStreams> streams;
  // Neighbouring frames go to different streams, so one uploads while another computes.
  for (int frame = 0; frame < frames.count; ++frame) {
    queueFrame(frames, frame, kernel, streams[frame % kStreams].get());
  }
  // So far the work is only queued. Destroying a stream does not wait for it either.
  for (const course::Stream& stream : streams) stream.wait();
}
