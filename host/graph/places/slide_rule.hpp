// When a slide on ice goes on. The places and the state graph both read it.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Whether a slide stops short of a tile, open or shut: a door, a locked goal or a collapsing tile.
SOFTLOCK_INLINE bool is_stopper(const FlatLegend& legend, TileCode tile) {
  return tile == code::collapsing || tile >= legend.first_door;
}

/// What a slide goes on to, given what a step in its direction could enter. The sets may be of tiles, or of
/// the states of the switches for one tile.
template <class Set>
SOFTLOCK_INLINE Set slid_onto(const Set& enterable, const Set& stoppers, const Set& deadly) {
  return (enterable - stoppers) | deadly;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
