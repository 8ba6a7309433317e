// The one simulated device, and the frame that every runtime call runs in.
#pragma once

#include <mutex>
#include <set>

#include "cuda_runtime_api.h"
#include "simulator/runtime/modules.hpp"
#include "simulator/runtime/scheduler.hpp"

namespace warpwise::sim {

// Handles are numbers that are never reused, so a stale one is always recognised.
template <typename Handle, typename Object>
class HandleTable {
 public:
  Handle add(Object object) {
    objects_.emplace(next_ += 16, std::move(object));
    return std::bit_cast<Handle>(next_);
  }
  Object* find(Handle handle) {
    const auto found = objects_.find(addressOf(handle));
    return found == objects_.end() ? nullptr : &found->second;
  }
  Object& operator[](Handle handle) {
    if (Object* object = find(handle)) return *object;
    throw Fault{
        cudaErrorInvalidResourceHandle,
        {.kind = handle && addressOf(handle) <= next_ ? Kind::UseAfterFree : Kind::BadLaunch,
         .message = "This call is given a stream, event or graph that was never created, or has "
                    "been destroyed.",
         .cure = "Create each before its first use, and destroy it once, after its last."}};
  }
  void remove(Handle handle) {
    (*this)[handle];
    objects_.erase(addressOf(handle));
  }

 private:
  std::map<u64, Object> objects_;
  u64 next_ = 0x1000;
};

struct Context {
  std::recursive_mutex mutex;
  Memory memory;
  Report report;
  Scheduler scheduler{memory, report};
  Modules modules{memory};
  HandleTable<cudaStream_t, Stream*> streams;
  std::vector<std::shared_ptr<Capture>> captures;  // in progress

  Stream& stream(cudaStream_t handle);
};

Context& context();
const cudaDeviceProp& deviceProperties();

// Runs the body of a runtime call under the lock. A Fault becomes the call's error and, if it has
// a message, a finding at the caller's line, or at `site`.
using CallBody = std::function<void(Context&)>;
cudaError_t runtimeCall(const CallBody& body, const CallSite* site = nullptr);
// The same, leaving cudaGetLastError as it is.
cudaError_t quietCall(const CallBody& body, const CallSite* site = nullptr);

inline void require(bool condition, cudaError_t error = cudaErrorInvalidValue) {
  if (!condition) throw Fault{error};
}

// Where a call returns a value.
template <typename T>
T& resultAt(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// runtime/graphs.cpp
// Runs work in a stream or, if the stream is being captured, adds it to the graph.
void submit(Context& context, Stream& stream, Work work);
// The host waits for a stream.
void synchronize(Context& context, Stream& stream);
// For calls that wait for the whole device or allocate: fails if this thread is capturing.
void refuseDuringCapture(Context& context);

// runtime/copies.cpp
// Copies `rows` rows of `width` bytes.
struct Copy {
  void* to;
  u64 toPitch;
  const void* from;
  u64 fromPitch, width, rows;
  cudaMemcpyKind kind;
};
void copyAndWait(Context& context, const char* name, const Copy& copy);

// Adds the bytes of some rows to what a piece of work touches.
void touchRows(std::vector<Touch>& touches, AccessKind kind, u64 address, u64 pitch, u64 width,
               u64 rows);

}  // namespace warpwise::sim
