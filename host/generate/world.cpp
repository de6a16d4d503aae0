// An overworld: spaced points, a Voronoi region around each with ridges between them, and roads along a
// minimum spanning tree of the points. Each region is grown from its point, so the whole is connected by
// construction.

#include <algorithm>
#include <numeric>
#include <tuple>
#include <vector>

#include "host/generate/mission.hpp"
#include "kernels/union_find.hpp"

namespace softlock::generators {
namespace {

class World final : public Generator {
 public:
  World(std::size_t height, std::size_t width)
      : height_(static_cast<int>(height)),
        width_(static_cast<int>(width)),
        spacing_(std::clamp(std::max(height_, width_) / 4, 7, 24)),
        rows_(std::max(1, height_ / spacing_)),
        columns_(std::max(1, width_ / spacing_)) {}

  void draw(Random& random, Tiles level) override {
    std::ranges::fill(level, tile::wall);
    place_points(random);
    for (const Point& point : points_) grow_region(point, level);
    build_roads(random, level);
    random.shuffle(std::span(passes_));
    scatter_mission(random, level, passes_);
  }

 private:
  struct Point {
    int y = 0;
    int x = 0;

    [[nodiscard]] int squared_distance(Point other) const {
      return (y - other.y) * (y - other.y) + (x - other.x) * (x - other.x);
    }
  };

  [[nodiscard]] std::size_t index(Point point) const {
    return static_cast<std::size_t>(point.y) * width_ + point.x;
  }

  /// One in the middle two thirds of each cell of a grid, which keeps them apart.
  void place_points(Random& random) {
    const auto place = [&](int cell, int cells, int side) {
      const int begin = cell * side / cells;
      const int length = (cell + 1) * side / cells - begin;
      return begin + length / 6 + static_cast<int>(random.below(length - length / 6 * 2));
    };
    points_.clear();
    for (int row = 0; row < rows_; ++row) {
      for (int column = 0; column < columns_; ++column) {
        const int y = place(row, rows_, height_);
        points_.push_back({y, place(column, columns_, width_)});
      }
    }
  }

  /// Calls `visit(other)` for each point in a cell that touches the cell of `point`.
  template <class Visit>
  void for_each_neighbour(const Point& point, Visit visit) const {
    const int cell = static_cast<int>(&point - points_.data());
    for (int row = std::max(0, cell / columns_ - 1); row < std::min(rows_, cell / columns_ + 2); ++row) {
      for (int column = std::max(0, cell % columns_ - 1); column < std::min(columns_, cell % columns_ + 2);
           ++column) {
        if (row * columns_ + column != cell) visit(points_[row * columns_ + column]);
      }
    }
  }

  void grow_region(const Point& centre, Tiles level) {
    rivals_.clear();
    for_each_neighbour(centre, [&](Point rival) { rivals_.push_back(rival); });
    // A tile's squared distances from two points differ by twice the gap between the points, times the tile's
    // distance from their border. So this keeps tiles that are over 0.7 from every border.
    const auto is_inland = [&](Point at) {
      return std::ranges::all_of(rivals_, [&](Point rival) {
        const std::int64_t lead = at.squared_distance(rival) - at.squared_distance(centre);
        return lead > 0 && lead * lead > 2 * std::int64_t{centre.squared_distance(rival)};
      });
    };
    level[index(centre)] = tile::floor;
    for (todo_.assign(1, centre); !todo_.empty();) {
      const Point from = todo_.back();
      todo_.pop_back();
      for (const Point to :
           {Point{from.y - 1, from.x}, {from.y, from.x + 1}, {from.y + 1, from.x}, {from.y, from.x - 1}}) {
        if (to.y < 0 || to.y >= height_ || to.x < 0 || to.x >= width_) continue;
        if (level[index(to)] != tile::wall || !is_inland(to)) continue;
        level[index(to)] = tile::floor;
        todo_.push_back(to);
      }
    }
  }

  void build_roads(Random& random, Tiles level) {
    links_.clear();
    const auto number = [&](const Point& point) {
      return static_cast<std::uint32_t>(&point - points_.data());
    };
    for (const Point& from : points_) {
      for_each_neighbour(from, [&](const Point& to) {
        if (&from < &to) links_.emplace_back(from.squared_distance(to), number(from), number(to));
      });
    }
    std::ranges::sort(links_);
    parent_.resize(points_.size());
    std::iota(parent_.begin(), parent_.end(), 0U);
    passes_.clear();
    for (auto [length, from, to] : links_) {
      const std::uint32_t a = detail::find_root(parent_.data(), from);
      const std::uint32_t b = detail::find_root(parent_.data(), to);
      if (a == b) continue;
      parent_[a] = b;
      if (random.coin()) std::swap(from, to);
      carve(points_[from], points_[to], level);
    }
  }

  /// Carves as straight a road as single steps allow, and notes where it first cuts a ridge.
  void carve(Point at, Point to, Tiles level) {
    const int rise = std::abs(to.y - at.y);
    const int run = std::abs(to.x - at.x);
    bool noted = false;
    for (int down = 0, across = 0; down + across < rise + run;) {
      const bool upright = (2 * down + 1) * run < (2 * across + 1) * rise;
      const std::size_t direction = upright ? (to.y < at.y ? 0 : 2) : (to.x < at.x ? 3 : 1);
      ++(upright ? down : across);
      (upright ? at.y : at.x) += direction == 1 || direction == 2 ? 1 : -1;
      if (level[index(at)] != tile::wall) continue;
      level[index(at)] = tile::floor;
      if (!std::exchange(noted, true)) passes_.push_back({index(at), direction});
    }
  }

  int height_;
  int width_;
  int spacing_;
  int rows_;
  int columns_;
  std::vector<Point> points_;
  std::vector<Point> rivals_;
  std::vector<Point> todo_;
  std::vector<std::tuple<int, std::uint32_t, std::uint32_t>> links_;
  std::vector<std::uint32_t> parent_;
  std::vector<Pass> passes_;
};

}  // namespace

std::unique_ptr<Generator> make_world(const Recipe& recipe) {
  return std::make_unique<World>(recipe.height, recipe.width);
}

}  // namespace softlock::generators
