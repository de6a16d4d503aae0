#include "host/graph/places/shifts.hpp"

#include <algorithm>

namespace softlock::detail {

Shifts::Shifts(const Grid& grid, Air air)
    : grid_(grid),
      air_(air),
      area_(grid.area() + air.sky_rows * grid.width),
      pool_(area_),
      first_column_(pool_) {
  // The sky is reached as if over a wrap, and is cut off from the level's last row.
  Grid tall = grid;
  tall.height += air.sky_rows;
  tall.wraps_y = grid.wraps_y || air.sky_rows != 0;
  const auto full_word = [&](size_t word) { return low_bits(static_cast<u32>(tall.area() - 64 * word)); };
  by_direction_[stay].push_back({0, TileSet(pool_, full_word)});
  for (u32 tile = 0; tile < tall.area(); tile += tall.width) first_column_.add(tile);
  for_each_bit(air.side_view ? 0xFF : tall.directions(), [&](u32 direction) {
    std::vector<Shift>& shifts = by_direction_[direction];
    for (u32 row = 0, tile = 0; row < tall.height; ++row) {
      const bool cut = air.sky_rows != 0 && southward[direction] != 0 &&
                       row == grid.height - (southward[direction] > 0 ? 1 : 0);
      for (u32 column = 0; column < tall.width; ++column, ++tile) {
        const u32 next = tall.neighbour(row, column, direction);
        if (next == no_tile || cut) continue;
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
