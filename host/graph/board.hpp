// A level as the judge sees it: a zone graph that is an exact quotient of the tile game.
#pragma once

#include "host/graph/arena.hpp"
#include "kernels/model/sites.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// What is kept of a node where the sets are not enough.
template <class Node>
struct NodeNote {
  u32 amount;  ///< What it counts for: a key's count, or 1. In a ring of twins, only one counts.
  Node twin;   ///< As in NodeList, as is the next.
  Node onward;
  TileCode code;
};

/// A board's locks, if each asks for one key and at most one of them uses it up.
template <class Set, bool Kept>
struct PlainLocks {
  static constexpr u32 most_keeping = 8;

  struct Lock {
    Set nodes;
    Set keys;
  };

  bool are_all;  ///< If not, the rest is undefined.
  u32 count;
  Lock spending;
  Lock keeping[most_keeping + 1];  ///< An empty one follows the last.
};

template <class Set>
struct PlainLocks<Set, false> {};

template <class Graph>
struct Board {
  using Set = typename Graph::Set;
  using Node = typename Graph::Node;

  Graph graph;
  const FlatTile* meanings;  ///< By tile code.
  const LockTerm* terms;
  Node* bridge_sides;     ///< See from() and to().
  NodeNote<Node>* notes;  ///< By node. It may be null unless the board is weighted or entangled.
  u16* locks;             ///< The codes of the level's doors and locked goals, each once.
  u32 lock_count;
  u32 node_count;
  u32 sides;  ///< Of a collapsing tile: 4 or 8.
  u32 area;
  u32 start;       ///< The node of a start, if there is one.
  bool directed;   ///< Whether any step cannot be taken back.
  bool weighted;   ///< Whether any node counts for other than 1.
  bool has_twins;  ///< Whether anything stands at several nodes, such as a key in each state of the switches.
  bool has_masters;  ///< Whether any lock takes keys from some players, and opens for nothing to others.
  bool has_rows;     ///< Whether any doors are passed together or not at all.

  /// Whether a move can do more than use up the node that it enters. Twins, rows and master keys do that, and
  /// so does a collapsing tile that cannot be left the way it was entered. Some pruning is then unsound.
  bool entangled;

  PlainLocks<Set, Graph::caches> plain_locks;

  /// The nodes of a tile code. Those of a key's kind include its keys with a count, and those of one-way
  /// tiles the zones that they lead into.
  [[nodiscard]] SOFTLOCK_INLINE Set tiles(size_t code) const { return graph.group(group_count + code); }
  [[nodiscard]] SOFTLOCK_INLINE Set in(NodeGroup group) const { return graph.group(static_cast<u32>(group)); }
  [[nodiscard]] SOFTLOCK_INLINE Set keys() const { return in(NodeGroup::key); }
  [[nodiscard]] SOFTLOCK_INLINE Set doors() const { return in(NodeGroup::door); }
  [[nodiscard]] SOFTLOCK_INLINE Set goals() const { return in(NodeGroup::goal); }
  [[nodiscard]] SOFTLOCK_INLINE Set collapsing() const { return in(NodeGroup::collapsing); }
  [[nodiscard]] SOFTLOCK_INLINE Set starts() const { return in(NodeGroup::start); }

  /// A player who takes a step that cannot be taken back comes to one of these before any choice.
  [[nodiscard]] SOFTLOCK_INLINE Set landings() const { return in(NodeGroup::landing); }

  /// A key that is free from one teleport need not be from another, so none is collected where they meet.
  [[nodiscard]] SOFTLOCK_INLINE Set forks() const { return in(NodeGroup::fork); }

  [[nodiscard]] SOFTLOCK_INLINE Set locked() const { return doors() | (goals() - tiles(code::goal)); }

  [[nodiscard]] SOFTLOCK_INLINE Set only(u32 node) const {
    Set set = graph.none();
    set.add(node);
    return set;
  }

  /// For each side of a collapsing tile, the node that can step onto it by that side, or 0. The sides are
  /// kept apart because two may lie in one zone.
  [[nodiscard]] SOFTLOCK_INLINE Node* from(u32 bridge) const {
    return bridge_sides + size_t{2} * sides * bridge;
  }

  /// For each side, the node that it can be left for, or 0.
  [[nodiscard]] SOFTLOCK_INLINE Node* to(u32 bridge) const { return from(bridge) + sides; }

  /// Adds the twins of a set's nodes to it.
  SOFTLOCK_INLINE void add_twins(Set& nodes) const {
    if (SOFTLOCK_RARELY(has_twins)) follow_rings(nodes);
  }

  [[nodiscard]] SOFTLOCK_INLINE Set with_twins(Set nodes) const {
    add_twins(nodes);
    return nodes;
  }

  /// How many keys, or doors, some nodes stand for.
  [[nodiscard]] SOFTLOCK_INLINE u64 amount(const Set& nodes) const {
    return SOFTLOCK_RARELY(weighted) ? weigh(nodes) : nodes.count();
  }

 private:
  SOFTLOCK_OUTLINE void follow_rings(Set& nodes) const {
    Set seen = graph.none();
    (nodes & in(NodeGroup::twin)).for_each([&](u32 node) {
      for (; !seen.has(node); node = notes[node].twin) seen.add(node);
    });
    nodes |= seen;
  }

  [[nodiscard]] SOFTLOCK_OUTLINE u64 weigh(typename Graph::Passed nodes) const {
    u64 sum = 0;
    with_twins(nodes).for_each([&](u32 node) { sum += notes[node].amount; });
    return sum;
  }
};

/// The nodes that can be reached from some seeds, or that can reach them. It can go on growing.
template <class Graph, bool Backward = false>
struct Flood {
  using Set = typename Graph::Set;

  Set inside;
  Set rim;  ///< The seeds, and every node one step from the inside.

  SOFTLOCK_INLINE Flood(const Graph& graph, const Set& seeds) : inside(graph.none()), rim(seeds) {}

  /// Spreads over the nodes `within`, which must hold those of every earlier call.
  SOFTLOCK_INLINE void grow(const Graph& graph, const Set& within) {
    graph.template spread<Backward>(rim, inside, within);
  }
};

template <bool Backward, class Graph>
SOFTLOCK_INLINE typename Graph::Set reach(const Graph& graph, const typename Graph::Set& seeds,
                                          const typename Graph::Set& within) {
  Flood<Graph, Backward> flood(graph, seeds);
  flood.grow(graph, within);
  return flood.inside;
}

inline constexpr bool forward = false;
inline constexpr bool backward = true;

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
