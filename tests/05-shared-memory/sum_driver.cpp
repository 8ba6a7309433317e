#include "harness/runner/drive.hpp"
#include "sum.hpp"

void warpwise::drive(const Call& call) {
  sumArray(call.array("values"), call.array("total"), call.size("n"));
}
