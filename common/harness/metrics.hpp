// Figures for the `efficient` check, worked out from the simulator's counts. Those here serve
// several lessons; an exercise may also define its own.
#pragma once

#include <functional>
#include <string>

#include "harness/problem.hpp"
#include "simulator/report.hpp"

namespace warpwise {

struct Metric {
  std::string name;   // the key of its limit in lesson.json
  std::string label;  // what is counted, in words
  std::function<double(const sim::Report&, const Problem&)> value;
  std::string advice;  // for an answer that misses the limit
};

// The counts of all kernels, added up.
sim::KernelCounts totalOf(const sim::Report& report);

namespace metrics {

Metric sectorWaste();
Metric activeLanes();
Metric outputsPerThread();
Metric bytesToHost();

}  // namespace metrics
}  // namespace warpwise
