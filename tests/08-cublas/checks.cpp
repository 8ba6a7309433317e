#include <algorithm>

#include "08-cublas/reference.hpp"

namespace warpwise::gemm {
namespace {

// A short k keeps the error bound tight enough to tell single precision from TF32.
std::vector<Sizes> cases(Random& random) {
  return {product(1, 1, 1),
          product(2, 2, 2),
          product(2, 3, 4),
          product(0, 3, 2),
          product(5, 3, 1),
          product(1, 33, 7),
          product(31, 1, 129),
          product(128, 64, 32),
          product(random.integer(40, 70), random.integer(71, 99), random.integer(9, 39))};
}

Metric libraryCalls() {
  return {"library_calls", "cuBLAS calls",
          [](const sim::Report& report, const Problem&) -> double { return report.libraryCalls; },
          "Let cublasSgemm compute the product."};
}

Metric extraPasses() {
  return {"extra_passes", "kernels, copies and library calls besides the product",
          [](const sim::Report& report, const Problem&) -> double {
            return std::max<std::size_t>(report.timeline.size(), 1) - 1;
          },
          "No matrix needs to be transposed or cleared: the call's arguments can do it all."};
}

const Registration kRowMajorSgemm({
    .exercise = "row-major-sgemm",
    .driver = "08-cublas/driver.cpp",
    .problem = problem<float>,
    .cases = cases,
    .largeCases = {product(1024, 768, 64), product(257, 263, 1031)},
    .countedCase = product(48, 80, 24),
    .metrics = {libraryCalls(), extraPasses(), metrics::bytesToHost()},
    .race = {.workload = {problem<float>, product(1000, 1000, 1000, 10), "products"},
             .baseline = kOneThread,
             .advice = "Make one call, with the handle that you are given and no copies."},
});

}  // namespace
}  // namespace warpwise::gemm
