// The C++ face of NVTX, which does nothing without a profiler.
#pragma once

#include "nvToolsExt.h"

namespace nvtx3 {
struct scoped_range {
  template <typename... Attributes>
  explicit scoped_range(const Attributes&...) {}
};
template <typename... Attributes>
void mark(const Attributes&...) {}
}  // namespace nvtx3

#define NVTX3_FUNC_RANGE()
