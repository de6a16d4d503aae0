// Caves, mazes and noise.

#include <algorithm>
#include <vector>

#include "host/generate/mission.hpp"
#include "host/generate/spanning_tree.hpp"

namespace softlock::generators {
namespace {

/// Turns 1 into wall and 0 into floor.
void paint(Tiles level) {
  for (std::uint8_t& solid : level) solid = solid != 0 ? tile::wall : tile::floor;
}

class Noise final : public Generator {
 public:
  void draw(Random& random, Tiles level) override {
    constexpr std::uint8_t walls_per_256 = 85;
    random.sprinkle(level, walls_per_256);
    paint(level);
    scatter_mission(random, level);
  }
};

/// A tile becomes wall when five of the nine around and under it are. Outside the level is wall.
class Cave final : public Generator {
 public:
  Cave(std::size_t height, std::size_t width)
      : height_(height),
        width_(width),
        pitch_(width + 2),
        solid_((height + 2) * pitch_, 1),
        sums_(solid_.size()) {}

  void draw(Random& random, Tiles level) override {
    constexpr std::uint8_t walls_per_256 = 108;
    constexpr int rounds = 4;
    random.sprinkle(inner_rows(), walls_per_256);
    for (int round = 0; round < rounds; ++round) smooth();
    for (std::size_t y = 0; y < height_; ++y)
      std::copy_n(&solid_[(y + 1) * pitch_ + 1], width_, &level[y * width_]);
    paint(level);
    scatter_mission(random, level);
  }

 private:
  /// From the first tile to the last, with the rim between the rows, so that a round is two flat loops.
  Tiles inner_rows() { return Tiles(solid_).subspan(pitch_ + 1, height_ * pitch_ - 2); }

  void smooth() {
    const std::size_t pitch = pitch_;
    const std::size_t end = (height_ + 1) * pitch;
    std::uint8_t* solid = solid_.data();
    std::uint8_t* sums = sums_.data();
    for (std::size_t i = pitch; i < end; i += pitch) solid[i] = solid[i + pitch - 1] = 1;
    for (std::size_t i = pitch; i < end; ++i) {
      sums[i] = static_cast<std::uint8_t>(solid[i - pitch] + solid[i] + solid[i + pitch]);
    }
    for (std::size_t i = pitch + 1; i < end - 1; ++i) {
      solid[i] = static_cast<std::uint8_t>(sums[i - 1] + sums[i] + sums[i + 1]) >= 5 ? 1 : 0;
    }
  }

  std::size_t height_;
  std::size_t width_;
  std::size_t pitch_;
  std::vector<std::uint8_t> solid_;  ///< With a rim of wall.
  std::vector<std::uint8_t> sums_;   ///< Of each tile and those above and below it.
};

/// A perfect maze on every second row and column, inside a wall where there is room for one.
class Maze final : public Generator {
 public:
  Maze(std::size_t height, std::size_t width)
      : width_(width), origin_(rim(height) * width + rim(width)), tree_(cells(height), cells(width)) {}

  void draw(Random& random, Tiles level) override {
    std::ranges::fill(level, tile::wall);
    const auto place = [origin = origin_, width = width_](SpanningTree::Cell cell) {
      return origin + 2 * (cell.row * width + cell.column);
    };
    const SpanningTree::Cell root = tree_.random_cell(random);
    level[place(root)] = tile::floor;
    tree_.grow(random, root, [level, place](SpanningTree::Cell from, SpanningTree::Cell to, std::size_t) {
      level[(place(from) + place(to)) / 2] = level[place(to)] = tile::floor;
    });
    scatter_mission(random, level);
  }

 private:
  static std::size_t rim(std::size_t side) { return side >= 5 ? 1 : 0; }
  static std::size_t cells(std::size_t side) { return (side + 1) / 2 - rim(side); }

  std::size_t width_;
  std::size_t origin_;
  SpanningTree tree_;
};

}  // namespace

std::unique_ptr<Generator> make_cave(const Recipe& recipe) {
  return std::make_unique<Cave>(recipe.height, recipe.width);
}
std::unique_ptr<Generator> make_maze(const Recipe& recipe) {
  return std::make_unique<Maze>(recipe.height, recipe.width);
}
std::unique_ptr<Generator> make_noise(const Recipe& /*recipe*/) { return std::make_unique<Noise>(); }

}  // namespace softlock::generators
