// Lays grids side by side as the floors of one level.
#pragma once

#include "host/io/formats/grid.hpp"

namespace softlock::io {

/// Whether these options make one level of several floors. Without links, nothing could lead between them.
bool joins_floors(const Legend& legend, const ReadOptions& options);

/// The floor that holds a tile, or null if it lies between them.
const Floor* floor_at(std::span<const Floor> floors, std::uint32_t row, std::uint32_t column);

/// What a floor's own file calls a tile of the level.
inline Position position_in(const Floor& floor, std::uint32_t row, std::uint32_t column) {
  return {floor.origin.x + column - floor.column, floor.origin.y + row - floor.row};
}

/// "row 3, column 5 in 'cellar.txt'", or "x 5, y 3" on a map with no title.
std::string describe(const Floor& floor, Position position);

/// A grid that was read in one piece. It is one floor, or several maps that adjoin.
struct Sheet {
  Grid grid{};
  Position origin{};
  std::vector<Floor> floors{};

  [[nodiscard]] std::string describe(std::size_t cell) const;
};

class FloorPlan {
 public:
  explicit FloorPlan(Legend legend);

  /// Puts a sheet east of the others, with wall between. Throws a Fault if the level would be too wide, or if
  /// the legend's movement could cross that wall.
  void add(Sheet sheet);

  [[nodiscard]] std::span<Sheet> sheets() { return sheets_; }

  /// The whole level, whose origin and floors go into `label`. There must be a sheet.
  Grid finish(Chunk::Label& label);

 private:
  Legend legend_;
  std::size_t gap_ = 1;
  std::vector<Sheet> sheets_;
  std::vector<std::size_t> lefts_;
  std::size_t width_ = 0;
  std::size_t height_ = 0;
};

}  // namespace softlock::io
