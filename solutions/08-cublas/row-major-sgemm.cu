// Multiply row-major matrices with a library that expects them column-major, moving no data.
#include "course/cublas.hpp"
#include "matrix_product.hpp"

void multiplyMatrices(cublasHandle_t cublas, const float* a, const float* b, float* c, int m, int n,
                      int k) {
  // cuBLAS computes alpha * product + beta * c. With beta = 0 it never reads the undefined c.
  const float alpha = 1.0f;
  const float beta = 0.0f;
  // Read column by column, a row-major matrix is its own transpose. The transpose of a * b is
  // transpose(b) * transpose(a), so b goes first, and each leading dimension is a row's length.
  course::check(
      cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, b, n, a, k, &beta, c, n));
}
