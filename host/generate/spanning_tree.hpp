#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "host/generate/random.hpp"

namespace softlock::generators {

/// Random spanning trees of a grid of cells, by a depth-first walk, which gives long winding paths.
class SpanningTree {
 public:
  struct Cell {
    std::uint16_t row = 0;
    std::uint16_t column = 0;
  };

  SpanningTree(std::size_t rows, std::size_t columns) : rows_(rows), columns_(columns) {}

  /// Calls `link(from, to, direction)` once for every cell but the root, parents first. Directions run north,
  /// east, south, west.
  template <class Link>
  void grow(Random& random, Cell root, Link link) {
    const auto pitch = static_cast<std::ptrdiff_t>(columns_ + 2);
    fresh_.assign((rows_ + 2) * (columns_ + 2), 0);
    std::uint8_t* const origin = fresh_.data() + pitch + 1;
    for (std::size_t row = 0; row < rows_; ++row) std::fill_n(origin + row * (columns_ + 2), columns_, 1);

    origin[root.row * pitch + root.column] = 0;
    path_.clear();
    for (Cell from = root;;) {
      const std::uint8_t* here = origin + from.row * pitch + from.column;
      std::array<std::size_t, 4> open{};
      std::size_t count = 0;
      for (std::size_t direction = 0; direction < 4; ++direction) {
        open[count] = direction;
        count += here[down[direction] * pitch + right[direction]];
      }
      if (count == 0) {
        if (path_.empty()) return;
        from = path_.back();
        path_.pop_back();
        continue;
      }
      const std::size_t direction = open[random.below(count)];
      const Cell to{static_cast<std::uint16_t>(from.row + down[direction]),
                    static_cast<std::uint16_t>(from.column + right[direction])};
      origin[to.row * pitch + to.column] = 0;
      link(from, to, direction);
      if (count > 1) path_.push_back(from);
      from = to;
    }
  }

  Cell random_cell(Random& random) const {
    const std::size_t index = random.below(rows_ * columns_);
    return {static_cast<std::uint16_t>(index / columns_), static_cast<std::uint16_t>(index % columns_)};
  }

 private:
  static constexpr std::array<int, 4> down = {-1, 0, 1, 0};
  static constexpr std::array<int, 4> right = {0, 1, 0, -1};

  std::size_t rows_;
  std::size_t columns_;
  std::vector<std::uint8_t> fresh_;  ///< 1 for a cell not yet reached, inside a rim of 0.
  std::vector<Cell> path_;           ///< The cells to come back to.
};

}  // namespace softlock::generators
