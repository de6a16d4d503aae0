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
    : points_(shape.points), kind_(shape.kind) {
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
  } else if (kind_ == Shape::Kind::polyline) {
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
  const bool is_line = kind_ == Shape::Kind::polyline;
  const Position first = is_line ? cell_at({left.x, top.y}) : Position{cell_from(left.x), cell_from(top.y)};
  const Position last =
      is_line ? cell_at({right.x, bottom.y}) : Position{cell_from(right.x) - 1, cell_from(bottom.y) - 1};
  return {std::min(first.x, home_.x), std::min(first.y, home_.y), std::max(last.x, home_.x) + 1,
          std::max(last.y, home_.y) + 1};
}

bool Footprint::fill(bool by_columns, const Bounds& clip, Allowance& work,
                     const std::function<void(Position)>& visit) const {
  const auto turned = [&](auto pair) { return by_columns ? decltype(pair){pair.y, pair.x} : pair; };
  const Bounds all = bounds();
  const Position first = turned(Position{std::max(all.left, clip.left), std::max(all.top, clip.top)});
  const Position last = turned(Position{std::min(all.right, clip.right), std::min(all.bottom, clip.bottom)});
  bool any = false;
  std::vector<double> crossings;
  for (std::int64_t y = first.y; y < last.y; ++y) {
    work.spend(4 * points_.size());
    crossings.clear();
    const double middle = static_cast<double>(y) + 0.5 + hair;
    Point a = turned(points_.back());
    for (const Point point : points_) {
      const Point b = turned(point);
      if ((a.y <= middle) != (b.y <= middle))
        crossings.push_back(a.x + (middle - a.y) / (b.y - a.y) * (b.x - a.x));
      a = b;
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
      const std::int64_t left = cell_from(crossings[i]);
      const std::int64_t right = cell_from(crossings[i + 1]);
      any = any || left < right || kind_ == Shape::Kind::polygon;
      if (left == right && kind_ == Shape::Kind::polygon) {
        const Position cell = turned(cell_at({(crossings[i] + crossings[i + 1]) / 2, middle}));
        if (clip.contains(cell)) visit(cell);
      }
      for (std::int64_t x = std::max(left, first.x); !by_columns && x < std::min(right, last.x); ++x)
        visit({x, y});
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
  if (kind_ == Shape::Kind::polyline) return trace(clip, work, visit);
  bool any = fill(false, clip, work, visit);
  if (kind_ == Shape::Kind::polygon) any = fill(true, clip, work, visit) || any;
  if (!any && clip.contains(home_)) visit(home_);
}

}  // namespace softlock::maps
