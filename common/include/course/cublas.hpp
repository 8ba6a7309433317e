/// @file
/// The error check and the handle for cuBLAS.
#pragma once

#include <cublas_v2.h>

#include "course/check.hpp"

namespace course {

/// Throws CudaError unless `status` is `CUBLAS_STATUS_SUCCESS`.
inline void check(cublasStatus_t status, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (status != CUBLAS_STATUS_SUCCESS) throw CudaError(cublasGetStatusName(status), file, line);
}

/// A cuBLAS handle that destroys itself. Creating one takes far longer than a product: keep it.
class Cublas {
 public:
  /// Creates the handle, or throws CudaError.
  Cublas() { check(cublasCreate(&handle_)); }
  ~Cublas() { cublasDestroy(handle_); }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;

  /// The handle that every cuBLAS function takes first.
  cublasHandle_t get() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace course
