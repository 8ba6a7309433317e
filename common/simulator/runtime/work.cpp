#include "simulator/runtime/work.hpp"

namespace warpwise::sim {

void Clock::merge(const Clock& other) {
  step = std::max(step, other.step);
  for (const auto& [stream, tick] : other.ticks) {
    if (!knows(*stream, tick)) ticks[stream] = tick;
  }
  // Dropping what the host knows anyway keeps clocks short when streams come and go.
  std::erase_if(ticks, [](const auto& entry) { return entry.second <= entry.first->finished; });
}

bool Clock::knows(const Stream& stream, u64 tick) const {
  if (tick <= stream.finished) return true;
  const auto entry = ticks.find(&stream);
  return entry != ticks.end() && tick <= entry->second;
}

void UseMap::cutAt(u64 address) {
  const auto after = uses_.lower_bound(address);
  if (after == uses_.begin()) return;
  Use& straddling = std::prev(after)->second;
  if (straddling.end <= address) return;
  uses_.emplace_hint(after, address, straddling);
  straddling.end = address;
}

void UseMap::assign(u64 begin, Use use) {
  if (use.end <= begin) return;
  cutAt(begin);
  cutAt(use.end);
  const auto after = uses_.erase(uses_.lower_bound(begin), uses_.lower_bound(use.end));
  uses_.emplace_hint(after, begin, std::move(use));
}

}  // namespace warpwise::sim
