// The fewest fills that leave no way to a goal but through some tiles: a minimum cut of the floor.
#include <algorithm>

#include "host/analysis/repair/plans.hpp"

namespace softlock::detail {
namespace {

constexpr u32 most_fills = 256;

bool is_open(const Draft& draft, u32 tile) { return !has_trait(draft.meaning(tile).role, trait::solid); }
bool is_goal(const Draft& draft, u32 tile) { return draft.meaning(tile).role == Role::goal; }

/// A shortest walk to a tile that `is_end`, heeding only walls and `shut`. It is empty if there is none.
template <class IsEnd>
std::vector<u32> walk(const Draft& draft, std::span<const u32> from, std::vector<bool> shut, IsEnd is_end) {
  std::vector<u32> before(draft.grid.area(), no_tile);
  std::vector<u32> queue(from.begin(), from.end());
  for (const u32 tile : from) shut[tile] = true;
  for (size_t i = 0; i < queue.size(); ++i) {
    const u32 tile = queue[i];
    if (is_end(tile)) {
      std::vector<u32> way;
      for (u32 at = tile; at != no_tile; at = before[at]) way.push_back(at);
      return way;
    }
    draft.neighbours().for_each(tile, [&](u32 next, u32) {
      if (shut[next] || !is_open(draft, next) || is_goal(draft, tile)) return;
      shut[next] = true;
      before[next] = tile;
      queue.push_back(next);
    });
  }
  return {};
}

/// Edmonds and Karp's maximum flow, a unit at a time.
class Network {
 public:
  explicit Network(u32 nodes) : first_(nodes), came_by_(nodes), arcs_(2) {}

  void add(u32 from, u32 to, u32 room) {
    arcs_.push_back({to, room, std::exchange(first_[from], static_cast<u32>(arcs_.size()))});
    arcs_.push_back({from, 0, std::exchange(first_[to], static_cast<u32>(arcs_.size()))});
  }

  bool push(u32 source, u32 sink) {
    std::ranges::fill(came_by_, 0);
    came_by_[source] = 1;
    std::vector<u32> queue(1, source);
    for (size_t i = 0; i < queue.size() && !came_to(sink); ++i) {
      for (u32 arc = first_[queue[i]]; arc != 0; arc = arcs_[arc].next) {
        if (arcs_[arc].room == 0 || came_to(arcs_[arc].to)) continue;
        came_by_[arcs_[arc].to] = arc;
        queue.push_back(arcs_[arc].to);
      }
    }
    for (u32 node = sink; came_to(sink) && node != source; node = arcs_[came_by_[node] ^ 1].to) {
      --arcs_[came_by_[node]].room;
      ++arcs_[came_by_[node] ^ 1].room;
    }
    return came_to(sink);
  }

  /// In the last push().
  [[nodiscard]] bool came_to(u32 node) const { return came_by_[node] != 0; }

 private:
  struct Arc {
    u32 to;
    u32 room;
    u32 next;
  };

  std::vector<u32> first_;
  std::vector<u32> came_by_;
  std::vector<Arc> arcs_;  ///< Each beside its reverse.
};

}  // namespace

Changes plan::bar_ways_round(const Draft& draft, std::span<const u32> tiles) {
  const u32 area = draft.grid.area();
  const auto is_required = [&](u32 tile) { return std::ranges::binary_search(tiles, tile); };
  std::vector<bool> shut(area);
  const std::vector<u32> there = walk(draft, {&draft.start, 1}, shut, is_required);
  for (const u32 tile : there) {
    if (is_required(tile)) continue;
    shut[tile] = true;
    draft.neighbours().for_each(tile, [&](u32 next, u32) { shut[next] = true; });
  }
  const std::vector<u32> onward = walk(draft, tiles, shut, [&](u32 tile) { return is_goal(draft, tile); });
  if (there.empty() || onward.empty()) return {};

  // A tile is entered at node 2t and left at 2t + 1. The flow runs from the goals, so that the cut lies near
  // them, and leaves the keys on the start's side.
  constexpr u32 plenty = 2 * most_fills;
  const u32 source = 2 * area;
  const u32 sink = source + 1;
  Network network(sink + 1);
  for (u32 tile = 0; tile < area; ++tile) {
    if (!is_open(draft, tile) || is_required(tile)) continue;
    network.add(2 * tile, 2 * tile + 1, draft.can_fill(tile) ? 1 : plenty);
    if (is_goal(draft, tile)) network.add(source, 2 * tile + 1, plenty);
    draft.neighbours().for_each(tile, [&](u32 next, u32) { network.add(2 * tile + 1, 2 * next, plenty); });
  }
  for (const u32 tile : onward) network.add(source, 2 * tile + 1, plenty);
  for (const u32 tile : there) {
    if (!is_required(tile)) network.add(2 * tile, sink, plenty);
  }
  for (u32 flow = 0; network.push(source, sink); ++flow) {
    if (flow == most_fills) return {};
  }
  Changes fills;
  for (u32 tile = 0; tile < area; ++tile) {
    if (draft.can_fill(tile) && !is_required(tile) && network.came_to(2 * tile) &&
        !network.came_to(2 * tile + 1))
      fills.push_back({EditKind::fill, code::wall, tile});
  }
  return fills;
}

}  // namespace softlock::detail
