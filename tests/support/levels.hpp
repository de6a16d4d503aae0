// Levels as values and as text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/batch.hpp"
#include "tests/reference/game.hpp"

namespace softlock::test {

using reference::Grid;

/// Levels of one size.
using Grids = std::vector<Grid>;

struct Size {
  int height = 0;
  int width = 0;
};

Grid filled(Size size, std::int64_t value);
Grid from_rows(std::initializer_list<std::string_view> rows);
Shape shape_of(const Grids& levels);

/// Characters if all the values are printable, and numbers if not.
std::string to_text(const Grid& level);

/// One of the eight rotations and mirror images, of which 0 is the level itself. `^ > v <` turn with it.
Grid turned(const Grid& level, int symmetry);

Grid without_row(const Grid& level, int row);
Grid without_column(const Grid& level, int column);

/// Heights and widths on both sides of every word and vector boundary.
inline constexpr int boundary_sides[] = {1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129};

}  // namespace softlock::test
