#include "harness/runner/drive.hpp"
#include "histogram.hpp"

void warpwise::drive(const Call& call) {
  countSamples(call.array<unsigned char>("samples"), call.array<unsigned>("counts"),
               call.size("n"));
}
