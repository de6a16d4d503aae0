#include "host/graph/places/shifts.hpp"

#include <algorithm>

namespace softlock::detail {

Shifts::Shifts(const Grid& grid) : grid_(grid), pool_(grid.area()), first_column_(pool_) {
  const auto full_word = [&](size_t word) { return low_bits(static_cast<u32>(grid.area() - 64 * word)); };
  by_direction_[stay].push_back({0, TileSet(pool_, full_word)});
  for (u32 tile = 0; tile < grid.area(); tile += grid.width) first_column_.add(tile);
  for_each_bit(grid.directions(), [&](u32 direction) {
    std::vector<Shift>& shifts = by_direction_[direction];
    for (u32 row = 0, tile = 0; row < grid.height; ++row) {
      for (u32 column = 0; column < grid.width; ++column, ++tile) {
        const u32 next = grid.neighbour(row, column, direction);
        if (next == no_tile) continue;
        const std::int64_t distance = std::int64_t{next} - tile;
        const auto known = std::ranges::find(shifts, distance, &Shift::distance);
        (known != shifts.end() ? *known : shifts.emplace_back(Shift{distance, none()})).tiles.add(tile);
      }
    }
  });
}

TileSet Shifts::facing(u32 direction, const TileSet& targets) const {
  TileSet found = none();
  for (const Shift& shift : toward(direction)) found |= targets.before(shift.distance) & shift.tiles;
  return found;
}

}  // namespace softlock::detail
