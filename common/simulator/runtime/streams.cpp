// The runtime calls for streams and events.
#include "simulator/runtime/graphs.hpp"

namespace warpwise::sim {
namespace {

struct Event {
  bool isTimed;
  bool isRecorded = false;
  Clock point;
  u64 serial = 0;                  // how many records came before this one
  std::weak_ptr<Capture> capture;  // if it was recorded in one that is still going on
  std::vector<u32> captureTail;
};

auto& events() {
  static auto* table = new HandleTable<cudaEvent_t, Event>;
  return *table;
}

// The callback is ordered by its stream, not by the host, so the guards must not stop it.
std::vector<Touch> callHost(Context& context, const std::function<void()>& callback) {
  context.memory.forEachLiving(
      [&](const Allocation& allocation) { context.scheduler.unguard(allocation.range); });
  context.scheduler.flushOutput();
  callback();
  context.memory.forEachLiving(
      [&](const Allocation& allocation) { context.scheduler.guard(allocation.range); });
  return {};
}

cudaError_t submitCallback(cudaStream_t stream, const std::function<void()>& callback) {
  return runtimeCall([&](Context& context) {
    submit(context, context.stream(stream),
           {Work::Other, "a host function",
            [&context, callback](const Work&) { return callHost(context, callback); }});
  });
}

}  // namespace
}  // namespace warpwise::sim

using namespace warpwise::sim;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return runtimeCall([&](Context& context) {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = context.streams.add(&context.scheduler.newStream(flags == cudaStreamDefault));
  });
}

// Its work stays in flight.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runtimeCall([&](Context& context) {
    require(stream != nullptr, cudaErrorInvalidResourceHandle);
    context.streams.remove(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runtimeCall([&](Context& context) { synchronize(context, context.stream(stream)); });
}

// The work is done already, and a query that says so orders the host after it.
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t eventHandle, unsigned) {
  return runtimeCall([&](Context& context) {
    Stream& stream = context.stream(handle);
    const Event& event = events()[eventHandle];
    if (const auto capture = event.capture.lock())
      return followCaptured(stream, capture, event.captureTail);
    if (stream.capture && event.isRecorded) {
      breakCapture(*stream.capture, cudaErrorStreamCaptureIsolation,
                   "A stream that is being captured waits for an event from outside the capture.");
    }
    context.scheduler.follow(stream, event.point);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return submitCallback(stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned) {
  return submitCallback(stream, [=] { callback(stream, cudaSuccess, data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return runtimeCall(
      [&](Context&) { resultAt(event) = events().add({(flags & cudaEventDisableTiming) == 0}); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runtimeCall([&](Context&) {
    require(event != nullptr, cudaErrorInvalidResourceHandle);
    events().remove(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t eventHandle, cudaStream_t handle) {
  return runtimeCall([&](Context& context) {
    static u64 records = 0;
    Stream& stream = context.stream(handle);
    Event& event = events()[eventHandle];
    checkLegacyUse(context, stream);
    if (stream.capture)
      event = {
          .isTimed = event.isTimed, .capture = stream.capture, .captureTail = stream.captureTail};
    else
      event = {event.isTimed, true, context.scheduler.mark(stream), records++};
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return runtimeCall([&](Context& context) {
    const Event& event = events()[handle];
    if (const auto capture = event.capture.lock())
      breakCapture(*capture, cudaErrorCapturedEvent,
                   "This waits for an event that was recorded during a capture.");
    context.scheduler.wait(event.point);
  });
}

// There is no clock. A nominal microsecond for each record keeps a program's arithmetic finite.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  bool isReady = true;
  const cudaError_t error = runtimeCall([&](Context&) {
    const Event &first = events()[start], &second = events()[stop];
    for (const Event* event : {&first, &second}) {
      require(event->isTimed && event->isRecorded, cudaErrorInvalidResourceHandle);
      for (const auto& [stream, tick] : event->point.ticks) isReady &= tick <= stream->finished;
    }
    if (isReady)
      resultAt(milliseconds) =
          1e-3F * static_cast<float>(static_cast<i64>(second.serial - first.serial));
  });
  return error == cudaSuccess && !isReady ? cudaErrorNotReady : error;
}
