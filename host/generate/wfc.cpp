// Tiled wave function collapse. Pieces of 3x3 tiles must match along their edges, so corridors and rooms are
// whole where they meet; nothing makes them into one level.

#include <algorithm>
#include <bit>
#include <vector>

#include "host/generate/mission.hpp"

namespace softlock::generators {
namespace {

using Options = std::uint64_t;  // A set of pieces.

/// The 47 pieces whose open corners have open edges on both sides. Any edges that agree at their corners make
/// one of them, so propagation never meets a contradiction.
class Pieces {
 public:
  Pieces() {
    for (unsigned ring = 0; ring < 256; ++ring) {
      const unsigned corners = ring & 0x55;
      const unsigned edges = ring & 0xAA;
      if (((corners << 1 | std::rotr(static_cast<std::uint8_t>(corners), 1)) & ~edges) != 0) continue;
      for (unsigned side = 0; side < 4; ++side) {
        const unsigned socket = std::rotr(static_cast<std::uint8_t>(ring), static_cast<int>(2 * side)) & 7U;
        // Two pieces go round their common edge in opposite directions.
        const unsigned reversed = (socket & 2) | socket >> 2 | (socket & 1) << 2;
        with_socket_[side][side < 2 ? socket : reversed] |= Options{1} << rings_.size();
      }
      constexpr std::array<std::size_t, 5> by_edges = {24, 2, 8, 3, 1};
      rings_.push_back(ring);
      weights_.push_back(ring == 255 ? 24 : by_edges[std::popcount(edges)]);
    }
  }

  [[nodiscard]] Options all() const { return (Options{1} << rings_.size()) - 1; }
  [[nodiscard]] Options closed(std::size_t side) const { return with_socket_[side][0]; }

  /// The pieces that can stand on that side of one of `options`.
  [[nodiscard]] Options beside(Options options, std::size_t side) const {
    Options allowed = 0;
    for (std::size_t socket = 0; socket < 8; ++socket) {
      if ((options & with_socket_[side][socket]) != 0) allowed |= with_socket_[side ^ 2][socket];
    }
    return allowed;
  }

  Options choose(Random& random, Options options) const {
    std::size_t total = 0;
    for (Options rest = options; rest != 0; rest &= rest - 1) total += weights_[std::countr_zero(rest)];
    for (std::size_t left = random.below(total);; options &= options - 1) {
      const std::size_t weight = weights_[std::countr_zero(options)];
      if (left < weight) return Options{1} << std::countr_zero(options);
      left -= weight;
    }
  }

  [[nodiscard]] bool is_open(Options piece, std::size_t row, std::size_t column) const {
    constexpr std::array<unsigned, 9> ring_bits = {1, 2, 4, 128, 0xAA, 8, 64, 32, 16};
    return (rings_[std::countr_zero(piece)] & ring_bits[3 * row + column]) != 0;
  }

 private:
  std::vector<unsigned> rings_;  ///< A piece's open outer tiles, clockwise from the north-west.
  std::vector<std::size_t> weights_;
  std::array<std::array<Options, 8>, 4> with_socket_{};
};

class Wfc final : public Generator {
 public:
  Wfc(std::size_t height, std::size_t width)
      : height_(height), width_(width), rows_((height + 2) / 3), columns_((width + 2) / 3) {}

  void draw(Random& random, Tiles level) override {
    wave_.assign(rows_ * columns_, pieces_.all());
    for (std::size_t cell = 0; cell < wave_.size(); ++cell) {
      by_entropy_[std::popcount(wave_[cell])].push_back(cell);
      for (std::size_t side = 0; side < 4; ++side) {
        if (neighbour(cell, side) == cell) restrict(cell, pieces_.closed(side));
      }
    }
    for (propagate(); observe(random);) propagate();
    for (std::size_t y = 0; y < height_; ++y) {
      for (std::size_t x = 0; x < width_; ++x) {
        const bool open = pieces_.is_open(wave_[y / 3 * columns_ + x / 3], y % 3, x % 3);
        level[y * width_ + x] = open ? tile::floor : tile::wall;
      }
    }
    scatter_mission(random, level);
  }

 private:
  /// The cell itself, at the level's edge.
  [[nodiscard]] std::size_t neighbour(std::size_t cell, std::size_t side) const {
    switch (side) {
      case 0: return cell >= columns_ ? cell - columns_ : cell;
      case 1: return (cell + 1) % columns_ != 0 ? cell + 1 : cell;
      case 2: return cell + columns_ < wave_.size() ? cell + columns_ : cell;
      default: return cell % columns_ != 0 ? cell - 1 : cell;
    }
  }

  void restrict(std::size_t cell, Options allowed) {
    if ((wave_[cell] & ~allowed) == 0) return;
    wave_[cell] &= allowed;
    changed_.push_back(cell);
    if (const int left = std::popcount(wave_[cell]); left > 1) by_entropy_[left].push_back(cell);
  }

  void propagate() {
    while (!changed_.empty()) {
      const std::size_t cell = changed_.back();
      changed_.pop_back();
      for (std::size_t side = 0; side < 4; ++side) {
        const std::size_t next = neighbour(cell, side);
        if (next != cell) restrict(next, pieces_.beside(wave_[cell], side));
      }
    }
  }

  /// Collapses one of the cells that have the fewest options. Returns false if all are settled.
  bool observe(Random& random) {
    for (int entropy = 2; entropy < static_cast<int>(by_entropy_.size()); ++entropy) {
      for (std::vector<std::size_t>& cells = by_entropy_[entropy]; !cells.empty();) {
        std::swap(cells[random.below(cells.size())], cells.back());
        const std::size_t cell = cells.back();
        cells.pop_back();
        if (std::popcount(wave_[cell]) != entropy) continue;  // It has lost options since it was listed.
        restrict(cell, pieces_.choose(random, wave_[cell]));
        return true;
      }
    }
    return false;
  }

  Pieces pieces_;
  std::size_t height_;
  std::size_t width_;
  std::size_t rows_;
  std::size_t columns_;
  std::vector<Options> wave_;
  std::vector<std::size_t> changed_;
  std::array<std::vector<std::size_t>, 48> by_entropy_;
};

}  // namespace

std::unique_ptr<Generator> make_wfc(const Recipe& recipe) {
  return std::make_unique<Wfc>(recipe.height, recipe.width);
}

}  // namespace softlock::generators
