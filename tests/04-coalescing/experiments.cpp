#include "04-coalescing/reference.hpp"

namespace warpwise::multiply {
namespace {

const Publication kTunedMultiply({Experiment{
    .id = "multiply",
    .work = "multiply 64M floats",
    .variant = "16-byte loads",
    .exercise = "wide-loads",
    .race = {.workload = {problem, {{"n", 64'000'000}}, "n"}, .baseline = copyOfAsManyBytes()},
    .demo = false,
    .benchmark = true,
    .ceiling = ceilings::memory,
    .amount = [](const Sizes& sizes) { return 3.0 * sizeof(float) * sizes["n"]; },
}});

}  // namespace
}  // namespace warpwise::multiply
