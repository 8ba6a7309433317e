#include <utility>

#include "harness/runner/drive.hpp"
#include "multiply.hpp"

// One multiply of cached arrays is too short to time, so the timed problem asks for many rounds.
// Each round multiplies the last one's product, so none can be skipped.
void warpwise::drive(const Call& call) {
  const int rounds = call.size("rounds");
  const int n = call.size("n");
  const float* a = call.array("a");
  const float* b = call.array("b");
  float* product = call.array("product");
  float* other = rounds > 1 ? call.array("other") : nullptr;
  if (rounds % 2 == 0) std::swap(product, other);
  for (int round = 0; round < rounds; ++round) {
    multiply(a, b, product, n);
    a = product;
    std::swap(product, other);
  }
}
