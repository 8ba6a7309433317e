/// @file
/// Device memory that frees itself.
#pragma once

#include <cstddef>

#include "course/check.hpp"

namespace course {

/// An uninitialised array of `T` in device memory.
template <typename T>
class DeviceBuffer {
 public:
  /// Allocates `count` elements, or throws CudaError.
  explicit DeviceBuffer(std::size_t count) : count_(count) { check(cudaMalloc(&data_, bytes())); }
  ~DeviceBuffer() { cudaFree(data_); }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  /// The device address: pass it to kernels and copies, but never read it on the host.
  T* data() const { return data_; }
  /// The size in bytes, which is what `cudaMemcpy` asks for.
  std::size_t bytes() const { return count_ * sizeof(T); }

 private:
  T* data_ = nullptr;
  std::size_t count_;
};

}  // namespace course
