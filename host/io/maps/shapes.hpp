// Which cells an object takes.
#pragma once

#include <functional>

#include "host/io/maps/scene.hpp"

namespace softlock::maps {

/// How close to a cell's middle a shape must come to stand in that cell, in cells.
inline constexpr double tolerance = 0.25;

/// Cells from `left` to `right` and from `top` to `bottom`, without the last of each.
struct Bounds {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;

  [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }
  [[nodiscard]] std::int64_t width() const { return right - left; }
  [[nodiscard]] std::int64_t height() const { return bottom - top; }
  [[nodiscard]] bool contains(Position cell) const {
    return cell.x >= left && cell.x < right && cell.y >= top && cell.y < bottom;
  }

  /// Cells are numbered row by row.
  [[nodiscard]] std::size_t index_of(Position cell) const {
    return static_cast<std::size_t>((cell.y - top) * width() + cell.x - left);
  }

  [[nodiscard]] Position position_of(std::size_t index) const {
    const auto number = static_cast<std::int64_t>(index);
    return {left + number % width(), top + number / width()};
  }

  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for (std::int64_t y = top; y < bottom; ++y) {
      for (std::int64_t x = left; x < right; ++x) visit(Position{x, y});
    }
  }

  [[nodiscard]] std::uint64_t area() const {
    return empty() ? 0 : static_cast<std::uint64_t>(width() * height());
  }

  [[nodiscard]] Bounds clipped(const Bounds& clip) const {
    return {std::max(left, clip.left), std::max(top, clip.top), std::min(right, clip.right),
            std::min(bottom, clip.bottom)};
  }

  void include(const Bounds& more) {
    if (more.empty()) return;
    *this = empty() ? more
                    : Bounds{std::min(left, more.left), std::min(top, more.top), std::max(right, more.right),
                             std::max(bottom, more.bottom)};
  }
};

/// The first cell whose middle is at or after a place, which is measured in cells. It is safe for any number.
std::int64_t cell_from(double place);

/// A shape on a grid.
class Footprint {
 public:
  /// The shape as it is drawn, in cells.
  struct Outline {
    std::vector<Point> points;
    Point stands_at;
    bool is_line;
    bool is_thin;   ///< A box or an ellipse that is less than a cell across.
    bool is_plump;  ///< One that is not.
  };

  Footprint(const Shape& shape, Point offset, Point cell);

  [[nodiscard]] Outline outline() const;

  /// The one cell that it stands on.
  [[nodiscard]] Position home() const { return home_; }

  /// Holds every cell that it covers.
  [[nodiscard]] Bounds bounds() const;

  /// Visits its cells within `clip`, maybe twice: those whose middles it covers, or that its line passes
  /// through. A box is at least one cell each way. A polygon also takes a cell wherever it lies between two
  /// middles, and its home if it would have no other. The caller charges for the cells.
  void for_each_cell(const Bounds& clip, Allowance& work, const std::function<void(Position)>& visit) const;

  /// The steps from a cell to the next, east or south, that it bars while it keeps clear of both middles.
  [[nodiscard]] std::vector<std::pair<Position, Position>> barred_steps(const Bounds& clip,
                                                                        Allowance& work) const;

  /// Visits the cells whose middles it covers or comes near, maybe twice.
  void for_each_covered_cell(const Bounds& clip, Allowance& work,
                             const std::function<void(Position)>& visit) const;

 private:
  /// Calls `visit(by_columns, line, from, to)` for each stretch of a row's or column's middle line that the
  /// shape covers as it is drawn.
  template <class Visit>
  void scan_as_drawn(const Bounds& clip, Allowance& work, Visit visit) const;

  /// Scans the lines through the middles of rows or of columns. Returns whether it found a cell.
  bool fill(bool by_columns, const Bounds& clip, Allowance& work,
            const std::function<void(Position)>& visit) const;
  void trace(const Bounds& clip, Allowance& work, const std::function<void(Position)>& visit) const;

  std::vector<Point> points_;  ///< In cells.
  std::vector<Point> thin_;    ///< Of a box or an ellipse that was widened to a cell: its outline as drawn.
  Shape::Kind kind_;
  Point stands_at_;
  Position home_;
};

}  // namespace softlock::maps
