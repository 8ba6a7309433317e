#include "07-gemm/baselines.hpp"
#include "08-cublas/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::gemm {
namespace {

const Publication kOwnKernel(
    {{.id = "sgemm",
      .work = "float product of 4096²",
      .variant = "own kernel",
      .exercise = "gemm-registers",
      .race = {.workload = {problem<float>, product(4096, 4096, 4096), "m"},
               .baseline = kCublasSgemm},
      .demo = false,
      .benchmark = true,
      .ceiling = ceilings::arithmetic,
      .amount = [](const Sizes& sizes) { return 2.0 * sizes["m"] * sizes["n"] * sizes["k"]; }}});

}  // namespace
}  // namespace warpwise::gemm
