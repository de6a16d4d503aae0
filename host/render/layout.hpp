// Where tiles lie in a picture. Tiles that share an edge are one unit apart.
#pragma once

#include <cmath>

#include "host/graph/places/grid.hpp"
#include "softlock/explain.hpp"

namespace softlock::draw {

using detail::u32;

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }
  [[nodiscard]] Point unit() const { return *this * (1 / length()); }
  [[nodiscard]] Point turned_right() const { return {-y, x}; }
};

/// A rectangle of tiles.
struct Window {
  u32 top = 0;
  u32 left = 0;
  u32 height = 0;
  u32 width = 0;

  [[nodiscard]] bool holds(Place place) const {
    return place.row - top < height && place.column - left < width;
  }

  /// The part of it that lies on a floor, which may be empty.
  [[nodiscard]] Window on(const Floor& floor) const {
    const u32 first_row = std::max(top, floor.row);
    const u32 first_column = std::max(left, floor.column);
    const u32 end_row = std::min(top + height, floor.row + floor.height);
    const u32 end_column = std::min(left + width, floor.column + floor.width);
    if (first_row >= end_row || first_column >= end_column) return {};
    return {first_row, first_column, end_row - first_row, end_column - first_column};
  }
};

/// What a floor would call the top left tile of the whole level.
inline Position origin_for(const Floor& floor) {
  return {floor.origin.x - floor.column, floor.origin.y - floor.row};
}

struct Box {
  Point corner{};
  Point size{};
};

class Layout {
 public:
  explicit Layout(const Movement& movement) : grid_(detail::Grid::of(0, 0, movement)) {}

  [[nodiscard]] bool has_hex_rows() const { return grid_.has_hex_rows(); }
  [[nodiscard]] bool has_hex_columns() const { return grid_.has_hex_columns(); }
  [[nodiscard]] bool is_hex() const { return has_hex_rows() || has_hex_columns(); }

  /// Whether a row of hexes sits half a tile to the east, or a column half a tile to the south.
  [[nodiscard]] bool is_shifted(u32 line) const {
    const bool odd =
        grid_.kind == Movement::Grid::hex_odd_rows || grid_.kind == Movement::Grid::hex_odd_columns;
    return is_hex() && (line % 2 != 0) == odd;
  }

  /// From one column to the next, and from one row to the next.
  [[nodiscard]] Point pitch() const {
    return {has_hex_columns() ? hex_pitch : 1, has_hex_rows() ? hex_pitch : 1};
  }

  /// A row above the level is negative.
  [[nodiscard]] Point centre(Place place) const {
    return {(static_cast<std::int32_t>(place.column) + 0.5) * pitch().x +
                (has_hex_rows() && is_shifted(place.row) ? 0.5 : 0),
            (static_cast<std::int32_t>(place.row) + 0.5) * pitch().y +
                (has_hex_columns() && is_shifted(place.column) ? 0.5 : 0)};
  }

  /// One step in a direction of the grid.
  [[nodiscard]] Point step(std::size_t direction) const {
    const Point scale = direction < 4 || !is_hex() ? Point{1, 1}
                        : has_hex_rows()           ? Point{0.5, hex_pitch}
                                                   : Point{hex_pitch, 0.5};
    return {detail::eastward[direction] * scale.x, detail::southward[direction] * scale.y};
  }

  [[nodiscard]] Box box(Window window) const {
    constexpr double tip = 0.15;  // How far a hex reaches into the next line.
    const Point rim = {has_hex_columns() ? tip : 0, has_hex_rows() ? tip : 0};
    const Point shift = {has_hex_rows() ? 0.5 : 0, has_hex_columns() ? 0.5 : 0};
    return {Point{window.left * pitch().x, window.top * pitch().y} - rim,
            Point{window.width * pitch().x, window.height * pitch().y} + rim * 2 + shift};
  }

  /// A tile's edge as an SVG path, from the corner of the unit square around its centre.
  [[nodiscard]] const char* outline() const {
    return has_hex_rows()      ? "m0 .211l.5-.288 .5 .288v.578l-.5 .288-.5-.288z"
           : has_hex_columns() ? "m.211 0l-.288 .5 .288 .5h.578l.288-.5-.288-.5z"
                               : "h1v1h-1z";
  }

 private:
  static constexpr double hex_pitch = 0.8660254;

  detail::Grid grid_;
};

}  // namespace softlock::draw
