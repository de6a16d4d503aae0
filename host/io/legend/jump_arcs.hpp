// The arcs of a jump that a legend gives by its height and length.
#pragma once

#include <algorithm>

#include "softlock/movement.hpp"

namespace softlock::io {

inline constexpr int most_jump_height = 16;
inline constexpr int most_jump_length = 32;

/// With them a player gets onto a ledge `height` tiles up, and over a gap `length` tiles wide between two
/// floors of one height, but no higher and no further. With drift, `length` must be at least `height`.
///
///     . 2 . . . .      . . * * . .      For a height of 2 and a length of 4: a short arc for each ledge,
///     . 1 . . . .      . * . . * .      and one long arc.
///     S . . . . .      S . . . . *
inline std::vector<std::vector<Movement::Offset>> arcs_of_jump(int height, int length) {
  std::vector<std::vector<Movement::Offset>> arcs;
  for (int ledge = 1; ledge <= height; ++ledge) {
    std::vector<Movement::Offset>& arc = arcs.emplace_back();
    for (int row = 1; row <= ledge; ++row) arc.push_back({0, -row});
    arc.push_back({1, -ledge});
  }
  std::vector<Movement::Offset>& arc = arcs.emplace_back();
  const int summit = std::max(1, length + 1 - height);  // The column at which it begins to fall.
  Movement::Offset at;
  while (at.x < summit || at.y > -height)
    at = arc.emplace_back(Movement::Offset{std::min(at.x + 1, summit), std::max(at.y - 1, -height)});
  while (at.x <= length) at = arc.emplace_back(Movement::Offset{at.x + 1, at.y + 1});
  return arcs;
}

}  // namespace softlock::io
