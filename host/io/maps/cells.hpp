// The grid that a scene is painted into, and where a layer's tiles fall on it.
#pragma once

#include <numeric>

#include "host/graph/places/grid.hpp"
#include "host/io/maps/shapes.hpp"

namespace softlock::maps {

/// The cells of a level, row by row.
struct Cells {
  Bounds bounds{};
  std::vector<std::int64_t> ids{};
  std::vector<TileCode> codes{};
  detail::Grid grid{};

  [[nodiscard]] bool is(std::size_t at, Role role) const { return codes[at] == static_cast<TileCode>(role); }

  /// Calls `visit(index)` for each cell that shares an edge with this one.
  template <class Visit>
  void for_each_side(std::size_t at, Visit visit) const {
    for_each_neighbour(at, grid.edge_directions(), visit);
  }

  template <class Visit>
  void for_each_neighbour(std::size_t at, std::uint32_t directions, Visit visit) const {
    detail::for_each_bit(directions, [&](std::uint32_t direction) {
      const std::uint32_t next = grid.neighbour(static_cast<std::uint32_t>(at), direction);
      if (next != detail::no_tile) visit(std::size_t{next});
    });
  }

  /// Spreads from a cell by every step for which `enter(from, to)` holds, as it may once for each `to`.
  template <class Enter>
  void flood(std::size_t first, Enter enter) const {
    flood_along(grid.edge_directions(), first, enter);
  }

  /// Likewise by diagonal steps too, where the grid has them, for `enter(to)`.
  template <class Enter>
  void flood_by_steps(std::size_t first, Enter enter) const {
    flood_along(grid.directions(), first, [&](std::size_t, std::size_t to) { return enter(to); });
  }

 private:
  template <class Enter>
  void flood_along(std::uint32_t directions, std::size_t first, Enter enter) const {
    for (std::vector<std::size_t> todo{first}; !todo.empty();) {
      const std::size_t from = todo.back();
      todo.pop_back();
      for_each_neighbour(from, directions, [&](std::size_t to) {
        if (enter(from, to)) todo.push_back(to);
      });
    }
  }
};

/// A grid that is fine enough for some layers of tiles.
class Lattice {
 public:
  void refine_for(const Layer& layer) {
    cell_ = {std::gcd(cell_.x, layer.cell->x), std::gcd(cell_.y, layer.cell->y)};
  }

  /// The size of a cell.
  [[nodiscard]] Point cell() const { return {static_cast<double>(cell_.x), static_cast<double>(cell_.y)}; }

  /// An offset, as the nearest number of cells.
  [[nodiscard]] Position shift_of(Point offset) const {
    return {cell_from(offset.x / cell().x), cell_from(offset.y / cell().y)};
  }

  /// Calls `visit(block, value)` for each tile of a layer, from the bottom up, with the cells that it takes.
  template <class Visit>
  void for_each_tile(const Layer& layer, bool zero_is_a_tile, Visit visit) const {
    const Position shift = shift_of(layer.offset);
    const Position scale{layer.cell->x / cell_.x, layer.cell->y / cell_.y};
    if (std::max(scale.x, scale.y) > static_cast<std::int64_t>(max_side))
      throw Fault("its layers' grids differ too much in size");
    for (const Patch& patch : layer.patches) {
      const std::uint32_t* value = patch.values.data();
      for (std::int64_t y = patch.corner.y; value != patch.values.data() + patch.values.size(); ++y) {
        for (std::int64_t x = patch.corner.x; x < patch.corner.x + static_cast<std::int64_t>(patch.width);
             ++x, ++value) {
          if ((*value & ~flip::all) == 0 && !zero_is_a_tile) continue;
          const Position corner{shift.x + x * scale.x, shift.y + y * scale.y};
          visit(Bounds{corner.x, corner.y, corner.x + scale.x, corner.y + scale.y}, *value);
        }
      }
    }
  }

 private:
  Position cell_;
};

/// Whether a layer of tiles has none.
inline bool is_blank(const Layer& layer) {
  return std::ranges::all_of(layer.patches, [](const Patch& patch) {
    return std::ranges::count(patch.values, 0U) == std::ssize(patch.values);
  });
}

}  // namespace softlock::maps
