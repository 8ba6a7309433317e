// Keeps what a launch overwrites in global memory, so that the launch can be undone.
#pragma once

#include <unordered_map>
#include <utility>

#include "simulator/base/arena.hpp"
#include "simulator/exec/observer.hpp"

namespace warpwise::sim {

class Rollback : public Observer {
 public:
  // Undoes the launch or, the second time, redoes it.
  void swap() {
    for (auto& [place, bytes] : saved_) std::swap_ranges(bytes.begin(), bytes.end(), place);
  }

  void accessing(const Access& access) override {
    if (access.region.space != Space::Global || access.kind == AccessKind::Read) return;
    u64 last = 0;
    for (int lane : Lanes{access.lanes}) {
      const u64 begin = access.addresses[lane] / kChunkBytes * kChunkBytes;
      if (std::exchange(last, begin) == begin) continue;
      const Range chunk = Range{begin, begin + kChunkBytes} & access.region.range;
      u8* place = access.region.allocation->bytesAt(chunk.begin);
      saved_.try_emplace(place, place, place + chunk.size());
    }
  }

 private:
  static constexpr u64 kChunkBytes = 1024;

  Arena arena_;
  std::pmr::unordered_map<u8*, std::pmr::vector<u8>> saved_{&arena_};
};

}  // namespace warpwise::sim
