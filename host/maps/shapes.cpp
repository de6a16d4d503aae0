#include "host/maps/shapes.hpp"

#include <cmath>
#include <numbers>

namespace softlock::maps {
namespace {

/// Much less than a pixel, in cells. It keeps rounding errors from deciding which side of an edge a cell is
/// on.
constexpr double hair = 1e-6;

Position cell_at(Point point) {
  return {cell_from(point.x - 0.5 + 2 * hair), cell_from(point.y - 0.5 + 2 * hair)};
}

std::vector<Point> outline_of(Shape::Kind kind, Point middle, Point size) {
  constexpr int ellipse_points = 64;
  const Point half{size.x / 2, size.y / 2};
  if (kind == Shape::Kind::box) {
    return {middle + Point{-half.x, -half.y}, middle + Point{half.x, -half.y}, middle + half,
            middle + Point{-half.x, half.y}};
  }
  std::vector<Point> points;
  for (int i = 0; i < ellipse_points; ++i) {
    const double angle = 2 * std::numbers::pi * i / ellipse_points;
    points.push_back(middle + Point{half.x * std::cos(angle), half.y * std::sin(angle)});
  }
  return points;
}

}  // namespace

std::int64_t cell_from(double place) {
  constexpr double far = 0x1p40;
  return static_cast<std::int64_t>(std::ceil(std::clamp(place - 0.5 - hair, -far, far)));
}

Footprint::Footprint(const Shape& shape, Point offset, Point cell)
    : points_(shape.points), is_line_(shape.kind == Shape::Kind::polyline) {
  const double angle = std::fmod(shape.degrees, 360) * std::numbers::pi / 180;
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  const Point at = shape.at + offset;
  const auto placed = [&](Point point) {
    return Point{(at.x + point.x * cosine - point.y * sine) / cell.x,
                 (at.y + point.x * sine + point.y * cosine) / cell.y};
  };
  Point middle = shape.corner + Point{shape.size.x / 2, shape.size.y / 2};
  if (points_.empty()) {
    const Point least = std::abs(sine) > std::abs(cosine) ? Point{cell.y, cell.x} : cell;
    const Point size{std::max(std::abs(shape.size.x), least.x), std::max(std::abs(shape.size.y), least.y)};
    points_ = outline_of(shape.kind, middle, size);
    // A thin box that lies on an edge takes the cell after it, as its home is.
    const Point nudge{std::abs(shape.size.x) < least.x ? 4 * hair * cell.x : 0,
                      std::abs(shape.size.y) < least.y ? 4 * hair * cell.y : 0};
    for (Point& point : points_) point = point + nudge;
  } else if (is_line_) {
    middle = points_.front();
  } else {
    middle = {};
    const auto count = static_cast<double>(points_.size());
    for (const Point point : points_) middle = middle + Point{point.x / count, point.y / count};
  }
  // A pivot on the shape's edge belongs to the cell inside it.
  constexpr double inwards = 1e-3;
  home_ = cell_at(placed(shape.stands_at ? Point{middle.x * inwards, middle.y * inwards} : middle));
  for (Point& point : points_) point = placed(point);
}

Bounds Footprint::bounds() const {
  const auto [left, right] = std::ranges::minmax(points_, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(points_, {}, &Point::y);
  Bounds bounds{home_.x, home_.y, home_.x + 1, home_.y + 1};
  if (is_line_) {
    bounds.include({cell_at(left).x, cell_at(top).y, cell_at(right).x + 1, cell_at(bottom).y + 1});
  } else {
    bounds.include({cell_from(left.x), cell_from(top.y), cell_from(right.x), cell_from(bottom.y)});
  }
  return bounds;
}

bool Footprint::fill(const Bounds& clip, Allowance& work, const std::function<void(Position)>& visit) const {
  const Bounds all = bounds();
  bool any = false;
  std::vector<std::int64_t> crossings;
  for (std::int64_t y = std::max(all.top, clip.top); y < std::min(all.bottom, clip.bottom); ++y) {
    work.spend(4 * points_.size());
    crossings.clear();
    const double middle = static_cast<double>(y) + 0.5 + hair;
    Point a = points_.back();
    for (const Point b : points_) {
      if ((a.y <= middle) != (b.y <= middle))
        crossings.push_back(cell_from(a.x + (middle - a.y) / (b.y - a.y) * (b.x - a.x)));
      a = b;
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      any = any || crossings[i] < crossings[i + 1];
      const std::int64_t left = std::clamp(crossings[i], clip.left, clip.right);
      const std::int64_t right = std::clamp(crossings[i + 1], clip.left, clip.right);
      for (std::int64_t x = left; x < right; ++x) visit({x, y});
    }
  }
  return any;
}

void Footprint::trace(const Bounds& clip, Allowance& work, const std::function<void(Position)>& visit) const {
  constexpr double steps_a_cell = 4;
  Point a = points_.front();
  for (const Point b : points_) {
    const std::int64_t steps =
        1 + cell_from(steps_a_cell * std::max(std::abs(b.x - a.x), std::abs(b.y - a.y)));
    work.spend(4 * static_cast<std::uint64_t>(steps));
    for (std::int64_t step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / static_cast<double>(steps);
      const Position cell = cell_at({a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)});
      if (clip.contains(cell)) visit(cell);
    }
    a = b;
  }
}

void Footprint::for_each_cell(const Bounds& clip, Allowance& work,
                              const std::function<void(Position)>& visit) const {
  if (is_line_) return trace(clip, work, visit);
  if (!fill(clip, work, visit) && clip.contains(home_)) visit(home_);
}

}  // namespace softlock::maps
