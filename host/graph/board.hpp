// A level as the judge sees it: a zone graph that is an exact quotient of the tile game.
#pragma once

#include "host/graph/arena.hpp"
#include "host/graph/nodes.hpp"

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
  u32 node_count;
  u32 area;
  u32 start;      ///< The node of a start, if there is one.
  bool directed;  ///< Whether any step cannot be taken back.

  /// The nodes of a tile code. Those of one-way tiles include the zones that they lead into.
  [[nodiscard]] SOFTLOCK_INLINE Set tiles(size_t code) const { return graph.group(role_groups + code); }
  [[nodiscard]] SOFTLOCK_INLINE Set with_role(Role role) const { return graph.group(static_cast<u32>(role)); }
  [[nodiscard]] SOFTLOCK_INLINE Set keys() const { return with_role(Role::key); }
  [[nodiscard]] SOFTLOCK_INLINE Set doors() const { return with_role(Role::door); }
  [[nodiscard]] SOFTLOCK_INLINE Set goals() const { return with_role(Role::goal); }
  [[nodiscard]] SOFTLOCK_INLINE Set collapsing() const { return with_role(Role::collapsing); }
  [[nodiscard]] SOFTLOCK_INLINE Set starts() const { return with_role(Role::start); }

  [[nodiscard]] SOFTLOCK_INLINE Set locked() const { return doors() | (goals() - tiles(code::goal)); }

  [[nodiscard]] SOFTLOCK_INLINE Set only(u32 node) const {
    Set set = graph.none();
    set.add(node);
    return set;
  }

  /// If `Numbered`, `node` is from number_gates(). If not, no gates may touch, and `count` is only a
  /// bound. Check the arena before going on.
  template <bool Numbered, class Place>
  SOFTLOCK_PART void build(const Sites<Place>& listed, const FlatLegend& legend, const u32* node, u32 count,
                           Arena& arena) {
    SOFTLOCK_REJOIN;
    node_count = count;
    const Sites<Place> sites = listed;
    meanings = legend.tiles;
    terms = legend.terms;
    area = sites.area;
    const u32 first_lock = legend.first_door;
    const u32 codes = legend.tile_count;
    bridges = arena.take<Bridge<Node>>(node_count);
    locks = arena.take<u16>(codes - first_lock + 1);
    graph.reset(arena, node_count, size_t{4} * sites.gate_count, role_groups + codes);
    if (arena.ran_out()) return;
    Numbering numbering(sites);
    bool one_way = false;
    for (u32 i = 0; i < sites.gate_count; ++i) {
      const Gate<Place>& gate = sites.gates[i];
      const u32 self = Numbered ? node[i] : numbering.next<false>(gate);
      const bool arrow = is_one_way(gate.code);
      // Steps between a one-way tile and another gate are added for that gate, or vanish when the two are
      // joined.
      const bool touches = Numbered && touches_gate(gate);
      if (SOFTLOCK_RARELY(touches & !arrow)) {
        one_way |= link_by_sides(sites, node, gate, self);
      } else if (SOFTLOCK_RARELY(gate.code == code::collapsing)) {
        if (self == 0) continue;
        graph.add_hub(self, gate.side, true);
        for (u32 side = 0; side < 4; ++side)
          bridges[self].from[side] = bridges[self].to[side] = static_cast<Node>(gate.side[side]);
      } else {
        Place zones[4];
        for (u32 side = 0; side < 4; ++side)
          zones[side] = Numbered ? greater<Place>(gate.side[side], 0) : gate.side[side];
        const bool linked = graph.add_hub(self, zones, !arrow);
        one_way |= linked & arrow;
      }
      classify(self, gate.code);
    }
    directed = one_way;
    graph.finish(node_count);
    start = starts() ? starts().first() : 0;
    lock_count = 0;
    for (u32 code = first_lock; code < codes; ++code) {
      locks[lock_count] = static_cast<u16>(code);
      lock_count += tiles(code) ? 1 : 0;
    }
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

  /// Returns whether it added a step that cannot be taken back.
  template <class Place>
  SOFTLOCK_INLINE bool link_by_sides(const Sites<Place>& sites, const u32* node, const Gate<Place>& gate,
                                     u32 self) {
    bool one_way = false;
    for (u32 direction = 0; direction < 4; ++direction) {
      const Place side = gate.side[direction];
      const u32 index = pick<u32>(side < 0, ~side, 0);
      const u32 other = pick<u32>(side < 0, node[index], side);
      const auto beyond = pick<TileCode>(side < 0, sites.gates[index].code, code::floor);
      const bool out = can_step(gate.code, beyond, direction);
      const bool in = can_step(beyond, gate.code, direction ^ 2);
      graph.link(self, other, out, in);
      one_way |= (out != in) & (other != self) & (other != 0);
      bridges[self].from[direction] = static_cast<Node>(pick<u32>(in, other, 0));
      bridges[self].to[direction] = static_cast<Node>(pick<u32>(out, other, 0));
    }
    return one_way;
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
