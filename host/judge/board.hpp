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
  FlatLegend legend;
  Bridge<Node>* bridges;  ///< By node. Only those of collapsing tiles mean anything.
  TileCode* locks;        ///< The codes of the level's doors and locked goals, each once.
  u32 lock_count;
  bool directed;  ///< Whether any step cannot be taken back.

  /// The nodes of a tile code. One-way tiles have none.
  [[nodiscard]] SOFTLOCK_INLINE Set tiles(u32 code) const { return graph.group(role_groups + code); }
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

  /// Builds the graph from number_gates' results. Check the arena before going on.
  template <class Place>
  SOFTLOCK_INLINE void build(const Sites<Place>& sites, const u32* node, u32 node_count, Arena& arena) {
    bridges = arena.take<Bridge<Node>>(node_count);
    locks = arena.take<TileCode>(legend.tile_count);
    graph.reset(arena, node_count, sites.mark_count + size_t{4} * sites.gate_count,
                role_groups + legend.tile_count);
    if (arena.ran_out()) return;
    directed = false;
    for (u32 i = 0; i < sites.mark_count; ++i) {
      const u32 mark = sites.zone_count + 2 + i;
      graph.link(mark, sites.marks[i].zone, true, true);
      classify(mark, sites.marks[i].code);
    }
    for (u32 i = 0; i < sites.gate_count; ++i) add_gate(sites, node, i);
    lock_count = 0;
    for (u32 code = legend.first_door; code < legend.tile_count; ++code) {
      locks[lock_count] = static_cast<TileCode>(code);
      lock_count += tiles(code) ? 1 : 0;
    }
  }

 private:
  static constexpr u32 role_groups = static_cast<u32>(Role::door) + 1;

  SOFTLOCK_INLINE void classify(u32 node, TileCode code) {
    graph.add_to_group(static_cast<u32>(legend.tiles[code].role), node);
    graph.add_to_group(role_groups + code, node);
  }

  template <class Place>
  SOFTLOCK_INLINE void add_gate(const Sites<Place>& sites, const u32* node, u32 index) {
    const Gate<Place>& gate = sites.gates[index];
    const u32 self = node[index];
    classify(self, pick<TileCode>(self == 0, code::wall, gate.code));
    Bridge<Node> sides;
    bool one_way = false;
    SOFTLOCK_UNROLL
    for (u32 direction = 0; direction < 4; ++direction) {
      const Place side = gate.side[direction];
      u32 other = side;
      TileCode beyond = code::floor;
      if (side < 0) {
        other = node[~side];
        beyond = sites.gates[~side].code;
      }
      const bool out = can_step(gate.code, beyond, direction);
      const bool in = can_step(beyond, gate.code, direction ^ 2);
      graph.link(self, other, out, in);
      one_way |= (out != in) & (other != self) & (other != 0);
      sides.from[direction] = static_cast<Node>(pick<u32>(in, other, 0));
      sides.to[direction] = static_cast<Node>(pick<u32>(out, other, 0));
    }
    bridges[self] = sides;
    directed |= one_way;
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
