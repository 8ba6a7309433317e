#include "harness/runner/drive.hpp"
#include "heat.hpp"

void warpwise::drive(const Call& call) {
  solveHeat(call.array("initial"), call.array("result"), call.array("scratch"), call.size("n"),
            call.size("steps"), Coefficient(call.scalar("coefficient")));
}
