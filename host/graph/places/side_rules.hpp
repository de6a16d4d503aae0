// The single steps of a game that is seen from the side, for any kind of bitboard.
//
// Each rule takes `facing(direction, pick)`: the tiles whose neighbour in that direction is in the set that
// `pick(terrain)` gives. The two may have different terrains, such as those of two rows.
#pragma once

#include <array>
#include <vector>

#include "host/graph/places/grid.hpp"
#include "kernels/model/compiled_legend.hpp"

namespace softlock::detail::side {

inline constexpr std::array<Direction, 3> falls = {south, south_east, south_west};

template <class Set>
struct Terrain {
  Set open;  ///< Neither wall nor deadly. The air above an open top is in it.
  Set wall;
  Set platform;
  Set ladder;
  Set hold;  ///< It holds a player who is on it: a ladder, a rope, or the last row over a solid bottom.
  Set locked;
  Set teleport;
  Set goal;

  /// Calls `add(set)` for each set but `open` and `wall` that a tile is in.
  template <class Add>
  void sort(const FlatLegend& legend, TileCode code, Add add) {
    const Role role = legend.tiles[code].role;
    if (role == Role::platform) add(platform);
    if (role == Role::ladder) add(ladder);
    if (role == Role::ladder || role == Role::rope) add(hold);
    if (role == Role::teleport) add(teleport);
    if (role == Role::goal) add(goal);
    if (code >= legend.first_door) add(locked);
  }
};

template <class Set, class Facing>
Set held_up(const Terrain<Set>& here, Facing facing) {
  const auto support = [](const Terrain<Set>& t) { return t.wall | t.platform | t.ladder | t.locked; };
  return ((facing(south, support) | here.hold) & here.open) - here.teleport;
}

/// The tiles from which nothing bars a step, whether it walks, falls or jumps.
template <class Set, class Facing>
Set unbarred(const Terrain<Set>& here, Facing facing, u32 direction) {
  const bool down = southward[direction] > 0;
  const auto enterable = [&](const Terrain<Set>& t) { return down ? t.open - t.platform : t.open; };
  const auto clear = [](const Terrain<Set>& t) { return t.open - t.locked; };
  Set tiles = (facing(direction, enterable) & here.open) - here.teleport;
  if (direction < north_east) return tiles;
  return tiles & (facing(eastward[direction] > 0 ? east : west, clear) | facing(down ? south : north, clear));
}

/// Those of the `unbarred` tiles from which a step is possible with no jump.
template <class Set>
Set without_jumping(const Terrain<Set>& here, const Set& held, const Set& unbarred, u32 direction,
                    bool drift) {
  if (direction == south) return unbarred;
  if (direction == north) return unbarred & here.ladder;
  if (direction == east || direction == west) return unbarred & held;
  return unbarred - (drift && southward[direction] > 0 ? held : unbarred);
}

/// One step of an arc. Stage 0 is the take-off, and each other comes after its parent.
struct Stage {
  u32 parent = 0;
  u32 direction = 0;
  TileCode needs = 0;  ///< The code that has the lock of its jump, or 0.
  Movement::Offset offset{};
  bool last = true;  ///< No stage follows it.
};

/// Lists every arc and its mirror image. With `share`, arcs that begin alike have the same first stages. That
/// lets a player put off the choice of an arc, which can change what keys are free, but nothing else.
std::vector<Stage> list_stages(const CompiledLegend& legend, bool share);

/// How many rows of the air above the level a player can come to.
u32 sky_rows(const Movement& movement);

}  // namespace softlock::detail::side
