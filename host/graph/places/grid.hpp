// Which tiles are neighbours. Tiles are numbered in row-major order.
#pragma once

#include "kernels/base.hpp"
#include "softlock/movement.hpp"

namespace softlock::detail {

inline constexpr u32 no_tile = ~u32{0};

/// `direction ^ 2` is the reverse.
enum Direction : u32 { north, east, south, west, north_east, south_east, south_west, north_west };

inline constexpr u32 direction_count = 8;
inline constexpr int eastward[direction_count] = {0, 1, 0, -1, 1, 1, -1, -1};
inline constexpr int southward[direction_count] = {-1, 0, 1, 0, -1, 1, 1, -1};

/// Whether one direction goes against another, even in part.
[[gnu::always_inline]] constexpr bool opposes(u32 a, u32 b) {
  return eastward[a] * eastward[b] + southward[a] * southward[b] < 0;
}

template <class Visit>
void for_each_bit(u64 bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

/// The functions that the back ends call are always inlined, so that no two back ends share one.
struct Grid {
  using Kind = Movement::Grid;

  struct Cell {
    u32 row;
    u32 column;
  };

  u32 height = 0;
  u32 width = 0;
  Kind kind = Kind::square;
  bool wraps_x = false;
  bool wraps_y = false;

  static Grid of(size_t height, size_t width, const Movement& movement) {
    return {static_cast<u32>(height), static_cast<u32>(width), movement.grid, movement.wraps_x(),
            movement.wraps_y()};
  }

  [[nodiscard]] u32 area() const { return height * width; }
  [[nodiscard, gnu::always_inline]] bool has_hex_rows() const {
    return kind == Kind::hex_odd_rows || kind == Kind::hex_even_rows;
  }
  [[nodiscard, gnu::always_inline]] bool has_hex_columns() const { return kind >= Kind::hex_odd_columns; }

  /// A bit for each direction in which the player can walk.
  [[nodiscard, gnu::always_inline]] u32 directions() const {
    return kind == Kind::square ? 0x0F : has_hex_rows() ? 0xFA : has_hex_columns() ? 0xF5 : 0xFF;
  }

  /// Those in which two tiles share an edge.
  [[nodiscard, gnu::always_inline]] u32 edge_directions() const {
    return kind == Kind::diagonal ? 0x0F : directions();
  }

  [[nodiscard, gnu::always_inline]] bool has(Cell cell) const {
    return cell.row < height && cell.column < width;
  }

  /// The next cell in a direction. It is outside the grid if the step crosses an edge with no wrap, or wraps
  /// round to the same tile.
  [[nodiscard, gnu::always_inline]] Cell beside(Cell cell, u32 direction) const {
    const auto [row, column] = cell;
    int east = eastward[direction];
    int south = southward[direction];
    const bool odd = kind == Kind::hex_odd_rows || kind == Kind::hex_odd_columns;
    if (direction >= 4 && has_hex_rows()) east = (east > 0 ? 0 : -1) + ((row % 2 != 0) == odd ? 1 : 0);
    if (direction >= 4 && has_hex_columns())
      south = (south > 0 ? 0 : -1) + ((column % 2 != 0) == odd ? 1 : 0);
    const u32 y = moved(row, south, height, wraps_y);
    const u32 x = moved(column, east, width, wraps_x);
    return y == row && x == column ? Cell{height, width} : Cell{y, x};
  }

  /// The tile beside(), or no_tile.
  [[nodiscard]] u32 neighbour(u32 row, u32 column, u32 direction) const {
    const Cell next = beside({row, column}, direction);
    return has(next) ? next.row * width + next.column : no_tile;
  }

  [[nodiscard]] u32 neighbour(u32 tile, u32 direction) const {
    return neighbour(tile / width, tile % width, direction);
  }

  friend bool operator==(const Grid&, const Grid&) = default;

 private:
  [[gnu::always_inline]] static u32 moved(u32 from, int by, u32 size, bool wraps) {
    const u32 to = from + static_cast<u32>(by);
    return to < size || !wraps ? to : by > 0 ? 0 : size - 1;
  }
};

}  // namespace softlock::detail
