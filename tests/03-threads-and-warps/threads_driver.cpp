#include "convolve_on_threads.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  convolveOnThreads(call.array("signals"), call.array("filters"), call.array("results"),
                    call.size("pairs"), call.size("length"), call.size("threads"));
}
