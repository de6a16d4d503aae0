// Where the player can be, and the steps between, as docs/movement.md defines them. Locks and what has
// collapsed are left to Game.
#pragma once

#include <string_view>

#include "tests/reference/level.hpp"

namespace softlock::reference {

/// How a step in each Direction is written.
inline constexpr std::string_view direction_letters = "NESW9317";
inline constexpr char flip_letter = '*';
inline constexpr char link_letter = '@';

struct Step {
  char move = 0;
  int to = nowhere;                  ///< A place.
  const Lock* needs = nullptr;       ///< Of the jump that it begins.
  const Passage* passage = nullptr;  ///< In a room graph.
};

/// The places that the start would lead to if every lock were met. The start is place 0.
struct Places {
  std::vector<int> tiles{};
  Lists<Step> steps{};

  [[nodiscard]] int count() const { return static_cast<int>(tiles.size()); }
};

/// None, unless the level has exactly one start.
Places find_places(const Level& level);

}  // namespace softlock::reference
