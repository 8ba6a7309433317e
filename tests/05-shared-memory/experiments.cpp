#include "05-shared-memory/reference.hpp"
#include "ceilings/ceilings.hpp"

namespace warpwise::sharing {
namespace {

double operations(const Sizes& sizes) { return 2 * multiplyAdds(sizes); }

const Publication kConvolve({{.id = "convolve",
                              .work = "4096 convolutions of 1024",
                              .variant = "registers",
                              .sizeName = "pairs",
                              .exercise = "convolve-registers",
                              .race = kConvolutionRace,
                              .demo = false,
                              .benchmark = true,
                              .ceiling = ceilings::arithmetic,
                              .amount = operations}});

}  // namespace
}  // namespace warpwise::sharing
