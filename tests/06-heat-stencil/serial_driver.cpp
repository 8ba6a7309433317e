#include "harness/runner/drive.hpp"
#include "heat_physics.hpp"

void warpwise::drive(const Call& call) {
  *call.array<int>("steps") = simulateHeat(
      call.array("initial"), call.array("result"), call.array("scratch"), call.size("n"),
      {call.scalar("diffusivity"), call.scalar("cell_width"), call.scalar("duration")});
}
