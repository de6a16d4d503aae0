// Builds a board, from a level's sites or from any list of nodes and steps.
#pragma once

#include "host/graph/board.hpp"
#include "host/graph/node_list.hpp"
#include "host/graph/nodes.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Check the arena before using the board.
template <class Graph>
class Builder {
  using Node = typename Graph::Node;

 public:
  SOFTLOCK_INLINE Builder(Board<Graph>& board, const FlatLegend& legend, Arena& arena)
      : board_(board), graph_(board.graph), legend_(legend), arena_(arena) {}

  /// If `Numbered`, `node` is from number_gates(). If not, no gates may touch or be links, and `count` is
  /// only a bound.
  template <bool Numbered, class Side>
  SOFTLOCK_PART static void from_sites(Board<Graph>& board, const FlatLegend& legend, Arena& arena,
                                       const Sites<Side>& sites, const u32* node, u32 count) {
    SOFTLOCK_REJOIN;
    Builder(board, legend, arena).template add_sites<Numbered>(sites, node, count);
  }

  SOFTLOCK_HD void add(const NodeList& list) {
    if (!begin(list.node_count, list.step_count, list.sides, list.area, true)) return;
    Arena lent = arena_;
    u32* const stamps = lent.take<u32>(list.node_count);
    if (lent.ran_out()) {
      arena_ = lent;
      return;
    }
    for (u32 node = 1; node < list.node_count; ++node) {
      classify(node, list.nodes[node].code);
      if (list.nodes[node].fork) graph_.add_to_group(static_cast<u32>(NodeGroup::fork), node);
      stamps[node] = 0;
      for (u32 side = 0; side < 2 * list.sides && is_collapsing(node); ++side) board_.from(node)[side] = 0;
    }
    for (u32 node = 1; node < list.node_count; ++node) relate(node, list);
    for (const NodeList::Step* step = list.steps; step != list.steps + list.step_count; ++step) {
      graph_.link(step->from, step->to, true, false);
      if (is_collapsing(step->from)) board_.to(step->from)[step->direction] = static_cast<Node>(step->to);
      if (is_collapsing(step->to)) board_.from(step->to)[step->direction ^ 2] = static_cast<Node>(step->from);
    }
    finish();
    for (u32 node = 1; node < list.node_count; ++node) find_landing(node, stamps);
    board_.collapsing().for_each([&](u32 node) {
      for (u32 side = 0; side < list.sides; ++side)
        board_.entangled |= board_.from(node)[side] != 0 && board_.from(node)[side] != board_.to(node)[side];
    });
  }

 private:
  SOFTLOCK_INLINE bool begin(u32 nodes, size_t links, u32 sides, u32 area, bool with_notes) {
    board_.meanings = legend_.tiles;
    board_.terms = legend_.terms;
    board_.node_count = nodes;
    board_.sides = sides;
    board_.area = area;
    board_.directed = board_.weighted = board_.entangled = board_.has_twins = board_.has_rows = false;
    board_.has_masters = false;
    board_.bridge_sides = arena_.template take<Node>(size_t{2} * sides * nodes);
    board_.locks = arena_.template take<u16>(legend_.tile_count - legend_.first_door + 1);
    board_.notes = with_notes ? arena_.template take<NodeNote<Node>>(nodes) : nullptr;
    graph_.reset(arena_, nodes, links, group_count + legend_.tile_count);
    return !arena_.ran_out();
  }

  SOFTLOCK_INLINE void classify(u32 node, TileCode code) {
    const FlatTile& meaning = legend_.tiles[code];
    graph_.add_to_group(static_cast<u32>(meaning.group), node);
    graph_.add_to_group(group_count + meaning.like, node);
    if (!SOFTLOCK_RARELY(board_.notes != nullptr)) return;
    const u32 amount = meaning.role == Role::key ? meaning.count : 1;
    board_.notes[node] = {amount, static_cast<Node>(node), 0, code};
    board_.weighted |= amount != 1;
    board_.entangled |= meaning.master;
    board_.has_masters |= meaning.master;
  }

  SOFTLOCK_INLINE void finish() {
    graph_.finish(board_.node_count);
    board_.start = board_.starts() ? board_.starts().first() : 0;
    u32 count = 0;
    for (u32 code = legend_.first_door, end = legend_.tile_count; code < end; ++code) {
      board_.locks[count] = static_cast<u16>(code);
      count += board_.tiles(code) ? 1 : 0;
    }
    board_.lock_count = count;
    if constexpr (Graph::caches) list_plain_locks();
  }

  SOFTLOCK_INLINE void list_plain_locks() {
    auto& plain = board_.plain_locks;
    bool all = !board_.has_rows && board_.lock_count <= plain.most_keeping;
    u32 count = 0;
    plain.spending = {};
    for (u32 i = 0; all && i < board_.lock_count; ++i) {
      const FlatTile& tile = legend_.tiles[board_.locks[i]];
      all = tile.simple && tile.count == 1 &&
            !(tile.spent && (tile.held != 0 || board_.weighted || plain.spending.nodes));
      *(tile.spent ? &plain.spending : plain.keeping + count++) = {board_.tiles(board_.locks[i]),
                                                                   board_.tiles(tile.key)};
    }
    plain.keeping[count] = {};
    plain.count = count;
    plain.are_all = all;
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_collapsing(u32 node) const {
    return board_.notes[node].code == code::collapsing;
  }

  /// Of a ring of twins, only the last counts.
  SOFTLOCK_INLINE void relate(u32 node, const NodeList& list) {
    NodeNote<Node>& note = board_.notes[node];
    note.twin = static_cast<Node>(list.nodes[node].twin);
    note.onward = static_cast<Node>(list.nodes[node].onward);
    board_.has_rows |= note.onward != 0;
    board_.entangled |= note.onward != 0;
    if (note.twin == node) return;
    const FlatTile& meaning = legend_.tiles[note.code];
    graph_.add_to_group(static_cast<u32>(NodeGroup::twin), node);
    if (note.twin > node) note.amount = 0;
    board_.has_twins = board_.weighted = true;
    board_.entangled |= meaning.spent || meaning.role == Role::key || meaning.role == Role::collapsing;
  }

  /// A node is a landing if a step leads to it from a node that it has no step to.
  SOFTLOCK_INLINE void find_landing(u32 node, u32* stamps) {
    bool landing = false;
    if constexpr (Graph::any_size) {
      graph_.for_each_next(node, forward, [&](u32 next) { stamps[next] = node; });
      graph_.for_each_next(node, backward, [&](u32 previous) { landing |= stamps[previous] != node; });
      if (landing) graph_.add_to_group(static_cast<u32>(NodeGroup::landing), node);
    } else {
      landing = graph_.has_drop_to(node);
      graph_.add_to_group(static_cast<u32>(NodeGroup::landing), node, landing);
    }
    board_.directed |= landing;
  }

  template <bool Numbered, class Side>
  SOFTLOCK_INLINE void add_sites(const Sites<Side> sites, const u32* node, u32 count) {
    const bool has_links = Numbered && (legend_.census & census_link) != 0;
    if (!begin(count, size_t{has_links ? 5U : 4U} * sites.gate_count, 4, sites.area,
               (legend_.census & census_no_lanes) != 0))
      return;
    Numbering numbering(sites);
    bool one_way = false;
    // Steps between a one-way tile and another gate are added for that gate, or vanish when the two are
    // joined.
    const auto touches = [](const Gate<Side>& gate) SOFTLOCK_LAMBDA {
      return u32{Numbered && (gate.side[0] | gate.side[1] | gate.side[2] | gate.side[3]) < 0} &
             u32{!is_one_way(gate.code)};
    };
    const auto add_touching = [&](const Gate<Side>& gate, u32 self) SOFTLOCK_LAMBDA {
      one_way |= link_by_sides(sites, node, gate, self, has_links);
      classify(self, gate.code);
    };
    if (Numbered && !Graph::any_size) {
      // The order of the links is moot here, and taking like gates together spares each a branch.
      for (u32 first = 0; first < sites.gate_count; first += 64) {
        const Gate<Side>* const some = sites.gates + first;
        const u32 length = lesser(sites.gate_count - first, 64U);
        u64 touching = 0;
        u64 bridges = 0;
        for (u32 i = length; i-- > 0;) {
          touching = 2 * touching + touches(some[i]);
          bridges = 2 * bridges + (some[i].code == code::collapsing ? 1 : 0);
        }
        const auto each = [&](u64 gates, auto visit) SOFTLOCK_LAMBDA {
          for (; gates != 0; gates &= gates - 1)
            visit(some[lowest_bit(gates)], (node + first)[lowest_bit(gates)]);
        };
        each(low_bits(length) & ~touching & ~bridges, [&](const Gate<Side>& gate, u32 self) SOFTLOCK_LAMBDA {
          one_way |= add_lone_gate<Numbered>(gate, self, has_links);
        });
        each(bridges & ~touching,
             [&](const Gate<Side>& gate, u32 self) SOFTLOCK_LAMBDA { add_lone_bridge(gate, self); });
        each(touching, add_touching);
      }
    } else {
      for (u32 i = 0; i < sites.gate_count; ++i) {
        const Gate<Side>& gate = sites.gates[i];
        const u32 self = Numbered ? node[i] : numbering.next<false>(gate);
        if (SOFTLOCK_RARELY(touches(gate))) {
          add_touching(gate, self);
        } else if (SOFTLOCK_RARELY(gate.code == code::collapsing)) {
          add_lone_bridge(gate, self);
        } else {
          one_way |= add_lone_gate<Numbered>(gate, self, has_links);
        }
      }
    }
    if (SOFTLOCK_RARELY(has_links)) one_way |= link_teleports();
    board_.directed = one_way;
    finish();
  }

  /// Returns whether it added a step that cannot be taken back.
  template <bool Numbered, class Side>
  SOFTLOCK_INLINE bool add_lone_gate(const Gate<Side>& gate, u32 self, bool has_links) {
    Side zones[4];
    for (u32 side = 0; side < 4; ++side)
      zones[side] = Numbered ? greater<Side>(gate.side[side], 0) : gate.side[side];
    const bool no_way_back = is_one_way(gate.code) | (has_links && is_teleport(gate.code));
    const bool linked = graph_.add_hub(self, zones, !no_way_back);
    classify(self, gate.code);
    return linked & no_way_back;
  }

  template <class Side>
  SOFTLOCK_INLINE void add_lone_bridge(const Gate<Side>& gate, u32 self) {
    if (self == 0) return;
    graph_.add_hub(self, gate.side, true);
    Node sides[4];
    for (u32 side = 0; side < 4; ++side) sides[side] = static_cast<Node>(gate.side[side]);
    set_sides(self, sides, sides);
    classify(self, gate.code);
  }

  SOFTLOCK_INLINE void set_sides(u32 node, const Node (&from)[4], const Node (&to)[4]) {
    Node* const sides = board_.bridge_sides + size_t{8} * node;
    memcpy(sides, from, sizeof from);
    memcpy(sides + 4, to, sizeof to);
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_teleport(TileCode code) const {
    return legend_.tiles[code].role == Role::teleport;
  }

  /// Returns whether it added a step that cannot be taken back.
  template <class Side>
  SOFTLOCK_INLINE bool link_by_sides(const Sites<Side>& sites, const u32* node, const Gate<Side>& gate,
                                     u32 self, bool has_links) {
    bool one_way = false;
    Node from[4];
    Node to[4];
    const bool can_leave = !(has_links && is_teleport(gate.code));
    u32 todo = 15;
    if constexpr (!Graph::any_size) {
      // The order of the links is moot here, so those to zones are added at once.
      todo = 0;
      Side zones[4];
      for (u32 side = 0; side < 4; ++side) {
        zones[side] = greater<Side>(gate.side[side], 0);
        from[side] = to[side] = static_cast<Node>(zones[side]);
        todo |= u32{gate.side[side] < 0} << side;
      }
      one_way = graph_.add_hub(self, zones, can_leave) & !can_leave;
    }
    for (; todo != 0; todo &= todo - 1) {
      const u32 direction = lowest_bit(todo);
      const Side side = gate.side[direction];
      const u32 index = pick<u32>(side < 0, ~side, 0);
      const u32 other = pick<u32>(side < 0, node[index], side);
      const auto beyond = pick<TileCode>(side < 0, sites.gates[index].code, code::floor);
      const bool out = can_step(gate.code, beyond, direction) & can_leave;
      const bool in = can_step(beyond, gate.code, direction ^ 2) & !(has_links && is_teleport(beyond));
      graph_.link(self, other, out, in);
      one_way |= (out != in) & (other != self) & (other != 0);
      from[direction] = static_cast<Node>(pick<u32>(in, other, 0));
      to[direction] = static_cast<Node>(pick<u32>(out, other, 0));
    }
    set_sides(self, from, to);
    return one_way;
  }

  /// The teleports of one name are one node, or else lead to a fork. Returns whether it added a step.
  SOFTLOCK_INLINE bool link_teleports() {
    bool any = false;
    u32 last_fork = board_.node_count;
    for (u32 code = legend_.first_extra; code < legend_.first_door; ++code) {
      if (!is_teleport(static_cast<TileCode>(code)) || legend_.tiles[code].key == 0 || !board_.tiles(code))
        continue;
      u32 source = board_.tiles(code).first();
      if (board_.tiles(code).count() > 1) {
        source = --last_fork;
        classify(source, code::floor);
        graph_.add_to_group(static_cast<u32>(NodeGroup::fork), source);
        board_.tiles(code).for_each([&](u32 teleport) { graph_.link(teleport, source, true, false); });
      }
      board_.tiles(legend_.tiles[code].key).for_each([&](u32 arrival) {
        graph_.link(source, arrival, true, false);
        any = true;
      });
    }
    return any;
  }

  Board<Graph>& board_;
  Graph& graph_;
  const FlatLegend legend_;
  Arena& arena_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
