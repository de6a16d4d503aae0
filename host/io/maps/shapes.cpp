#include "host/io/maps/shapes.hpp"

#include <cmath>
#include <numbers>
#include <span>

namespace softlock::maps {
namespace {

/// Much less than a pixel, in cells. It keeps rounding errors from deciding which side of an edge a cell is
/// on.
constexpr double hair = 1e-6;

/// What is charged to the allowance of work for a cell or step that the caller keeps in a std::map or
/// std::set.
constexpr std::uint64_t cost_of_a_record = 128;

template <class Pair>
Pair turned(Pair pair, bool by_columns) {
  return by_columns ? Pair{pair.y, pair.x} : pair;
}

/// Calls `visit(line, from, to)` for each stretch of the line through the middles of a row, or of a column,
/// that lies inside an outline.
template <class Visit>
void scan(std::span<const Point> outline, bool by_columns, const Bounds& clip, Allowance& work, Visit visit) {
  const auto across = [&](Point point) { return turned(point, by_columns).y; };
  const auto [least, most] = std::ranges::minmax(outline, {}, across);
  const std::int64_t first = std::max(cell_from(across(least)) - 1, by_columns ? clip.left : clip.top);
  const std::int64_t end = std::min(cell_from(across(most)) + 1, by_columns ? clip.right : clip.bottom);
  std::vector<double> crossings;
  for (std::int64_t line = first; line < end; ++line) {
    work.spend(4 * outline.size());
    crossings.clear();
    const double middle = static_cast<double>(line) + 0.5 + hair;
    Point a = turned(outline.back(), by_columns);
    for (const Point point : outline) {
      const Point b = turned(point, by_columns);
      if ((a.y <= middle) != (b.y <= middle))
        crossings.push_back(a.x + (middle - a.y) / (b.y - a.y) * (b.x - a.x));
      a = b;
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) visit(line, crossings[i], crossings[i + 1]);
  }
}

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
    // A thin box that lies on an edge takes the cell after that edge, which is also its home.
    const Point nudge{std::abs(shape.size.x) < least.x ? 4 * hair * cell.x : 0,
                      std::abs(shape.size.y) < least.y ? 4 * hair * cell.y : 0};
    for (Point& point : points_) point = point + nudge;
    if (nudge.x != 0 || nudge.y != 0) thin_ = outline_of(shape.kind, middle, shape.size);
  } else if (kind_ == Shape::Kind::polyline) {
    middle = points_.front();
  } else {
    middle = {};
    const auto count = static_cast<double>(points_.size());
    for (const Point point : points_) middle = middle + Point{point.x / count, point.y / count};
  }
  // A pivot on the shape's edge belongs to the cell inside it.
  constexpr double inwards = 1e-3;
  stands_at_ = placed(shape.stands_at ? Point{middle.x * inwards, middle.y * inwards} : middle);
  home_ = cell_at(stands_at_);
  for (Point& point : points_) point = placed(point);
  for (Point& point : thin_) point = placed(point);
}

Footprint::Outline Footprint::outline() const {
  const bool is_round_or_square = kind_ == Shape::Kind::box || kind_ == Shape::Kind::ellipse;
  return {thin_.empty() ? points_ : thin_, stands_at_, kind_ == Shape::Kind::polyline, !thin_.empty(),
          is_round_or_square && thin_.empty()};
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
  const Bounds part = bounds().clipped(clip);
  bool any = false;
  scan(points_, by_columns, part, work, [&](std::int64_t line, double from, double to) {
    const std::int64_t left = cell_from(from);
    const std::int64_t right = cell_from(to);
    any = any || left < right || kind_ == Shape::Kind::polygon;
    if (left == right && kind_ == Shape::Kind::polygon) {
      const Position cell = turned(Position{cell_at({(from + to) / 2, 0}).x, line}, by_columns);
      if (clip.contains(cell)) visit(cell);
    }
    for (std::int64_t x = std::max(left, part.left); !by_columns && x < std::min(right, part.right); ++x)
      visit({x, line});
  });
  return any;
}

template <class Visit>
void Footprint::scan_as_drawn(const Bounds& clip, Allowance& work, Visit visit) const {
  for (const bool by_columns : {false, true}) {
    const auto scan_outline = [&](std::span<const Point> outline) {
      scan(outline, by_columns, clip, work,
           [&](std::int64_t line, double from, double to) { visit(by_columns, line, from, to); });
    };
    if (kind_ == Shape::Kind::polyline) {
      for (std::size_t i = 1; i < points_.size(); ++i) scan_outline(std::span(points_).subspan(i - 1, 2));
    } else {
      scan_outline(thin_.empty() ? points_ : thin_);
    }
  }
}

std::vector<std::pair<Position, Position>> Footprint::barred_steps(const Bounds& clip,
                                                                   Allowance& work) const {
  std::vector<std::pair<Position, Position>> steps;
  if (thin_.empty() && (kind_ == Shape::Kind::box || kind_ == Shape::Kind::ellipse)) return steps;
  scan_as_drawn(clip, work, [&](bool by_columns, std::int64_t line, double from, double to) {
    const std::int64_t after = cell_from(from - tolerance);
    if (after != cell_from(to + tolerance)) return;
    work.spend(cost_of_a_record);
    steps.emplace_back(turned(Position{after - 1, line}, by_columns),
                       turned(Position{after, line}, by_columns));
  });
  return steps;
}

void Footprint::for_each_covered_cell(const Bounds& clip, Allowance& work,
                                      const std::function<void(Position)>& visit) const {
  scan_as_drawn(clip, work, [&](bool by_columns, std::int64_t line, double from, double to) {
    const Position first = turned(Position{cell_from(from - tolerance), line}, by_columns);
    const Position end = turned(Position{cell_from(to + tolerance), line + 1}, by_columns);
    const Bounds cells = Bounds{first.x, first.y, end.x, end.y}.clipped(clip);
    work.spend(cost_of_a_record * cells.area());
    cells.for_each_cell(visit);
  });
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
