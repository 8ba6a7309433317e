#include "harness/runner/drive.hpp"
#include "particles.hpp"

// Each query fills one row of `coordinates`, for the next axis and a later time.
void warpwise::drive(const Call& call) {
  const int n = call.size("n");
  storeParticles(call.array<Particle>("particles"), call.array("store"), n);
  for (int query = 0; query < call.size("queries"); ++query) {
    coordinatesAt(call.array("store"), call.array("coordinates") + query * n, n, query % kAxes,
                  static_cast<float>(call.scalar("start") + query));
  }
}
