// A legend as the kernels and the judge read it: flat arrays that can be copied to a device.
#pragma once

#include "kernels/base.hpp"
#include "softlock/legend.hpp"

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
}  // namespace code

/// One count in a lock. A run of terms up to one marked `last` is an alternative.
struct LockTerm {
  u32 count;  ///< Or all_keys.
  TileCode key;
  bool last;
};

struct FlatTile {
  u32 first_term;  ///< The tile's lock is terms[first_term] up to terms[end_term].
  u32 end_term : 31;
  bool each : 1;  ///< A door whose tiles are never joined. Other touching tiles of one code are one door.
  u32 count;      ///< A copy of its first term, since most locks have no other.
  TileCode key;
  Role role;
  bool spent;   ///< A lock that names a spent kind. It has one term.
  bool simple;  ///< A lock of one term, with a number. If it is spent, no other lock names its kind.
};

/// Keys have the codes from code::first_key, and all that has a lock those from `first_door`. Doors come both
/// before and after the locked goals, so only FlatTile::role tells the two apart. Several codes may have the
/// same lock.
struct FlatLegend {
  const FlatTile* tiles;
  const LockTerm* terms;
  u32 first_door;
  u32 tile_count;
  u32 term_count;
};

}  // namespace softlock::detail
