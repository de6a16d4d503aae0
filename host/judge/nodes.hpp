// Decides which node of the zone graph each gate is. Most gates need none of their own.
#pragma once

#include "kernels/sites.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE bool is_door_or_goal(const FlatLegend& legend, TileCode tile) {
  return tile == code::goal || tile >= legend.first_door;
}

/// Fills `leader` with a forest that joins the tiles of each door and goal under their first one.
template <class Place>
SOFTLOCK_HD void join_doors(const Sites<Place>& sites, const FlatLegend& legend, u32* leader) {
  for (u32 i = 0; i < sites.gate_count; ++i) {
    leader[i] = i;
    const Gate<Place>& gate = sites.gates[i];
    if ((gate.side[0] | gate.side[3]) >= 0 || !is_door_or_goal(legend, gate.code)) continue;
    for (u32 direction = 0; direction < 4; direction += 3) {  // North and west are already in the forest.
      const Place side = gate.side[direction];
      if (side >= 0 || sites.gates[~side].code != gate.code) continue;
      const u32 mine = find_root(leader, i);
      const u32 theirs = find_root(leader, ~side);
      leader[greater(mine, theirs)] = lesser(mine, theirs);
    }
  }
}

/// Joins each one-way tile to the one-way tile that it leads onto: to enter the first is to enter the second.
template <class Place>
SOFTLOCK_HD void join_arrows(const Sites<Place>& sites, u32* leader) {
  for (u32 i = 0; i < sites.gate_count; ++i) {
    const Gate<Place>& gate = sites.gates[i];
    const u32 direction = gate.code % 4;
    const Place exit = gate.side[direction];
    if (exit >= 0 || !is_one_way(gate.code)) continue;
    const TileCode next = sites.gates[~exit].code;
    if (is_one_way(next) && can_step(gate.code, next, direction)) leader[i] = find_root(leader, ~exit);
  }
}

/// Whether a gate has nothing beside it but wall and the floor of one zone.
template <class Place>
SOFTLOCK_INLINE bool lies_in_one_zone(const Gate<Place>& gate) {
  const Place zone = greater(greater(gate.side[0], gate.side[1]), greater(gate.side[2], gate.side[3]));
  bool alone = true;
  for (const Place side : gate.side) alone &= (side == zone) | (side == 0);
  return alone & (zone >= 0);
}

/// Hands out nodes to gates, in order.
///
/// Node 0 is the wall. Then come the zones; the pit, which is every one-way tile that faces a wall; a node
/// for each mark, hung on its zone; and the gates. A one-way tile that leads into a zone counts as that zone.
/// A collapsing tile within one zone changes no play, and counts as wall.
struct Numbering {
  u32 pit;
  u32 count;

  template <class Place>
  SOFTLOCK_INLINE explicit Numbering(const Sites<Place>& sites)
      : pit(sites.zone_count + 1), count(pit + 1 + sites.mark_count) {}

  template <class Place>
  SOFTLOCK_INLINE u32 next(const Gate<Place>& gate) {
    if (SOFTLOCK_RARELY(gate.code == code::collapsing)) return lies_in_one_zone(gate) ? 0 : count++;
    const Place exit = gate.side[gate.code % 4];
    const bool merged = is_one_way(gate.code) & (exit >= 0);
    const u32 node = pick<u32>(merged, exit == 0 ? pit : exit, count);
    count += merged ? 0 : 1;
    return node;
  }
};

/// Writes each gate's node, and returns the number of nodes. `leader` is scratch, one value a gate.
template <class Place>
SOFTLOCK_HD u32 number_gates(const Sites<Place>& sites, const FlatLegend& legend, u32* node, u32* leader) {
  join_doors(sites, legend, leader);
  join_arrows(sites, leader);
  Numbering numbering(sites);
  for (u32 i = 0; i < sites.gate_count; ++i) {
    if (leader[i] == i) node[i] = numbering.next(sites.gates[i]);
  }
  for (u32 i = 0; i < sites.gate_count; ++i) node[i] = node[find_root(leader, i)];
  return numbering.count;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
