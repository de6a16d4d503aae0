// Arguments that spare a search whole families of moves, none of which could change its result.
#pragma once

#include "host/graph/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The nodes one step from `nodes`, and those themselves.
template <bool Backward, class Graph>
SOFTLOCK_INLINE typename Graph::Set around(const Graph& graph, const typename Graph::Set& nodes) {
  Flood<Graph, Backward> flood(graph, nodes);
  flood.grow(graph, nodes);
  return flood.rim;
}

/// Those of `nodes` with a step to or from some node that is neither one of them nor at `home`.
template <class Graph>
SOFTLOCK_INLINE typename Graph::Set leading_away(const Graph& graph, const typename Graph::Set& nodes,
                                                 const typename Graph::Set& home) {
  const typename Graph::Set away = graph.every() - home - nodes;
  typename Graph::Set found = graph.none();
  nodes.for_each([&](u32 node) {
    if (graph.touches(node, away)) found.add(node);
  });
  return found;
}

/// A bit for each side of a collapsing tile whose node is in `set`.
template <class Graph>
SOFTLOCK_INLINE u32 sides_in(const Board<Graph>& board, const typename Graph::Set& set,
                             const typename Graph::Node* nodes) {
  u32 sides = 0;
  for (u32 end = board.sides; end != 0; end -= 4) {
    SOFTLOCK_UNROLL
    for (u32 i = 1; i <= 4; ++i) sides = 2 * sides + (set.has(nodes[end - i]) ? 1 : 0);
  }
  return sides;
}

template <class Graph>
SOFTLOCK_INLINE bool has_side_in(const Board<Graph>& board, u32 bridge, const typename Graph::Set& set) {
  // A wide graph would charge for the links.
  if constexpr (!Graph::any_size) return board.graph.touches(bridge, set);
  return (sides_in(board, set, board.from(bridge)) | sides_in(board, set, board.to(bridge))) != 0;
}

/// A tile is crossed only from one side to another. These are the `ends` that differ from one of `others`.
SOFTLOCK_INLINE u32 crossable(u32 others, u32 ends) {
  return others == 0 ? 0 : (others & (others - 1)) == 0 ? ends & ~others : ends;
}

/// A bound on the nodes that a player at `node` can enter: nothing collapses, and no key is lost or used up.
/// The `barred` nodes count as wall.
template <class Graph>
SOFTLOCK_PART typename Graph::Set optimistic_reach(const Board<Graph>& board, u32 node,
                                                   typename Graph::Set used, typename Graph::Passed barred) {
  using Set = typename Graph::Set;
  if (board.goals().has(node)) return board.only(node);
  const Set shut = board.doors() | board.goals() | (board.collapsing() & used) | barred;
  const Set ground = (board.graph.every() - shut) | board.only(node);
  Flood<Graph> flood(board.graph, board.only(node));
  for (;;) {
    const Access<Graph> access = access_with(board, used);
    const Set unlocked = (access.open | access.payable) - barred;
    flood.grow(board.graph, ground | (unlocked - board.goals()));
    if (!(flood.inside & access.wanted)) return flood.inside | (flood.rim & unlocked);
    used |= flood.inside & board.keys();
    board.add_twins(used);
  }
}

/// The nodes with a way to a goal that nothing can take away. `open` is as in Access, and `floor` holds those
/// that are never shut.
template <class Graph>
SOFTLOCK_INLINE Flood<Graph, backward> sure_to_win(const Board<Graph>& board, const typename Graph::Set& used,
                                                   typename Graph::Set open,
                                                   const typename Graph::Set& floor) {
  for (u32 i = 0; i < board.lock_count; ++i) {
    const u32 lock = board.locks[i];
    if (!board.meanings[lock].spent) continue;
    open.add_if(can_pay_for_all(board, lock, used), board.tiles(lock));
  }
  Flood<Graph, backward> winning(board.graph, open & board.goals());
  winning.grow(board.graph, floor | open);
  return winning;
}

/// Whether every drop and crossing among the `possible` nodes lands on a goal or on one of the `safe` nodes.
///
/// Any other step can be retraced, so a player who is sure to win stays so if those are on or next to such
/// nodes.
template <class Graph>
SOFTLOCK_INLINE bool lands_only_on(const Board<Graph>& board, const typename Graph::Set& safe,
                                   const typename Graph::Set& used, const typename Graph::Set& possible) {
  typename Graph::Set landings = board.graph.none() | board.landings();
  ((board.collapsing() & possible) - used).for_each([&](u32 bridge) {
    for (u32 side = 0; side < board.sides; ++side) landings.add(board.to(bridge)[side]);
  });
  return !((landings & possible) - board.goals() - safe);
}

template <class Graph>
SOFTLOCK_INLINE bool drops_among(const Graph& graph, const typename Graph::Set& brinks,
                                 const typename Graph::Set& landings) {
  bool found = false;
  brinks.for_each(
      [&](u32 brink) { graph.for_each_next(brink, forward, [&](u32 to) { found |= landings.has(to); }); });
  return found;
}

/// False only if every drop and crossing that is left to a player at `node` lands where they are sure to win.
/// They can then get stuck only by spending keys, and it makes no difference when they pick one up. Every
/// drop leads from one of the `brinks` to one of the `landings`.
template <class Graph>
SOFTLOCK_OUTLINE bool has_risky_step(const Board<Graph>& board, u32 node, typename Graph::Passed used,
                                     typename Graph::Passed floor, typename Graph::Passed brinks,
                                     typename Graph::Passed landings) {
  using Set = typename Graph::Set;
  constexpr u32 most_bridges = 8;
  const Graph& graph = board.graph;
  const Set ground = graph.every() - board.goals() - (board.collapsing() & used);
  const Set possible = reach<forward>(graph, board.only(node), ground);
  const Set unsure = possible - sure_to_win(board, used, access_with(board, used).open, floor).inside;
  const Set bridges = possible & board.collapsing();
  bool risky = bridges.count() > most_bridges || drops_among(graph, possible & brinks, landings & unsure);
  bridges.for_each([&](u32 bridge) {
    if (risky) return;
    const Set near = reach<forward>(graph, board.only(node), ground - board.only(bridge));
    const u32 outs = sides_in(board, unsure, board.to(bridge));
    risky = crossable(sides_in(board, near, board.from(bridge)), outs) != 0;
  });
  return risky;
}

/// Of the spending doors among `choices`, those that need not be tried. A door with every side at `home` does
/// nothing but use up keys, so one of a kind stands for all, and is tried only if `wasting`.
template <class Graph>
SOFTLOCK_PART typename Graph::Set idle_doors(const Board<Graph>& board, typename Graph::Passed choices,
                                             typename Graph::Passed home, bool wasting) {
  using Set = typename Graph::Set;
  Set idle = board.graph.none();
  for (u32 i = 0; i < board.lock_count; ++i) {
    if (!board.meanings[board.locks[i]].spent) continue;
    const Set doors = board.tiles(board.locks[i]) & choices;
    Set alike = doors - leading_away(board.graph, doors, home);
    if (wasting && alike) alike.remove(alike.first());
    idle |= alike;
  }
  return idle;
}

/// A careless player's `choices`, less the keys that need not be tried. Keys that lead nowhere but `home` are
/// alike, so one stands for its kind. If no door needs it, it can wait until there is nothing else to do.
template <class Graph>
SOFTLOCK_PART typename Graph::Set without_idle_keys(const Board<Graph>& board, typename Graph::Set choices,
                                                    typename Graph::Passed wanted,
                                                    typename Graph::Passed home) {
  using Set = typename Graph::Set;
  const Graph& graph = board.graph;
  Set seen = graph.none();
  Set can_wait = graph.none();
  for (const Role role : {Role::door, Role::goal}) {
    for (u32 i = 0; i < board.lock_count; ++i) {
      const FlatTile& lock = board.meanings[board.locks[i]];
      for (u32 term = lock.first_term; lock.role == role && term != lock.end_term; ++term) {
        const Set kind = (board.tiles(board.terms[term].key) & wanted) - seen;
        if (!(kind & choices)) continue;
        seen |= kind;
        Set leading = leading_away(graph, kind, home);
        // A key with a step to another and none back, as in one room, is not like a key on its own.
        (kind & board.landings()).for_each([&](u32 key) {
          graph.for_each_next(key, backward, [&](u32 before) {
            if (kind.has(before)) leading.add(before);
          });
        });
        const Set idle = (choices & kind) - reach<forward>(graph, leading, kind);
        if (!idle) continue;
        choices -= idle;
        (role == Role::door ? choices : can_wait).add(idle.first());
      }
    }
  }
  return choices || !can_wait ? choices : board.only(can_wait.first());
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
