/// @file
/// Turns the status that every CUDA call returns into an exception.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

/// The few helpers that exercises share.
namespace course {

/// A CUDA or cuBLAS call failed. The message starts with the file and line of the call.
class CudaError : public std::runtime_error {
 public:
  /// Describes the failure of the call at `file` and `line`.
  CudaError(const std::string& what, const char* file, int line)
      : std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + what) {}
};

/// Throws CudaError unless `status` is `cudaSuccess`; `file` and `line` default to the caller's.
/// A launch returns nothing, so follow it with `check(cudaGetLastError())`.
inline void check(cudaError_t status, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (status == cudaSuccess) return;
  const std::string name = cudaGetErrorName(status);
  throw CudaError(name + ": " + cudaGetErrorString(status), file, line);
}

}  // namespace course
