// Makes distances in the plane like those in the graph, by moving one pair of nodes at a time, less in each
// round: "Graph Drawing by Stochastic Gradient Descent" (Zheng, Pawar and Goodman).
#include "host/render/rooms/positions.hpp"

#include <algorithm>

namespace softlock::draw {
namespace {

constexpr int rounds = 40;
constexpr double curl = 0.85;  // Distances grow as this power of the steps, so that a long chain bends.
constexpr double least_gap = 0.8;

struct Pair {
  u32 a;
  u32 b;
  double distance;
};

/// Nodes that nothing joins are put a little further apart than most that are joined.
std::vector<Pair> pairs_of(const Neighbours& graph) {
  const double apart = 1 + std::sqrt(static_cast<double>(graph.size()));
  std::vector<Pair> pairs;
  for (u32 a = 0; a < graph.size(); ++a) {
    std::vector<int> steps(graph.size(), -1);
    std::vector<u32> queue = {a};
    steps[a] = 0;
    for (std::size_t done = 0; done < queue.size(); ++done) {
      for (const u32 next : graph[queue[done]]) {
        if (steps[next] >= 0) continue;
        steps[next] = steps[queue[done]] + 1;
        queue.push_back(next);
      }
    }
    for (u32 b = 0; b < a; ++b) pairs.push_back({a, b, steps[b] < 0 ? apart : std::pow(steps[b], curl)});
  }
  return pairs;
}

/// Moves two points a share of the way to being `distance` apart.
void relax(Point& a, Point& b, double distance, double share) {
  const Point gap = (a - b).length() > 1e-9 ? a - b : Point{1e-6, 1e-6};
  const Point move = gap.unit() * ((gap.length() - distance) / 2 * share);
  a = a - move;
  b = b + move;
}

std::vector<Point> descend(std::vector<Pair> pairs, std::size_t count, std::uint64_t seed) {
  std::uint64_t drawn = seed << 32;
  const auto below = [&](std::size_t limit) { return detail::scramble(detail::scramble(++drawn)) % limit; };
  std::vector<Point> points(count);
  for (Point& point : points)
    point = Point{static_cast<double>(below(1000)), static_cast<double>(below(1000))} * 0.001;
  double first_step = 1;
  for (const Pair& pair : pairs) first_step = std::max(first_step, pair.distance * pair.distance);
  for (int round = 0; round < rounds; ++round) {
    const double step = first_step * std::pow(0.05 / first_step, round / (rounds - 1.0));
    for (std::size_t left = pairs.size(); left > 1; --left) std::swap(pairs[left - 1], pairs[below(left)]);
    for (const auto [a, b, distance] : pairs)
      relax(points[a], points[b], distance, std::min(1.0, step / (distance * distance)));
  }
  return points;
}

double stress(const std::vector<Pair>& pairs, const std::vector<Point>& points) {
  double sum = 0;
  for (const auto [a, b, distance] : pairs)
    sum += std::pow((points[a] - points[b]).length() / distance - 1, 2);
  return sum;
}

void separate(const std::vector<Pair>& pairs, std::vector<Point>& points) {
  for (int round = 0; round < rounds; ++round) {
    for (const Pair& pair : pairs) {
      if ((points[pair.a] - points[pair.b]).length() < least_gap)
        relax(points[pair.a], points[pair.b], least_gap, 1);
    }
  }
}

/// Turns the longest axis to run from west to east.
void lay_flat(std::vector<Point>& points) {
  Point mean;
  for (const Point point : points) mean = mean + point * (1 / static_cast<double>(points.size()));
  Point doubled;  // Each offset at twice its angle, so that opposite ones add up.
  for (Point& point : points) {
    point = point - mean;
    doubled = doubled + Point{point.x * point.x - point.y * point.y, 2 * point.x * point.y};
  }
  const double angle = std::atan2(doubled.y, doubled.x) / 2;
  Point corner;
  for (Point& point : points) {
    point = point * std::cos(angle) - point.turned_right() * std::sin(angle);
    corner = {std::min(corner.x, point.x), std::min(corner.y, point.y)};
  }
  for (Point& point : points) point = point - corner;
}

}  // namespace

std::vector<Point> position_nodes(const Neighbours& graph) {
  const std::vector<Pair> pairs = pairs_of(graph);
  std::vector<Point> best = descend(pairs, graph.size(), 0);
  for (std::uint64_t seed = 1; seed < 6; ++seed) {
    std::vector<Point> other = descend(pairs, graph.size(), seed);
    if (stress(pairs, other) < stress(pairs, best)) best = std::move(other);
  }
  separate(pairs, best);
  lay_flat(best);
  return best;
}

}  // namespace softlock::draw
