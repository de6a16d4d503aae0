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
    if (!is_door_or_goal(legend, gate.code)) continue;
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
    if (!is_one_way(gate.code)) continue;
    const u32 direction = gate.code - code::one_way;
    const Place exit = gate.side[direction];
    if (exit >= 0) continue;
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

/// Writes each gate's node, and returns the number of nodes. `leader` is scratch, one value a gate.
///
/// Node 0 is the wall. Then come the zones; the pit, which is every one-way tile that faces a wall; a node
/// for each mark, hung on its zone; and the gates. A one-way tile that leads into a zone counts as that zone.
/// A collapsing tile within one zone changes no play, and counts as wall.
template <class Place>
SOFTLOCK_INLINE u32 number_gates(const Sites<Place>& sites, const FlatLegend& legend, u32* node,
                                 u32* leader) {
  if (sites.touching) {
    join_doors(sites, legend, leader);
    join_arrows(sites, leader);
  }
  const u32 pit = sites.zone_count + 1;
  u32 count = pit + 1 + sites.mark_count;
  for (u32 i = 0; i < sites.gate_count; ++i) {
    if (sites.touching && leader[i] != i) continue;
    const Gate<Place>& gate = sites.gates[i];
    const Place exit = gate.side[gate.code % 4];
    const bool merged = is_one_way(gate.code) & (exit >= 0);
    const bool dropped = (gate.code == code::collapsing) & lies_in_one_zone(gate);
    node[i] = pick(merged, pick<u32>(exit == 0, pit, exit), pick<u32>(dropped, 0, count));
    count += static_cast<u32>(!(merged | dropped));
  }
  if (sites.touching) {
    for (u32 i = 0; i < sites.gate_count; ++i) node[i] = node[find_root(leader, i)];
  }
  return count;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
