// Undoes a launch's writes to global memory when it goes out of scope.
#pragma once

#include <cstring>
#include <unordered_map>

#include "simulator/exec/observer.hpp"

namespace warpwise::sim {

class Rollback : public Observer {
 public:
  Rollback() = default;
  Rollback(const Rollback&) = delete;
  Rollback& operator=(const Rollback&) = delete;

  ~Rollback() override {
    for (const auto& [place, bytes] : saved_) std::memcpy(place, bytes.data(), bytes.size());
  }

  void accessing(const Access& access) override {
    if (access.region.space != Space::Global || access.kind == AccessKind::Read) return;
    for (int lane : Lanes{access.lanes}) {
      const u64 begin = access.addresses[lane] / kChunkBytes * kChunkBytes;
      const Range chunk = Range{begin, begin + kChunkBytes} & access.region.range;
      u8* place = access.region.allocation->bytesAt(chunk.begin);
      if (place != last_) saved_.try_emplace(place, place, place + chunk.size());
      last_ = place;
    }
  }

 private:
  static constexpr u64 kChunkBytes = 1024;

  std::unordered_map<u8*, std::vector<u8>> saved_;
  const u8* last_ = nullptr;
};

}  // namespace warpwise::sim
