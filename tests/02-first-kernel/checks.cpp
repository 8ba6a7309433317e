#include "01-serial-multiply/reference.hpp"

namespace warpwise::multiply {
namespace {

const Registration kIndexAndGuard({
    .exercise = "index-and-guard",
    .driver = "02-first-kernel/driver.cpp",
    .problem = problem,
    .cases = cases,
    .largeCases = kLargeCases,
    .countedCase = {{"n", 50'003}},
    .metrics = {metrics::outputsPerThread(), metrics::sectorWaste(), metrics::bytesToHost()},
    .race = {.workload = {problem, {{"n", 16'000'000}}, "n"},
             .baseline = kScalarLoop,
             .advice = "Let each thread multiply one element, and no thread loop over the array.",
             .showTransfers = true},
});

}  // namespace
}  // namespace warpwise::multiply
