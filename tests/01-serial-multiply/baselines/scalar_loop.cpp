#include "multiply.hpp"

// GCC leaves this loop scalar at -O2, since the arrays might overlap. clang has to be told.
void multiply(const float* a, const float* b, float* product, int n) {
#ifdef __clang__
#pragma clang loop vectorize(disable)
#endif
  for (int i = 0; i < n; ++i) product[i] = a[i] * b[i];
}
