/// @file
/// A CUDA stream that destroys itself.
#pragma once

#include "course/check.hpp"

namespace course {

/// A queue of GPU work. Work in one stream runs in order; work in two streams may overlap.
class Stream {
 public:
  /// Creates the stream, or throws CudaError.
  Stream() { check(cudaStreamCreate(&stream_)); }
  ~Stream() { cudaStreamDestroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// The handle that launches and asynchronous copies take.
  cudaStream_t get() const { return stream_; }
  /// Blocks the host until everything queued so far has finished.
  void wait() const { check(cudaStreamSynchronize(stream_)); }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace course
