// Stream capture: work is recorded with its dependencies, in place of being run.
#pragma once

#include <thread>

#include "simulator/runtime/context.hpp"

namespace warpwise::sim {

struct GraphNode {
  std::shared_ptr<const Work> work;
  u32 branch;  // which of the captured streams it came from; 0 is where the capture began
  std::vector<u32> after;
};
using Graph = std::vector<GraphNode>;

struct Capture {
  std::vector<Stream*> members;
  bool forbidsWaiting;
  std::thread::id thread = std::this_thread::get_id();
  bool isBroken = false;
  Graph graph;
};

// Fails if using the legacy default stream now would tie it to a capture.
void checkLegacyUse(Context& context, const Stream& stream);
// A stream waits for an event that was recorded, after the nodes `tail`, during a capture.
void followCaptured(Stream& stream, const std::shared_ptr<Capture>& capture,
                    const std::vector<u32>& tail);
// Spoils the capture, as a card does, and fails the call.
[[noreturn]] void breakCapture(Capture& capture, cudaError_t error, const char* why);

}  // namespace warpwise::sim
