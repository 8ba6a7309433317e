// What the lesson's kernels are timed against.
#pragma once

#include "harness/specification.hpp"

namespace warpwise::gemm {

inline const Baseline kUncoalesced{
    .label = "the uncoalesced kernel",
    .target = Target::Gpu,
    .sources = {"07-gemm/baselines/uncoalesced.cu", "07-gemm/driver.cpp"}};

// A new handle computes in plain single precision, without tensor cores.
inline const Baseline kCublasSgemm{
    .label = "cuBLAS SGEMM",
    .target = Target::Gpu,
    .sources = {"../solutions/08-cublas/row-major-sgemm.cu", "08-cublas/driver.cpp"}};

}  // namespace warpwise::gemm
