#include "03-threads-and-warps/reference.hpp"

namespace warpwise::convolution {
namespace {

const Registration kFillTheCard({
    .exercise = "fill-the-card",
    .driver = "03-threads-and-warps/driver.cpp",
    .problem = problem,
    .cases = cases,
    .largeCases = kLargeCases,
    // More outputs than one block could cover at the limit, and too many a pair for one thread.
    .countedCase = batch(700, 24),
    .metrics = {metrics::outputsPerThread(), metrics::activeLanes(), metrics::bytesToHost()},
    .race = {.workload = {problem, batch(1024, 256), "pairs"},
             .baseline = oneWarp(32),
             .advice =
                 "A few blocks leave most of the card idle: let the grid grow with the work."},
});

}  // namespace
}  // namespace warpwise::convolution
