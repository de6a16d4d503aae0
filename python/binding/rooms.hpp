// Room graphs on a pool's threads.
#pragma once

#include <algorithm>

#include "softlock/pool.hpp"
#include "softlock/rooms.hpp"

namespace softlock::python {

/// Fills `results` from `work(validator, some graphs)`, if the chunk holds graphs. Returns whether it does.
template <class Result, class Work>
bool share_graphs(const ValidatorPool& pool, const Chunk& chunk, std::span<Result> results, Work work,
                  const ValidatorPool::Poll& poll) {
  constexpr std::size_t side = 64;  // Of a level that takes about as long as a graph.
  const std::span<const RoomGraph> graphs = room_graphs(chunk);
  if (graphs.empty()) return false;
  const auto fill = [&](Validator& validator, std::size_t first, std::size_t count) {
    std::ranges::copy(work(validator, graphs.subspan(first, count)), results.subspan(first).begin());
  };
  pool.share_out({graphs.size(), side, side}, fill, poll);
  return true;
}

}  // namespace softlock::python
