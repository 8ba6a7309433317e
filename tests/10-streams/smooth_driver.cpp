#include "harness/runner/drive.hpp"
#include "smooth.hpp"

void warpwise::drive(const Call& call) {
  const int frames = call.size("frames");
  const int n = call.size("n");
  setTaps(call.array("taps"));
  for (int frame = 0; frame < frames; ++frame) {
    smooth(call.array("signal") + frame * n, call.array("smoothed") + frame * n, n);
  }
}
