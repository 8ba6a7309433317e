#include "harness/runner/drive.hpp"
#include "prefix_sum.hpp"

void warpwise::drive(const Call& call) {
  prefixSum(call.array<int>("values"), call.array<int>("sums"), call.array<int>("scratch"),
            call.size("n"));
}
