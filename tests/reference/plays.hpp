// What can happen from a position, by visiting every position that follows it.
#pragma once

#include <set>

#include "tests/reference/game.hpp"

namespace softlock::reference {

struct Future {
  std::optional<int> steps{};  ///< Of the shortest win.
  std::set<int> entered{};     ///< The tiles that some play is on, the first included.
};

/// Empty if there are more than `max_positions`.
std::optional<Future> explore(Game& game, const Position& from, std::size_t max_positions);

/// The start, and the position after each of the letters N, E, S and W. Empty if some step is not allowed.
std::optional<std::vector<Position>> replay(Game& game, std::string_view moves);

/// Whether a level breaks a house rule, in the characters of a legend. `future` is that of the one start.
bool breaks(const HouseRule& rule, const Grid& grid, const Level& level, const std::optional<Future>& future);

}  // namespace softlock::reference
