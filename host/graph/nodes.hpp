// Decides which node of the zone graph each gate is. Most gates need none of their own.
#pragma once

#include "kernels/model/sites.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE bool is_door_or_goal(const FlatLegend& legend, TileCode tile) {
  return (tile == code::goal) | (tile >= legend.first_door);
}

/// Whether touching tiles of this code are one door or goal.
SOFTLOCK_INLINE bool joins_like_tiles(const FlatLegend& legend, TileCode tile) {
  return is_door_or_goal(legend, tile) && !legend.tiles[tile].each;
}

/// Joins a tile of a door or goal to like tiles north and west of it, in the forest `leader`. The first tile
/// leads.
template <class Side>
SOFTLOCK_INLINE void join_door(const Gate<Side>* gates, u32 index, u32* leader) {
  for (u32 direction = 0; direction < 4; direction += 3) {
    const Side side = gates[index].side[direction];
    if (side < 0 && gates[~side].code == gates[index].code) unite_roots(leader, index, ~side);
  }
}

/// Joins a one-way tile to the gate that it faces, if that is one-way too: to enter the first is to enter
/// both.
template <class Side>
SOFTLOCK_INLINE void join_arrow(const Gate<Side>* gates, u32 index, u32* leader) {
  const u32 direction = gates[index].code % 4;
  const u32 next = ~gates[index].side[direction];
  const bool onward = can_step(gates[index].code, gates[next].code, direction);
  if (is_one_way(gates[next].code) & onward) leader[index] = find_root(leader, next);
}

template <class Side>
SOFTLOCK_INLINE u32 count_gates(const Sites<Side>& sites, u32 code) {
  u32 count = 0;
  for (u32 i = 0; i < sites.gate_count; ++i) count += sites.gates[i].code == code ? 1 : 0;
  return count;
}

/// Joins the stairs of each name: to be on one is as good as to be on any. So it is with teleports, unless
/// they have a choice of arrivals. Several such need a fork, and it returns the number of forks.
template <class Side>
SOFTLOCK_INLINE u32 join_links(const Sites<Side>& sites, const FlatLegend& legend, u32* leader) {
  u32 forks = 0;
  for (u32 code = legend.first_extra; code < legend.first_door; ++code) {
    const FlatTile& tile = legend.tiles[code];
    if (tile.role != Role::stairs && tile.role != Role::teleport) continue;
    if (tile.role == Role::teleport && tile.key != 0 && count_gates(sites, tile.key) > 1) {
      forks += count_gates(sites, code) > 1 ? 1 : 0;
      continue;
    }
    for (u32 i = 0, first = sites.gate_count; i < sites.gate_count; ++i) {
      if (sites.gates[i].code == code) leader[i] = first = lesser(first, i);
    }
  }
  return forks;
}

/// Whether a gate has nothing beside it but wall and the floor of one zone.
template <class Side>
SOFTLOCK_INLINE bool lies_in_one_zone(const Gate<Side>& gate) {
  const Side zone = greater(greater(gate.side[0], gate.side[1]), greater(gate.side[2], gate.side[3]));
  bool alone = true;
  for (const Side side : gate.side) alone &= (side == zone) | (side == 0);
  return alone & (zone >= 0);
}

/// Hands out nodes to gates, in order.
///
/// Node 0 is the wall. Then come the zones; the pit, which is every one-way tile that faces a wall; and
/// the gates. A one-way tile that leads into a zone counts as that zone.
/// A collapsing tile within one zone changes no play, and counts as wall.
struct Numbering {
  u32 pit;
  u32 count;

  template <class Side>
  SOFTLOCK_INLINE explicit Numbering(const Sites<Side>& sites) : pit(sites.zone_count + 1), count(pit + 1) {}

  template <bool Touching, class Side>
  SOFTLOCK_INLINE u32 next(const Gate<Side>& gate) {
    if (SOFTLOCK_RARELY(gate.code == code::collapsing)) return lies_in_one_zone(gate) ? 0 : count++;
    const Side exit = gate.side[gate.code % 4];
    const bool arrow = is_one_way(gate.code);
    const bool merged = arrow & (!Touching || exit >= 0);
    const u32 node = pick<u32>(merged, exit == 0 ? pit : exit, count);
    count += merged ? 0 : 1;
    return node;
  }
};

/// Writes each gate's node, and returns the number of nodes, of which the last are the forks. `leader` is
/// scratch, one value a gate.
template <class Side>
SOFTLOCK_PART u32 number_gates(Sites<Side> sites, FlatLegend legend, u32* node, u32* leader) {
  SOFTLOCK_REJOIN;
  // Few gates can be joined to another. Listing those first spares the rest a branch.
  u32* const joinable = node;
  u32 listed = 0;
  for (u32 i = 0; i < sites.gate_count; ++i) {
    const Gate<Side>& gate = sites.gates[i];
    leader[i] = joinable[listed] = i;
    listed += (u32{is_one_way(gate.code)} & u32{gate.side[gate.code % 4] < 0}) |
              (u32{is_door_or_goal(legend, gate.code)} & u32{(gate.side[0] | gate.side[3]) < 0});
  }
  for (u32 i = 0; i < listed; ++i) {
    if (is_one_way(sites.gates[joinable[i]].code)) {
      join_arrow(sites.gates, joinable[i], leader);
    } else if (joins_like_tiles(legend, sites.gates[joinable[i]].code)) {
      join_door(sites.gates, joinable[i], leader);
    }
  }
  const u32 forks = join_links(sites, legend, leader);
  Numbering numbering(sites);
  for (u32 i = 0; i < sites.gate_count; ++i) {
    const u32 before = numbering.count;
    node[i] = numbering.next<true>(sites.gates[i]);
    numbering.count = pick(leader[i] == i, numbering.count, before);
  }
  for (u32 i = 0; i < sites.gate_count; ++i) node[i] = node[find_root(leader, leader[leader[i]])];
  return numbering.count + forks;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
