#include "harness/runner/drive.hpp"
#include "ramps.hpp"

void warpwise::drive(const Call& call) {
  drawRamps(call.array<int>("knots"), call.array("heights"), call.array("signal"),
            call.size("ramps"), call.size("samples"));
}
