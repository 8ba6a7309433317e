#include "supplied_step.cuh"

void warpwise::drive(const Call& call) {
  *call.array<int>("rounds") = settlePlate(supplied::prepare(call), call.scalar("tolerance"),
                                           call.size("max_rounds"), supplied::queueStep);
}
