// On a small plate a launch costs more than its step. A graph queues many steps with one call.
#include <memory>
#include <type_traits>

#include "course/check.hpp"
#include "course/stream.hpp"
#include "heat_loops.hpp"

// Owners for the two handles, to be made as in `Recording recording(graph, cudaGraphDestroy)`.
template <typename Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;
using Recording = Owner<cudaGraph_t>;
using Runnable = Owner<cudaGraphExec_t>;

// Long enough to spread the cost of a launch, and short enough to be quick to build.
constexpr int kPairsPerGraph = 25;

// A graph keeps the pointers that it was recorded with. A pair of steps ends in the array that it
// began in, so any number of pairs can follow itself.
static void queuePairs(const Plates& plates, int pairs, QueueStep queueStep, cudaStream_t stream) {
  for (int pair = 0; pair < pairs; ++pair) {
    queueStep(plates.result, plates.scratch, stream);
    queueStep(plates.scratch, plates.result, stream);
  }
}

static Runnable recordPairs(const Plates& plates, QueueStep queueStep, cudaStream_t stream) {
  // Between these two calls the stream runs nothing: it only notes what it is given.
  cudaGraph_t graph = nullptr;
  course::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queuePairs(plates, kPairsPerGraph, queueStep, stream);
  course::check(cudaStreamEndCapture(stream, &graph));
  const Recording recording(graph, cudaGraphDestroy);

  cudaGraphExec_t runnable = nullptr;
  course::check(cudaGraphInstantiate(&runnable, recording.get(), 0));
  return {runnable, cudaGraphExecDestroy};
}

void repeatStep(const Plates& plates, int steps, QueueStep queueStep) {
  const course::Stream stream;
  // One or two steps bring the plate to `result` and leave an even number to go.
  if (steps % 2 == 1) {
    queueStep(plates.initial, plates.result, stream.get());
  } else {
    queueStep(plates.initial, plates.scratch, stream.get());
    queueStep(plates.scratch, plates.result, stream.get());
  }
  const int pairs = (steps - 1) / 2;
  queuePairs(plates, pairs % kPairsPerGraph, queueStep, stream.get());

  if (const int replays = pairs / kPairsPerGraph; replays > 0) {
    const Runnable runnable = recordPairs(plates, queueStep, stream.get());
    for (int replay = 0; replay < replays; ++replay) {
      course::check(cudaGraphLaunch(runnable.get(), stream.get()));
    }
  }
  stream.wait();
}
