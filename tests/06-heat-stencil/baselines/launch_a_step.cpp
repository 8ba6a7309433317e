#include <utility>

#include "course/stream.hpp"
#include "heat_loops.hpp"

void repeatStep(const Plates& plates, int steps, QueueStep queueStep) {
  const course::Stream stream;
  float* written = plates.result;
  float* spare = plates.scratch;
  if (steps % 2 == 0) std::swap(written, spare);
  queueStep(plates.initial, written, stream.get());
  for (int step = 1; step < steps; ++step) {
    std::swap(written, spare);
    queueStep(spare, written, stream.get());
  }
  stream.wait();
}
