// The default rules for many small levels at once. Every back end tries this first on each level that has at
// most most_lane_gates sites, and gives what it leaves pending to judge_zones(). It uses no budget, and a
// level's result depends on that level and the legend alone.
#pragma once

#include "host/graph/finding.hpp"
#include "host/graph/lanes/downstream.hpp"
#include "host/graph/lanes/play.hpp"
#include "host/graph/lanes/traps.hpp"
#include "host/graph/lanes/vector_graph.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE bool suits_lanes(const FlatLegend& legend) {
  return legend.tile_count - legend.first_door <= most_lane_locks;
}

/// One for each lane.
template <class V>
using LaneFindings = Findings<V>;

/// As judge_census(). It needs no links. A level with an unknown tile gets nothing.
template <class V>
SOFTLOCK_INLINE LaneFindings<V> judge_lane_census(const LaneGraph<V>& graph, Rules asked) {
  return judge_counts(if_none(graph.starts, V(1)) | but_lowest(graph.starts), graph.goals,
                      if_any(graph.keys, graph.arrows | graph.collapsing), if_none(graph.unknown, V(asked)));
}

/// Settles what it can of the pending default rules. `expects_missable` changes only its speed.
template <class V>
SOFTLOCK_INLINE void judge_lanes(const LaneGraph<V>& graph, Rules asked, LaneFindings<V>& findings,
                                 bool expects_missable = false) {
  const V todo = if_none(graph.unfit, findings.pending);
  V broken(0);
  V settled(rule::downstream);
  V careless_left(0);
  V opened(0);
  if (const V playing = todo & V(play_rules); any(playing)) {
    const bool win_is_enough = (asked & (rule::dead_end | rule::missable)) == 0;
    const LaneOutcome<V> play = LanePlay<V, false>(graph).run(playing, win_is_enough);
    const V dead_end = if_any(play.won, play.stuck);
    opened = play.entered;
    broken = if_any(dead_end, V(rule::dead_end)) | if_none(play.won | play.given_up, V(rule::unwinnable));
    settled = settled | if_any(play.won, V(rule::unwinnable)) |
              if_none(if_none(dead_end, play.given_up), V(play_rules));
    const V can_miss = if_any(graph.keys, graph.arrows | graph.collapsing);
    V careless =
        if_none(play.stuck | play.given_up, if_any(play.won, if_any(can_miss, todo & V(rule::missable))));
    const auto test_landings = [&]() SOFTLOCK_LAMBDA {
      const V landings = without(play.landings | graph.exits_of(play.entered & graph.arrows), V(pit_bit));
      careless = may_hold_trap(graph, if_any(careless, landings), play.entered & graph.keys);
    };
    const auto search = [&]() SOFTLOCK_LAMBDA {
      const LaneOutcome<V> careless_play = LanePlay<V, true>(graph).run(careless, false);
      broken = broken | if_any(careless_play.stuck, V(rule::missable));
      careless = if_none(careless_play.stuck, careless_play.given_up);
    };
    if constexpr (is_single<V>) {
      if (any(careless)) test_landings();
      if (any(careless)) search();
    } else {
      // Either order gives the same result. A search that some lane needs anyway is best first, if it is
      // short.
      const u32 search_turn = expects_missable && !play.branched ? 0 : 1;
      for (u32 turn = 0; turn < 2 && any(careless); ++turn) {
        turn == search_turn ? search() : test_landings();
        keep_loop();
      }
    }
    careless_left = careless;
    settled = without(settled, if_any(careless_left, V(rule::missable)));
  }
  const V locks = if_any(todo & V(rule::downstream), without(graph.locked, opened));
  broken = broken | if_any(lane_downstream(graph, locks), V(rule::downstream));
  findings.broken = findings.broken | (broken & todo);
  findings.pending = without(findings.pending, settled & todo) | if_any(careless_left, V(thorough_is_safe));
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
