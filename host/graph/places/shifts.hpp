// A grid's steps as shifts of a bitboard.
#pragma once

#include <array>
#include <span>

#include "host/graph/places/tile_set.hpp"

namespace softlock::detail {

/// In place of a direction: a step that stays on its tile.
inline constexpr u32 stay = direction_count;

/// A direction has one shift on a square grid, two on a hex grid, and up to four with a wrap.
struct Shift {
  std::int64_t distance;
  TileSet tiles;  ///< Those whose neighbour lies that far on.
};

/// What a game that is seen from the side adds to its grid.
struct Air {
  bool side_view = false;  ///< Steps then go all eight ways.
  u32 sky_rows = 0;  ///< Above the level. Their tiles are numbered after its own, from the highest row down.
  friend bool operator==(const Air&, const Air&) = default;
};

class Shifts {
 public:
  explicit Shifts(const Grid& grid, Air air = {});
  Shifts(const Shifts&) = delete;
  Shifts& operator=(const Shifts&) = delete;

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Air air() const { return air_; }
  [[nodiscard]] u32 area() const { return area_; }  ///< With the sky.
  [[nodiscard]] TileSet none() const { return TileSet(pool_); }
  [[nodiscard]] const TileSet& all() const { return by_direction_[stay].front().tiles; }
  [[nodiscard]] std::span<const Shift> toward(u32 direction) const { return by_direction_[direction]; }

  /// The tiles whose neighbour in a direction is one of `targets`.
  [[nodiscard]] TileSet facing(u32 direction, const TileSet& targets) const;

  /// Those of `tiles` that follow another in their row. On every grid, the two are neighbours.
  [[nodiscard]] TileSet continuing(const TileSet& tiles) const {
    return (tiles.before(-1) & tiles) - first_column_;
  }

 private:
  Grid grid_;
  Air air_;
  u32 area_;
  mutable TilePool pool_;
  TileSet first_column_;
  std::array<std::vector<Shift>, stay + 1> by_direction_;
};

}  // namespace softlock::detail
