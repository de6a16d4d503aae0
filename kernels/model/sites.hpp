// What labelling hands to the judge: the tiles that are neither plain wall nor plain floor, and their zones.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {

// The floor is cut at every site, keys and starts included, and each is listed as a gate.
//
// What lies on a gate's *side* is a signed integer: 0 for wall, 1 and up for a zone, and ~i for gate i. Zones
// are numbered in order of first mention, and zones that no gate mentions get no number. Every back end
// therefore lists a level in the same way, searches it in the same order, and runs out of budget alike.

/// A tile that the floor is cut at, and what lies north, east, south and west of it.
template <class Side>
struct Gate {
  Side side[4];
  TileCode code;
};

/// One level's sites, in row-major order.
template <class Side>
struct Sites {
  const Gate<Side>* gates;
  u32 gate_count;
  u32 zone_count;
  u32 area;       ///< The level's, in tiles.
  bool touching;  ///< False only if no gate has a gate beside it.
};

/// What a level holds, which is known before it is labelled.
struct Census {
  u32 starts;
  u32 roles;  ///< Bit `Role` for each role of its sites up to door, and the bits below.
};

inline constexpr u32 census_teleport = 1U << 11;
inline constexpr u32 census_link = 1U << 12;
inline constexpr u32 census_no_lanes = 1U << 13;  ///< It has a tile that the lane judge does not know.
inline constexpr u32 census_places = 1U << 14;    ///< Its graph needs more than its sites: see places.hpp.
inline constexpr u32 census_unknown = 1U << 15;

inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE constexpr u32 role_bit(Role role) { return 1U << static_cast<u32>(role); }

SOFTLOCK_INLINE bool is_one_way(TileCode tile) { return static_cast<u32>(tile - code::one_way) < 4; }

/// The sides that a tile can be left by, as a bit for each direction. The constant has a digit for each code.
SOFTLOCK_INLINE u32 ways_out(TileCode tile) {
  return 0xF8421FFFFULL >> 4 * lesser<u32>(tile, code::collapsing) & 15;
}

/// The sides that a tile can be entered by.
SOFTLOCK_INLINE u32 ways_in(TileCode tile) {
  return 0xF7BDEFFFFULL >> 4 * lesser<u32>(tile, code::collapsing) & 15;
}

/// Whether arrows allow a step in `direction` from one tile to its neighbour.
SOFTLOCK_INLINE bool can_step(TileCode from, TileCode to, u32 direction) {
  return (ways_out(from) >> direction & ways_in(to) >> (direction ^ 2) & 1) != 0;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
