// Shows without a search that no careless player gets stuck, in a level where no thorough one does.
//
// A player who is stuck can go on until they are in a *trap*: zones that they cannot leave, with no key left
// to pick up. It holds the landing of their last drop or crossing, and so all that a player who began there
// with no key could reach. A thorough player who took the same steps would get out, by a lock whose key lies
// elsewhere. So a landing is in no trap if such a beginner can reach a goal, or every key, or no shut lock.
#pragma once

#include "host/graph/lanes/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// What a player reaches from a landing without crossing a collapsing tile.
template <class V>
struct LaneReach {
  V zones;
  V passable;
  V at_hand;  ///< The gates that can be entered from those zones.
};

/// Not 0 in the lanes where one of the `landings` may be in a trap. `keys` holds all that some play collects.
template <class V>
SOFTLOCK_INLINE V may_hold_trap(const LaneGraph<V>& graph, V landings, V keys) {
  constexpr u32 count = is_single<V> ? 1 : 4;  // One flood would leave a vector unit idle.
  V suspect(0);
  while (any(landings)) {
    LaneReach<V> reaches[count];
    V shut[count];
    for (LaneReach<V>& reach : reaches) {
      reach = {lowest(landings), graph.arrows | graph.starts | graph.keys, V(0)};
      landings = but_lowest(landings);
    }
    for (V growing(1); any(growing);) {
      V before[count];
      for (u32 i = 0; i < count; ++i) before[i] = reaches[i].zones;
      if constexpr (is_single<V>) {
        V unused(0);
        graph.flood(reaches[0].passable, reaches[0].zones, unused);
        reaches[0].at_hand = graph.entered_from(before[0] = reaches[0].zones);
      } else {
        graph.sweep(reaches);
      }
      growing = V(0);
      for (u32 i = 0; i < count; ++i) {
        LaneReach<V>& reach = reaches[i];
        shut[i] = without(graph.locked, sure_to_open(graph, reach.at_hand & graph.keys));
        const V opened = without(graph.doors & reach.at_hand, shut[i] | reach.passable);
        const V won = without(reach.at_hand & graph.goals, shut[i]);
        reach.passable = reach.passable | opened;
        growing = growing | if_none(won, opened | (reach.zones ^ before[i]));
        reach.zones = if_none(won, reach.zones);
        reach.at_hand = if_none(won, reach.at_hand);
        keep_loop();
      }
    }
    for (u32 i = 0; i < count; ++i) {
      const LaneReach<V>& reach = reaches[i];
      const V lacking = if_any(reach.zones, without(keys, reach.at_hand));
      if (!any(lacking)) continue;
      V ways_out = reach.at_hand & (graph.goals | graph.view_from(reach.zones).leading_away);
      if (const V beyond = graph.exits_of(reach.at_hand & graph.collapsing) & graph.edges; any(beyond))
        ways_out = ways_out | graph.entered_from(beyond);
      add_if(ways_out & shut[i], suspect, lacking);
    }
    landings = if_none(suspect, landings);
  }
  return suspect;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
