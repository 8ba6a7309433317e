/// @file
/// The contract of the overlap exercise.
#pragma once

#include <cuda_runtime.h>

/// Queues a kernel on `stream` that turns one frame of `length` floats in device memory into
/// another. It returns at once.
using FrameKernel = void (*)(const float* input, float* output, int length, cudaStream_t stream);

/// A batch of frames. Each of the four arrays holds `count` frames, one after another.
struct Frames {
  const float* hostInput;  ///< Pinned host memory. It must not change.
  float* hostOutput;       ///< Pinned host memory that receives the results.
  float* deviceInput;      ///< Working space on the device.
  float* deviceOutput;     ///< Working space on the device.
  int count;               ///< How many frames there are, 0 or more.
  int length;              ///< Floats in a frame, 1 or more; at most 2^30 in all frames together.
};

/// Uploads each frame, applies `kernel` to it and downloads the result.
///
/// All of `hostOutput` must be ready when the function returns.
///
/// @param frames  Where the frames come from and go to.
/// @param kernel  The work to do on each frame.
void processFrames(const Frames& frames, FrameKernel kernel);
