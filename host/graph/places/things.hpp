// Which tiles are one thing. A *thing* is a key, door, goal or collapsing tile, and goes by its first tile.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/graph/nodes.hpp"
#include "host/graph/places/grid.hpp"

namespace softlock::detail {

inline bool is_thing(const FlatTile& tile) {
  return tile.group >= NodeGroup::goal && tile.group <= NodeGroup::collapsing;
}

/// Finds a value in a sorted list, or returns no_tile.
inline u32 index_in(const std::vector<u32>& values, u32 value) {
  const auto found = std::ranges::lower_bound(values, value);
  return found != values.end() && *found == value ? static_cast<u32>(found - values.begin()) : no_tile;
}

class Things {
 public:
  void clear() {
    tiles_.clear();
    leaders_.clear();
  }

  /// Call it for each door's and goal's tile, in rising order.
  void add(const Grid& grid, const FlatLegend& legend, std::span<const TileCode> codes, u32 tile) {
    if (!joins_like_tiles(legend, codes[tile])) return;
    const auto own = static_cast<u32>(tiles_.size());
    tiles_.push_back(tile);
    leaders_.push_back(own);
    const u32 row = tile / grid.width;
    for_each_bit(grid.edge_directions(), [&](u32 direction) {
      const u32 next = grid.neighbour(row, tile - row * grid.width, direction);
      if (next < tile && codes[next] == codes[tile])
        unite_roots(leaders_.data(), own, index_in(tiles_, next));
    });
  }

  [[nodiscard]] u32 first_tile(u32 tile) const {
    const u32 index = index_in(tiles_, tile);
    return index == no_tile ? tile : tiles_[find_root(leaders_.data(), index)];
  }

 private:
  std::vector<u32> tiles_;
  mutable std::vector<u32> leaders_;
};

}  // namespace softlock::detail
