// Levels in the style of Super Mario Bros, for the preset "vglc-mario". They are drawn a piece at a time from
// west to east, and each sound piece can be passed from anywhere on the one before it.
#include <algorithm>

#include "host/generate/generator.hpp"

namespace softlock::generators {
namespace {

using std::size_t;

// The preset's jumps.
constexpr size_t jump_height = 4;
constexpr size_t jump_length = 10;  ///< How far a player gets before sinking below the take-off.

constexpr size_t start_column = 2;
constexpr size_t least_height = 12;  ///< A lower level is flat.
constexpr size_t widest_piece = 9;
constexpr size_t trap_width = 7;

constexpr bool is_air(std::uint8_t tile) { return tile == '-' || tile == 'o' || tile == 'E'; }

class Platformer : public Generator {
 public:
  explicit Platformer(const Recipe& recipe) : recipe_(recipe) {}

  void draw(Random& random, Tiles level) override {
    random_ = &random;
    level_ = level;
    std::ranges::fill(level, '-');
    column_ = 0;
    ground_ = recipe_.height < least_height ? 1 : 2;
    const size_t width = recipe_.width;
    const bool faulted = random.below(1'000'000) < recipe_.faults_per_million;
    flat(std::min(width, start_column + 2));
    if (faulted) {
      add_pieces(column_ + random.below(std::max<size_t>(1, (width - column_) * 3 / 4)));
      add_fault();
    }
    add_pieces(width - 1);
    flat(width - column_);
  }

 private:
  /// `up` counts rows from the bottom, from 0.
  std::uint8_t& at(size_t column, size_t up) {
    return level_[(recipe_.height - 1 - up) * recipe_.width + column];
  }

  void pillar(size_t height, std::uint8_t body = 'X', std::uint8_t top = 'X') {
    for (size_t up = 0; up < height; ++up)
      at(column_, up) = up < ground_ ? 'X' : up + 1 < height ? body : top;
    ++column_;
  }

  void flat(size_t length) {
    while (length-- > 0) pillar(ground_);
  }

  void add_pieces(size_t end) {
    while (recipe_.height >= least_height && column_ + widest_piece <= end) {
      add_piece();
      flat(2);
      if (random_->below(4) == 0) at(column_ - 1, ground_) = 'E';
    }
  }

  void add_piece() {
    switch (random_->below(6)) {
      case 0: column_ += random_->between(1, 4); break;
      case 1: pipe(ground_ + random_->between(2, jump_height)); break;
      case 2: stairs(random_->between(2, 4)); break;
      case 3: blocks(random_->between(1, 5)); break;
      case 4: ground_ = random_->between(1, 4); break;
      default: flat(random_->between(1, 5));
    }
  }

  void pipe(size_t height) {
    pillar(height, '[', '<');
    pillar(height, ']', '>');
  }

  void stairs(size_t steps) {
    for (size_t step = 1; step <= steps; ++step) pillar(ground_ + step);
    if (random_->coin()) column_ += random_->between(1, 3);
  }

  void blocks(size_t count) {
    flat(1);
    for (; count > 0; --count) {
      at(column_, ground_ + 3) = static_cast<std::uint8_t>("SS?Q"[random_->below(4)]);
      if (random_->below(3) == 0) at(column_, ground_ + 4) = 'o';
      flat(1);
    }
    flat(1);
  }

  void add_fault() {
    const size_t room = recipe_.width - column_;
    const size_t kind = random_->below(3);
    if (kind == 0 && recipe_.height >= least_height && room > trap_width) return trap();
    // A falling player sinks at least a row for each column, so column + height never grows in a fall. `line`
    // is the highest that this sum can be.
    const size_t from_start = start_column + std::max<size_t>(recipe_.height, 3) - 3;
    size_t line = from_start;
    size_t highest = 0;  // Of the tiles to stand on.
    for (size_t column = 0; column < column_; ++column) {
      size_t top = recipe_.height;
      while (top > 0 && is_air(at(column, top - 1))) --top;
      if (top != 0) line = std::max(line, column + jump_length + top);
      highest = std::max(highest, top);
    }
    if (const size_t landing = line + 1 - ground_; kind == 1 && landing + 1 < recipe_.width) {
      column_ = landing;
      return flat(1);
    }
    if (room == 0) --column_;
    const size_t falling = from_start - std::min(from_start, column_);
    pillar(std::min(recipe_.height, std::max(highest + jump_height, falling) + 1));
  }

  /// A shaft that is too deep to jump out of.
  void trap() {
    ground_ = 2;
    flat(1);
    pillar(ground_ + 3);
    pillar(ground_ + jump_height + 1);
    flat(2);
    pillar(ground_ + jump_height + 1);
    flat(1);
  }

  Recipe recipe_;
  Random* random_ = nullptr;
  Tiles level_;
  size_t column_ = 0;  ///< The next to draw.
  size_t ground_ = 0;  ///< How many rows of it there are.
};

}  // namespace

std::unique_ptr<Generator> make_platformer(const Recipe& recipe) {
  return std::make_unique<Platformer>(recipe);
}

}  // namespace softlock::generators
