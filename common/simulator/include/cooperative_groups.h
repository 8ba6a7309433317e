// Cooperative groups: the block, tiles of a warp, and the lanes that happen to be together.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

// Some lanes of one warp or, with no lanes named, the whole block.
class thread_group {
 public:
  SIM_DEVICE explicit thread_group(unsigned lanes) : lanes_(lanes) {}
  SIM_COLLECTIVE void sync() const { lanes_ ? __syncwarp(lanes_) : __syncthreads(); }
  SIM_DEVICE unsigned size() const { return lanes_ ? __popc(lanes_) : blockSize(); }
  SIM_DEVICE unsigned num_threads() const { return size(); }
  SIM_DEVICE unsigned thread_rank() const {
    return lanes_ ? __popc(lanes_ & ((1U << blockRank() % 32) - 1)) : blockRank();
  }

  SIM_DEVICE static unsigned blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
  SIM_DEVICE static unsigned blockRank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  SIM_DEVICE static unsigned tileLanes(unsigned size) {
    return ~0U >> (32 - size) << (blockRank() % 32 & ~(size - 1));
  }

 protected:
  unsigned lanes_;
};

class thread_block : public thread_group {
 public:
  SIM_DEVICE thread_block() : thread_group(0) {}
  SIM_COLLECTIVE static void sync() { __syncthreads(); }
  SIM_DEVICE static dim3 group_index() { return blockIdx; }
  SIM_DEVICE static dim3 thread_index() { return threadIdx; }
  SIM_DEVICE static dim3 group_dim() { return blockDim; }
  SIM_DEVICE static dim3 dim_threads() { return blockDim; }
};

// Only for its indices: a grid cannot be synchronised here.
class grid_group {
 public:
  using Rank = unsigned long long;
  SIM_DEVICE static Rank num_blocks() { return Rank{gridDim.x} * gridDim.y * gridDim.z; }
  SIM_DEVICE static Rank block_rank() {
    return (Rank{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  SIM_DEVICE static Rank num_threads() { return num_blocks() * thread_group::blockSize(); }
  SIM_DEVICE static Rank size() { return num_threads(); }
  SIM_DEVICE static Rank thread_rank() {
    return block_rank() * thread_group::blockSize() + thread_group::blockRank();
  }
};

class coalesced_group : public thread_group {
 public:
  SIM_DEVICE explicit coalesced_group(unsigned lanes) : thread_group(lanes) {}
  SIM_COLLECTIVE int any(int vote) const { return __any_sync(lanes_, vote); }
  SIM_COLLECTIVE int all(int vote) const { return __all_sync(lanes_, vote); }
  SIM_COLLECTIVE unsigned ballot(int vote) const { return toRanks(__ballot_sync(lanes_, vote)); }
  template <typename T>
  SIM_COLLECTIVE unsigned match_any(T value) const {
    return toRanks(__match_any_sync(lanes_, value));
  }
  template <typename T>
  SIM_COLLECTIVE T shfl(T value, unsigned rank) const {
    unsigned rest = lanes_;
    for (rank %= size(); rank > 0; --rank) rest &= rest - 1;
    return __shfl_sync(lanes_, value, __ffs(rest) - 1);
  }
  template <typename T>
  SIM_COLLECTIVE T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
  }
  template <typename T>
  SIM_COLLECTIVE T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (thread_rank() >= delta ? delta : 0));
  }

 private:
  SIM_DEVICE unsigned toRanks(unsigned lanes) const {
    unsigned ranks = 0;
    for (; lanes; lanes &= lanes - 1) ranks |= 1U << __popc(lanes_ & ((lanes & -lanes) - 1));
    return ranks;
  }
};

template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size <= 32, "needs a real GPU: tiles of more than one warp");
  static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

 public:
  SIM_DEVICE explicit thread_block_tile(const thread_group& parent)
      : coalesced_group(tileLanes(Size)),
        index_(parent.thread_rank() / Size),
        tiles_((parent.size() + Size - 1) / Size) {}
  template <typename Other>
  SIM_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& tile)
      : coalesced_group(tile), index_(tile.meta_group_rank()), tiles_(tile.meta_group_size()) {}

  SIM_DEVICE static constexpr unsigned size() { return Size; }
  SIM_DEVICE static constexpr unsigned num_threads() { return Size; }
  SIM_DEVICE static unsigned thread_rank() { return blockRank() % Size; }
  SIM_DEVICE unsigned meta_group_rank() const { return index_; }
  SIM_DEVICE unsigned meta_group_size() const { return tiles_; }

#define SIM_TILE_SHUFFLE(name)                          \
  template <typename T>                                 \
  SIM_COLLECTIVE T name(T value, unsigned lane) const { \
    return __##name##_sync(lanes_, value, lane, Size);  \
  }
  SIM_TILE_SHUFFLE(shfl)
  SIM_TILE_SHUFFLE(shfl_up)
  SIM_TILE_SHUFFLE(shfl_down)
  SIM_TILE_SHUFFLE(shfl_xor)

 private:
  unsigned index_, tiles_;
};

SIM_DEVICE grid_group this_grid() { return {}; }
SIM_DEVICE thread_block this_thread_block() { return {}; }
SIM_COLLECTIVE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, typename Parent>
SIM_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}
SIM_DEVICE thread_group tiled_partition(const thread_group&, unsigned size) {
  return thread_group(thread_group::tileLanes(size));
}

template <typename Group>
SIM_COLLECTIVE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
