#include "03-threads-and-warps/reference.hpp"

namespace warpwise::convolution {
namespace {

const Registration kCoalesce({
    .exercise = "coalesce",
    .driver = "03-threads-and-warps/driver.cpp",
    .problem = problem,
    .cases = cases,
    .largeCases = kLargeCases,
    .countedCase = batch(24, 160),
    .metrics = {metrics::sectorWaste(), metrics::outputsPerThread(), metrics::activeLanes(),
                metrics::bytesToHost()},
    .race = {.workload = {problem, batch(2048, 1024), "pairs"},
             .baseline = kStrided,
             .advice = "In each round, give neighbouring threads neighbouring outputs."},
});

}  // namespace
}  // namespace warpwise::convolution
