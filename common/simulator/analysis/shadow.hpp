// The latest accesses to each part of memory, kept only for the pages that a launch touches.
#pragma once

#include "simulator/analysis/ordering.hpp"
#include "simulator/base/arena.hpp"

namespace warpwise::sim {

// Some bytes that a kernel, copy or library call used.
struct Touch {
  Range range;
  AccessKind kind;
  LineId line = kNoLine;
};

// Of any number of unordered readers, two that are far apart are enough: whoever writes later is
// unordered with one of them if with any.
using StampPair = std::array<Stamp, 2>;

// A cell stands for a word until a narrower access splits the page's cells.
struct ShadowPage {
  static constexpr int kBits = 10;
  static constexpr u32 kBytes = 1 << kBits;

  explicit ShadowPage(Arena& arena) : writes(&arena), reads(&arena), atomics(&arena) {}

  int cellBits = 2;
  std::pmr::vector<Stamp> writes;  // each of the three is empty until it is needed
  std::pmr::vector<StampPair> reads, atomics;

  u32 cells() const { return kBytes >> cellBits; }
  void split(int newCellBits);
};

class Shadow {
 public:
  ShadowPage& pageOf(u64 address) {
    const u64 number = address >> ShadowPage::kBits;
    Recent& recent = recent_[(number ^ number >> 7 ^ number >> 15) % recent_.size()];
    if (recent.number != number)
      recent = {number, &pages_.try_emplace(number, arena_).first->second};
    return *recent.page;
  }
  // Forgets the accesses but keeps the storage, for the next block's shared memory.
  void wipe();
  std::vector<Touch> touches() const;

  std::unordered_map<u64, Channel> channels;  // by address

 private:
  struct Recent {
    u64 number = ~u64{0};
    ShadowPage* page = nullptr;
  };
  Arena arena_;
  std::unordered_map<u64, ShadowPage> pages_;
  std::array<Recent, 128> recent_;
};

}  // namespace warpwise::sim
