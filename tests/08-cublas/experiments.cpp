#include "08-cublas/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::gemm {
namespace {

Baseline cublasDgemm() {
  return {.label = "cuBLAS at 4096³",
          .target = Target::Gpu,
          .sources = {"08-cublas/baselines/cublas_dgemm.cpp"}};
}

// Some cards multiply doubles on tensor cores, beyond what a kernel of plain arithmetic shows.
const Ceiling& doubleArithmetic() {
  static const Ceiling ceiling{
      "FP64", "FLOP", cublasDgemm(), {problem<double>, product(4096, 4096, 4096), "m"}, operations};
  return ceiling;
}

Experiment floats() {
  return {.id = "sgemm-cublas",
          .work = "50 SGEMMs of 1000²",
          .exercise = "row-major-sgemm",
          .race = {.workload = {problem<float>, product(1000, 1000, 1000, 50), "products"},
                   .baseline = kOneThread},
          .benchmark = true,
          .serial = kOneThread,
          .fair = Baseline{.label = "OpenBLAS",
                           .sources = {"08-cublas/baselines/all_cores.cpp"},
                           .shortened = Size{"products", 5}},
          .ceiling = ceilings::arithmetic,
          .amount = operations,
          .simulated = Sizes{{"m", 64}, {"n", 64}, {"k", 64}, {"products", 5}}};
}

Experiment doubles() {
  Experiment experiment = floats();
  experiment.work = "50 DGEMMs of 1000²";
  experiment.other = cublasDgemm();
  experiment.race.workload.problem = problem<double>;
  experiment.benchmark = false;
  experiment.ceiling = doubleArithmetic;
  experiment.simulated.reset();
  return experiment;
}

double bytesOfDoubles(const Sizes& s) {
  return sizeof(double) * (1.0 * s["products"] * s["m"] * (s["k"] + s["n"]) + s["k"] * s["n"]);
}

const Publication kProducts({floats(), doubles(), withTransfers(doubles(), bytesOfDoubles)});

}  // namespace
}  // namespace warpwise::gemm
