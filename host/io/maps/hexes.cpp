#include "host/io/maps/hexes.hpp"

#include <cmath>
#include <limits>

namespace softlock::maps {
namespace {

Point from_to(Point a, Point b) { return {b.x - a.x, b.y - a.y}; }
double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }

bool is_left_of(Point point, Point a, Point b) {
  return (b.x - a.x) * (point.y - a.y) > (b.y - a.y) * (point.x - a.x);
}

bool is_near(Point point, Point a, Point b) {
  const Point along = from_to(a, b);
  const double length = dot(along, along);
  const double share = length == 0 ? 0 : std::clamp(dot(from_to(a, point), along) / length, 0.0, 1.0);
  const Point gap = from_to(a + Point{along.x * share, along.y * share}, point);
  return dot(gap, gap) <= tolerance * tolerance;
}

}  // namespace

HexFootprint::HexFootprint(const Footprint& drawn, Movement::Grid grid, Point cell)
    : outline_(drawn.outline()),
      columns_(grid >= Movement::Grid::hex_odd_columns),
      odd_(grid == Movement::Grid::hex_odd_rows || grid == Movement::Grid::hex_odd_columns) {
  const Position guess = drawn.home();
  double least = std::numeric_limits<double>::infinity();
  Bounds{guess.x - 1, guess.y - 1, guess.x + 2, guess.y + 2}.for_each_cell([&](Position candidate) {
    const Point gap = from_to(middle_of(candidate), outline_.stands_at);
    const double distance = std::hypot(gap.x * cell.x, gap.y * cell.y);
    if (distance < least) home_ = candidate;
    least = std::min(least, distance);
  });
}

Point HexFootprint::middle_of(Position cell) const {
  const double shift = ((columns_ ? cell.x : cell.y) % 2 != 0) == odd_ ? 0.5 : 0;
  return {static_cast<double>(cell.x) + 0.5 + (columns_ ? 0 : shift),
          static_cast<double>(cell.y) + 0.5 + (columns_ ? shift : 0)};
}

template <class Test>
bool HexFootprint::any_edge(Test test) const {
  Point a = outline_.is_line ? outline_.points.front() : outline_.points.back();
  for (const Point b : outline_.points) {
    if (test(std::exchange(a, b), b)) return true;
  }
  return false;
}

bool HexFootprint::covers(Point point) const {
  constexpr double hair = 1e-6;  // A middle on an edge belongs to the shape that begins there.
  const Point at = point + Point{hair, hair};
  bool inside = false;
  return any_edge([&](Point a, Point b) {
           if ((a.y <= at.y) != (b.y <= at.y) && is_left_of(at, a, b) == (b.y > a.y)) inside = !inside;
           return (outline_.is_thin || outline_.is_line) && is_near(point, a, b);
         }) ||
         (inside && !outline_.is_line);
}

Bounds HexFootprint::bounds() const {
  const auto [left, right] = std::ranges::minmax(outline_.points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(outline_.points, {}, &Point::y);
  const double reach = outline_.is_thin || outline_.is_line ? tolerance : 0;
  Bounds all{cell_from(left.x - reach - (columns_ ? 0 : 0.5)),
             cell_from(top.y - reach - (columns_ ? 0.5 : 0)), cell_from(right.x + reach),
             cell_from(bottom.y + reach)};
  all.include({home_.x, home_.y, home_.x + 1, home_.y + 1});
  return all;
}

void HexFootprint::for_each_cell(const Bounds& clip, Allowance& work,
                                 const std::function<void(Position)>& visit) const {
  const Bounds part = bounds().clipped(clip);
  work.spend(part.area() * outline_.points.size());
  bool any = false;
  part.for_each_cell([&](Position cell) {
    if (!covers(middle_of(cell))) return;
    any = true;
    visit(cell);
  });
  if (!any && clip.contains(home_)) visit(home_);
}

std::optional<Position> HexFootprint::fenced_cell(const Bounds& clip, Allowance& work) const {
  if (outline_.is_plump) return std::nullopt;  // It can only clip a step with a corner.
  const Bounds own = bounds();
  const Bounds part = Bounds{own.left - 1, own.top - 1, own.right + 1, own.bottom + 1}.clipped(clip);
  work.spend(8 * part.area() * outline_.points.size());
  std::optional<Position> found;
  part.for_each_cell([&](Position cell) {
    const Point from = middle_of(cell);
    if (found || covers(from)) return;
    for (const Point step : {Point{1, 0}, Point{0.5, 1}, Point{-0.5, 1}}) {
      const Point to = from + (columns_ ? Point{step.y, step.x} : step);
      const auto crosses = [&](Point a, Point b) {
        return is_left_of(a, from, to) != is_left_of(b, from, to) &&
               is_left_of(from, a, b) != is_left_of(to, a, b);
      };
      if (any_edge(crosses) && !covers(to)) found = cell;
    }
  });
  return found;
}

}  // namespace softlock::maps
