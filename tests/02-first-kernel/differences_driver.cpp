#include "differences.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  differences(call.array("samples"), call.array("changes"), call.size("n"));
}
