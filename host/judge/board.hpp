// A level as the judge sees it: a zone graph that is an exact quotient of the tile game.
#pragma once

#include "host/judge/arena.hpp"
#include "host/judge/nodes.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The four sides of a collapsing tile. They are kept apart because two may lie in one zone.
template <class Node>
struct Bridge {
  Node from[4];  ///< The node that can step onto it by each side, or 0.
  Node to[4];    ///< The node that it can be left for by each side, or 0.
};

template <class Graph>
struct Board {
  using Set = typename Graph::Set;
  using Node = typename Graph::Node;

  Graph graph;
  const FlatTile* meanings;  ///< By tile code.
  const LockTerm* terms;
  Bridge<Node>* bridges;  ///< By node. Only those of collapsing tiles mean anything.
  u16* locks;             ///< The codes of the level's doors and locked goals, each once.
  u32 lock_count;
  u32 start;      ///< The node of a start or of its zone, if there is one.
  bool directed;  ///< Whether any step cannot be taken back.

  /// The nodes of a tile code. One-way tiles have none.
  [[nodiscard]] SOFTLOCK_INLINE Set tiles(size_t code) const { return graph.group(role_groups + code); }
  [[nodiscard]] SOFTLOCK_INLINE Set with_role(Role role) const { return graph.group(static_cast<u32>(role)); }
  [[nodiscard]] SOFTLOCK_INLINE Set keys() const { return with_role(Role::key); }
  [[nodiscard]] SOFTLOCK_INLINE Set doors() const { return with_role(Role::door); }
  [[nodiscard]] SOFTLOCK_INLINE Set goals() const { return with_role(Role::goal); }
  [[nodiscard]] SOFTLOCK_INLINE Set collapsing() const { return with_role(Role::collapsing); }
  [[nodiscard]] SOFTLOCK_INLINE Set starts() const { return with_role(Role::start); }

  [[nodiscard]] SOFTLOCK_INLINE Set only(u32 node) const {
    Set set = graph.none();
    set.add(node);
    return set;
  }

  /// `node` is from number_gates(). It may be null if no gates touch, and `node_count` then only a bound.
  /// Check the arena before going on.
  template <class Place>
  SOFTLOCK_INLINE void build(Sites<Place> sites, const FlatLegend& legend, const u32* node, u32 node_count,
                             Arena& arena) {
    meanings = legend.tiles;
    terms = legend.terms;
    const u32 first_lock = legend.first_door;
    const u32 codes = legend.tile_count;
    bridges = arena.take<Bridge<Node>>(node_count);
    locks = arena.take<u16>(codes - first_lock + 1);
    graph.reset(arena, node_count, sites.mark_count + size_t{4} * sites.gate_count, role_groups + codes);
    if (arena.ran_out()) return;
    Numbering numbering(sites);
    start = 0;
    for (u32 i = 0; i < sites.mark_count; ++i) {
      const Mark<Place> mark = sites.marks[i];
      graph.add_leaf(numbering.pit + 1 + i, mark.zone);
      classify(numbering.pit + 1 + i, mark.code);
      start = pick<u32>(mark.code == code::start, mark.zone, start);
    }
    directed = false;
    for (u32 i = 0; i < sites.gate_count; ++i) {
      const Gate<Place>& gate = sites.gates[i];
      const u32 self = node != nullptr ? node[i] : numbering.next(gate);
      if (SOFTLOCK_RARELY(gate.code == code::collapsing || (node != nullptr && touches_gate(gate)))) {
        if (self == 0) continue;
        link_by_sides(sites, node, gate, self);
      } else {
        directed |= graph.add_hub(self, gate.side, !is_one_way(gate.code)) & is_one_way(gate.code);
      }
      classify(self, gate.code);
    }
    if (start == 0 && starts()) start = starts().first();
    u32 count = 0;
    for (u32 code = first_lock; code < codes; ++code) {
      locks[count] = static_cast<u16>(code);
      count += tiles(code) ? 1 : 0;
    }
    lock_count = count;
  }

 private:
  static constexpr u32 role_groups = static_cast<u32>(Role::door) + 1;

  SOFTLOCK_INLINE void classify(u32 node, TileCode code) {
    graph.add_to_group(static_cast<u32>(meanings[code].role), node);
    graph.add_to_group(role_groups + code, node);
  }

  template <class Place>
  SOFTLOCK_INLINE static bool touches_gate(const Gate<Place>& gate) {
    return (gate.side[0] | gate.side[1] | gate.side[2] | gate.side[3]) < 0;
  }

  template <class Place>
  SOFTLOCK_INLINE void link_by_sides(const Sites<Place>& sites, const u32* node, const Gate<Place>& gate,
                                     u32 self) {
    const u32 outs = ways_out(gate.code);
    const u32 ins = ways_in(gate.code);
    for (u32 direction = 0; direction < 4; ++direction) {
      const Place side = gate.side[direction];
      u32 other = side;
      bool out = (outs >> direction & 1) != 0;
      bool in = (ins >> direction & 1) != 0;
      if (side < 0) {
        other = node[~side];
        out = can_step(gate.code, sites.gates[~side].code, direction);
        in = can_step(sites.gates[~side].code, gate.code, direction ^ 2);
      }
      graph.link(self, other, out, in);
      directed |= (out != in) & (other != self) & (other != 0);
      bridges[self].from[direction] = static_cast<Node>(pick<u32>(in, other, 0));
      bridges[self].to[direction] = static_cast<Node>(pick<u32>(out, other, 0));
    }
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
