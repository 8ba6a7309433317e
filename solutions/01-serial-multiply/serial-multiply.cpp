// Multiply two arrays with a plain loop. Every later speedup is measured from here.
#include "multiply.hpp"

void multiply(const float* a, const float* b, float* product, int n) {
  // No iteration needs another's result, which is what lets later lessons run them all at once.
  for (int i = 0; i < n; ++i) product[i] = a[i] * b[i];
}
