#include "supplied_step.cuh"

void warpwise::drive(const Call& call) {
  repeatStep(supplied::prepare(call), call.size("steps"), supplied::queueStep);
}
