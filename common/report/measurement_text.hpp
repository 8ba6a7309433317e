// Experiments as tables.
#pragma once

#include <string>
#include <vector>

#include "harness/laboratory.hpp"
#include "report/style.hpp"

namespace warpwise::report {

// Times on the CPU and the GPU, or the simulator's counts where there is no GPU.
std::string formatDemo(const std::vector<Measurement>& rows, const Style& style);
// Each solution against its baseline on the same card.
std::string formatBench(const std::vector<Measurement>& rows, const Style& style);

}  // namespace warpwise::report
