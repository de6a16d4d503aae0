// A grid's neighbours, by table.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "host/graph/places/grid.hpp"
#include "kernels/model/sites.hpp"

namespace softlock::detail {

class Neighbours {
 public:
  /// It does nothing if the grid is the one that it has.
  void reset(const Grid& grid) {
    if (grid == grid_) return;
    grid_ = grid;
    plain_ = grid.kind == Grid::Kind::square && !grid.wraps_x && !grid.wraps_y;
    sides_.clear();
    inner_.clear();
    for (u32 row = 0; row < grid.height; ++row) {
      for (u32 column = 0; column < grid.width; ++column) {
        const u32 sides = u32{row > 0} | u32{column + 1 < grid.width} << 1 | u32{row + 1 < grid.height} << 2 |
                          u32{column > 0} << 3;
        // A level of one row or column has no outer wall along it.
        const bool outer = (!grid.wraps_y && grid.height > 1 && (sides & 5) != 5) ||
                           (!grid.wraps_x && grid.width > 1 && (sides & 10) != 10);
        sides_.push_back(static_cast<u8>(sides | (outer ? outer_bit : 0)));
        if (column % 64 == 0) inner_.push_back(0);
        inner_.back() |= u64{!outer} << column % 64;
      }
    }
  }

  /// Whether the grid is square and does not wrap.
  [[nodiscard]] bool is_plain() const { return plain_; }
  [[nodiscard]] bool is_outer(u32 tile) const { return (sides_[tile] & outer_bit) != 0; }

  /// A bit for each tile that is not outer. Each row begins a word.
  [[nodiscard]] std::span<const u64> inner_tiles() const { return inner_; }

  /// Whether the grid is plain, and has all eight tiles around this one.
  [[nodiscard]] bool has_ring(u32 tile) const { return plain_ && sides_[tile] == 15; }

  /// Calls `visit(next, direction)`.
  template <class Visit>
  [[gnu::always_inline]] void for_each(u32 tile, Visit visit) const {
    if (!plain_) {
      std::array<Step, direction_count> steps;
      for (const Step step : std::span(steps).first(list(tile, steps))) visit(step.next, step.direction);
      return;
    }
    const u32 sides = sides_[tile];
    const u32 width = grid_.width;
    if ((sides & 1) != 0) visit(tile - width, 0U);
    if ((sides & 2) != 0) visit(tile + 1, 1U);
    if ((sides & 4) != 0) visit(tile + width, 2U);
    if ((sides & 8) != 0) visit(tile - 1, 3U);
  }

 private:
  static constexpr u32 outer_bit = 16;

  struct Step {
    u32 next;
    u32 direction;
  };

  [[gnu::noinline]] size_t list(u32 tile, std::array<Step, direction_count>& steps) const {
    const u32 row = tile / grid_.width;
    size_t count = 0;
    for_each_bit(grid_.directions(), [&](u32 direction) {
      const u32 next = grid_.neighbour(row, tile - row * grid_.width, direction);
      if (next != no_tile) steps[count++] = {next, direction};
    });
    return count;
  }

  Grid grid_{};
  bool plain_ = false;
  std::vector<u64> inner_;
  std::vector<u8> sides_;  ///< A bit for each of the four neighbours that a tile has with no wrap.
};

/// Whether a tile's arrow, if it has one, allows a step off it.
inline bool may_leave(TileCode from, u32 direction) {
  return !is_one_way(from) || u32{from} - code::one_way == direction;
}

inline bool may_enter(TileCode to, u32 direction) {
  return !is_one_way(to) || !opposes(u32{to} - code::one_way, direction);
}

}  // namespace softlock::detail
