#include "multiply.hpp"

void multiply(const float* a, const float* b, float* product, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) product[i] = a[i] * b[i];
}
