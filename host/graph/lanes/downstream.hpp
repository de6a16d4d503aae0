// The structural test, in each lane: whether some lock needs a key that lies downstream of it.
#pragma once

#include "host/graph/lanes/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The keys that a route from the start leads to, but only over the collapsing tile `bridge`.
template <class V>
SOFTLOCK_INLINE V keys_beyond(const LaneGraph<V>& graph, V bridge, V reachable) {
  V near = if_any(bridge, graph.origin);
  V unused(0);
  graph.flood(without(V(~0U), bridge), near, unused);
  return if_any(bridge, without(reachable, graph.entered_from(near)));
}

/// Returns those of the `locks` that break the rule, or at least one of them.
template <class V>
SOFTLOCK_INLINE V lane_downstream(const LaneGraph<V>& graph, V locks) {
  const V every(~0U);
  const auto met_by = [&](V keys) SOFTLOCK_LAMBDA {
    const LaneAccess<V> access = lane_access(graph, keys);
    return access.open | access.payable;
  };
  V todo = if_any(graph.arrows | graph.collapsing, if_any(graph.keys, locks));
  if (!any(todo)) return todo;
  todo = todo & met_by(graph.keys);

  V beyond[most_lane_bridges];
  V reached = if_none(but_lowest(graph.starts), if_any(todo, if_any(graph.collapsing, graph.origin)));
  if (any(reached)) {
    V unused(0);
    graph.flood(every, reached, unused);
    const V reachable = graph.entered_from(reached) & graph.keys;
    graph.each_bridge([&](const auto& bridge, size_t i) SOFTLOCK_LAMBDA {
      beyond[i] = keys_beyond(graph, if_any(reachable, bridge.gate), reachable);
    });
  } else {
    graph.each_bridge([&](const auto&, size_t i) SOFTLOCK_LAMBDA { beyond[i] = V(0); });
  }

  V broken(0);
  while (any(todo)) {
    const V lock = lowest(todo);
    const V sides = graph.entries_of(lock);
    V after = sides;
    V before = sides;
    graph.flood(every, after, before);
    const V onward = graph.entered_from(after) & keys_named_by(graph, lock);
    V lost = without(onward, graph.entered_from(before));
    graph.each_bridge([&](const auto& bridge, size_t i) SOFTLOCK_LAMBDA {
      const V suspects = without(onward & beyond[i], lost);
      if (!any(suspects)) return;
      V unused(0);
      V returning = if_any(suspects, sides);
      graph.flood(without(every, bridge.gate), unused, returning);
      lost = lost | without(suspects, graph.entered_from(returning));
    });
    if (any(lost)) broken = broken | without(lock, met_by(without(graph.keys, lost)));
    todo = if_none(broken, todo ^ lock);
  }
  return broken;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
