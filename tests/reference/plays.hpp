// What can happen from a position, by visiting every position that follows it.
#pragma once

#include "tests/reference/game.hpp"

namespace softlock::reference {

enum class Player { any, thorough };

struct Future {
  std::optional<int> steps{};  ///< Of the shortest win. A thorough player's walks to free keys count nothing.
  std::vector<int> entered{};  ///< The level's tiles that some play is on, the first included, in order.
  bool some_stuck = false;     ///< Some play reaches a position from which none wins.
};

/// Empty if there are more than about `max_positions`.
std::optional<Future> explore(Game& game, const Position& from, std::size_t max_positions,
                              Player player = Player::any);

/// The positions that the player may be in at the start and after each move. There are several only where
/// the moves do not tell jumps apart, or links. `path`, unless empty, has the tile at the start and after
/// each move. A thorough player collects the free keys before each move. Empty if some move is not allowed.
std::optional<std::vector<std::vector<Position>>> replay(Game& game, std::string_view moves,
                                                         const std::vector<int>& path = {},
                                                         Player player = Player::any);

/// Whether a level breaks a house rule, in the characters of a legend. `future` is that of the one start.
bool breaks(const HouseRule& rule, const Grid& grid, const Level& level, const std::optional<Future>& future);

}  // namespace softlock::reference
