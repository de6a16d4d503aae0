// Distances by a grid's steps alone, a tile at a time: for grids that the wave kernel does not know, and for
// the diameter, which needs every tile's distance anyway.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/graph/places/grid.hpp"
#include "kernels/cpu/packed_levels.hpp"

namespace softlock::detail {

class GridWalk {
 public:
  /// Takes one of the levels.
  void load(const Grid& grid, const PackedLevels& levels, u32 level);

  u32 count_regions();

  /// As metric::path.
  u32 double_sweep();

  /// Empty if its sweeps outrun the budget.
  std::optional<u32> diameter(u32 budget);

  /// For a marked level, as in Waves.
  std::int32_t distance(const PackedLevels& levels, u32 level, bool first);
  void field(const PackedLevels& levels, u32 level, std::int32_t* steps);

 private:
  static constexpr std::int32_t unseen = -1;
  static constexpr std::int32_t solid = -2;

  void seed(u32 tile);

  /// Spreads from the seeds. `queue_` then begins with the tiles that were reached, nearest first.
  std::span<const u32> spread();

  /// Spreads over the region that was spread over last, from another of its tiles.
  std::span<const u32> spread_again(u32 tile);

  [[nodiscard]] u32 steps_to(u32 tile) const { return static_cast<u32>(steps_[tile]); }

  /// Spreads over each region from its first tile, and calls `visit(tiles)`.
  template <class Visit>
  void for_each_region(Visit visit);

  Grid grid_{};
  std::vector<u8> pattern_of_;              ///< By tile.
  std::vector<std::vector<int>> patterns_;  ///< The distances in memory from a tile to its neighbours.
  std::vector<std::int32_t> steps_;
  std::vector<u32> queue_;
  size_t queued_ = 0;
};

}  // namespace softlock::detail
