// The game of docs/rules.md, played step by step: keys, locks and what collapses.
#pragma once

#include <map>

#include "tests/reference/places.hpp"

namespace softlock::reference {

/// Everything about a play so far that bears on the rest of it.
struct Position {
  int place = 0;
  Direction way_back =
      north;      ///< On a collapsing tile, the step that leaves it standing. North on any other.
  int world = 0;  ///< Stands for the tiles that the play has used up: see Game::used().
  friend bool operator==(const Position&, const Position&) = default;
};

/// Plays a level, which must outlive it.
///
///     Game game(level);
///     const Position start = game.start();
///     for (const Step& step : game.steps(start)) {
///       if (const std::optional<Position> next = game.take(start, step)) won |= game.won(*next);
///     }
class Game {
 public:
  explicit Game(const Level& level);

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Places& places() const { return places_; }

  /// The level must have exactly one start.
  Position start();

  /// Those that keys and collapses may allow. There are none after a win.
  [[nodiscard]] std::span<const Step> steps(const Position& from) const { return places_.steps[from.place]; }

  /// Empty if a lock or a collapse forbids the step.
  std::optional<Position> take(const Position& from, const Step& step);

  /// The position once a thorough player has collected every free key.
  Position collect_free_keys(Position position);

  [[nodiscard]] int tile(const Position& position) const { return places_.tiles[position.place]; }
  [[nodiscard]] bool won(const Position& position) const { return level_.role(tile(position)) == Role::goal; }

  /// The keys collected, the tiles collapsed and the first tiles of the doors paid for, in order.
  [[nodiscard]] const std::vector<int>& used(int world) const { return worlds_[world].used; }
  [[nodiscard]] std::size_t world_count() const { return worlds_.size(); }

 private:
  struct World {
    std::vector<int> used{};
    KeyCounts held{};
    std::vector<int> after_free_keys{};  ///< By place, once asked for: the world with the keys free there.
  };

  [[nodiscard]] bool is_used(int world, int at) const;
  [[nodiscard]] bool opens_for_nothing(int world, int at) const;
  [[nodiscard]] bool is_free(int world, const Step& step) const;
  void add_keys_left(int world, int at, std::vector<int>& keys) const;
  int use(int world, const std::vector<int>& tiles);
  std::optional<int> enter(int world, int at);
  std::vector<int> find_free_keys(int world);

  const Level& level_;
  Places places_;
  std::vector<World> worlds_;
  std::map<std::vector<int>, int> world_numbers_;
};

}  // namespace softlock::reference
