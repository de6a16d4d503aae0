// A legend as the kernels and the judge read it: flat arrays that can be copied to a device.
#pragma once

#include "kernels/model/traits.hpp"

namespace softlock::detail {

/// The tile codes that every legend has.
namespace code {
inline constexpr TileCode wall = 0;
inline constexpr TileCode floor = 1;
inline constexpr TileCode start = 2;
inline constexpr TileCode goal = 3;
inline constexpr TileCode one_way = 4;  ///< Plus its direction: north 0, east 1, south 2, west 3.
inline constexpr TileCode collapsing = 8;
inline constexpr TileCode first_key = 9;

// What marking_legend() gives the ends of a distance.
inline constexpr TileCode source = start;
inline constexpr TileCode target = goal;
inline constexpr TileCode source_and_target = collapsing;
}  // namespace code

/// One count in a lock. A run of terms up to one marked `last` is an alternative.
struct LockTerm {
  u32 count;  ///< Less the keys held at the start, so it may be 0. Or all_keys.
  TileCode key;
  bool last;
  bool spent;  ///< Such a term is an alternative on its own.
};

struct FlatTile {
  u32 first_term;  ///< The tile's lock is terms[first_term] up to terms[end_term].
  u32 end_term : 31;
  bool each : 1;  ///< A door whose tiles are never joined. Other touching tiles of one code are one door.

  /// For a lock that uses up keys, what it costs. For any other lock, a copy of its first term's count, since
  /// most have only one. For a key, how many it gives. For a switch or block, the bit of its colour.
  u32 count;
  u32 held;       ///< How many keys of the kind `key` the player starts with.
  u16 census;     ///< As in Census::roles.
  TileCode key;   ///< The kind that goes with `count`. For a teleport, the code of its arrivals, or 0.
  TileCode like;  ///< For a key, the code of a single one of its kind. For any other tile, its own code.
  Role role;
  NodeGroup group;
  bool spent;       ///< A lock that names a spent kind.
  bool master : 1;  ///< Such a lock that has other alternatives too, which open it for free.
  bool simple : 1;  ///< A lock of one term, with the number `count`. If spent, no other lock names its kind.
};

/// Single keys have the codes from code::first_key. Keys with a count follow from `first_extra`, and then the
/// roles from stairs on. All that has a lock has the codes from `first_door`. Doors come both before and
/// after the locked goals, so only FlatTile::role tells the two apart. Several codes may have the same lock.
struct FlatLegend {
  const FlatTile* tiles;
  const LockTerm* terms;
  u32 first_door;
  u32 tile_count;
  u32 term_count;
  u32 first_extra;
  u32 census;  ///< What a level would have with one of every tile.
};

}  // namespace softlock::detail
