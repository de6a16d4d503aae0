// The game of docs/rules.md, played tile by tile. It takes plain types from the library, and no code.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "softlock/legend.hpp"

namespace softlock::reference {

/// One level's values, row by row.
struct Grid {
  int height = 0;
  int width = 0;
  std::vector<std::int64_t> values{};

  [[nodiscard]] int area() const { return height * width; }
  [[nodiscard]] std::int64_t at(int row, int column) const { return values[row * width + column]; }
  std::int64_t& at(int row, int column) { return values[row * width + column]; }
};

/// What a value means in a legend's ids (or in its characters, if it has no ids), or null if nothing.
const Tile* meaning(const LegendSpec& legend, std::int64_t value);

enum Direction : std::uint8_t { north, east, south, west };
inline constexpr std::array<Direction, 4> directions = {north, east, south, west};
constexpr Direction opposite(Direction direction) { return directions[(direction + 2) % 4]; }

/// Tiles are numbered in row-major order.
inline constexpr int nowhere = -1;

/// A level before any play. It points into the legend, which must outlive it.
class Level {
 public:
  /// Empty if the level is invalid.
  static std::optional<Level> read(const LegendSpec& legend, const Grid& grid);

  [[nodiscard]] int area() const { return static_cast<int>(tiles_.size()); }
  [[nodiscard]] const Tile& tile(int at) const { return *tiles_[at]; }
  [[nodiscard]] Role role(int at) const { return tiles_[at]->role; }
  [[nodiscard]] std::vector<int> find(Role role) const;

  /// The tile on one side, or nowhere beyond the edge.
  [[nodiscard]] int neighbour(int at, Direction side) const { return neighbours_[at][side]; }

  /// Where a step leads if walls and arrows allow it, or else nowhere.
  [[nodiscard]] int route_step(int from, Direction direction) const { return route_steps_[from][direction]; }

  /// The tile on one side if walls and arrows allow a step from it to this one, or else nowhere.
  [[nodiscard]] int route_step_back(int to, Direction side) const {
    const int from = neighbour(to, side);
    return from != nowhere && route_step(from, opposite(side)) == to ? from : nowhere;
  }

  /// The first tile of the door or goal that a tile is part of. Any other tile stands for itself.
  [[nodiscard]] int whole(int at) const { return wholes_[at]; }

  /// Whether these keys would open a lock.
  [[nodiscard]] bool meets(const KeyCounts& keys, const Lock& lock) const;
  [[nodiscard]] bool spends(const Lock& lock) const;
  [[nodiscard]] const KeyCounts& keys() const { return keys_; }

 private:
  Level() = default;
  void find_steps(const Grid& grid);
  void join_doors_and_goals();

  const LegendSpec* legend_ = nullptr;
  std::vector<const Tile*> tiles_;
  std::vector<std::array<int, 4>> neighbours_;
  std::vector<std::array<int, 4>> route_steps_;
  std::vector<int> wholes_;
  KeyCounts keys_;
};

/// The tiles that `from` leads to, itself first, where `next(tile, direction)` is a tile or nowhere.
template <class Next>
std::vector<int> flood(int from, std::vector<char>& seen, Next next) {
  std::vector<int> found = {from};
  seen[from] = 1;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Direction direction : directions) {
      const int to = next(found[i], direction);
      if (to == nowhere || seen[to] != 0) continue;
      seen[to] = 1;
      found.push_back(to);
    }
  }
  return found;
}

/// Everything about a play so far that bears on the rest of it.
struct Position {
  int tile = nowhere;
  Direction entered_by = north;  ///< The side, on a collapsing tile. North on any other.
  int world = 0;                 ///< Stands for the tiles that the play has used up: see Game::used().
  friend bool operator==(const Position&, const Position&) = default;
};

/// Plays a level, which must outlive it.
///
///     Game game(level);
///     std::optional<Position> position = game.start();
///     for (Direction move : moves) position = game.step(position.value(), move);
///     bool won = game.won(position.value());
class Game {
 public:
  explicit Game(const Level& level);

  /// The level must have a start.
  [[nodiscard]] Position start() const;

  /// Empty if the step is not allowed, as none is after a win.
  std::optional<Position> step(const Position& from, Direction direction);

  /// The position once a thorough player has collected every free key.
  Position collect_free_keys(Position position);

  [[nodiscard]] bool won(const Position& position) const { return level_.role(position.tile) == Role::goal; }

  /// The keys collected, the tiles collapsed and the first tiles of the doors paid for, in order.
  [[nodiscard]] const std::vector<int>& used(int world) const { return worlds_[world].used; }
  [[nodiscard]] std::size_t world_count() const { return worlds_.size(); }

 private:
  struct World {
    std::vector<int> used{};
    KeyCounts held{};
    std::vector<int> after_free_keys{};  ///< By tile, once asked for: the world with the keys free there.
  };

  [[nodiscard]] bool is_used(int world, int at) const;
  [[nodiscard]] bool is_free_to_enter(int world, int at) const;
  int use(int world, const std::vector<int>& tiles);
  std::vector<int> find_free_keys(int world);

  const Level& level_;
  std::vector<int> keys_;
  std::vector<World> worlds_;
  std::map<std::vector<int>, int> world_numbers_;
};

}  // namespace softlock::reference
