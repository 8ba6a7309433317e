#include "01-serial-multiply/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::multiply {
namespace {

Experiment kernelAlone() {
  return {.id = "multiply",
          .work = "multiply 64M floats",
          .exercise = "index-and-guard",
          .race = {.workload = {problem, {{"n", 64'000'000}}, "n"}},
          .serial = kScalarLoop,
          .fair = Baseline{.label = "all cores",
                           .sources = {"../solutions/01-serial-multiply/simd-and-threads.cpp",
                                       "01-serial-multiply/driver.cpp"}},
          .ceiling = ceilings::memory,
          .amount = [](const Sizes& sizes) { return 3.0 * sizeof(float) * sizes["n"]; },
          .simulated = Sizes{{"n", 64'000}}};
}

const Publication kMultiply({kernelAlone(), withTransfers(kernelAlone(), kernelAlone().amount)});

}  // namespace
}  // namespace warpwise::multiply
