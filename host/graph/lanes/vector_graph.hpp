// Small levels' graphs, one in each lane of a vector. Each gate has the sets of the zones beside it.
#pragma once

#include "host/graph/lanes/gates.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

// Zones that touch two gates take the bits from 1 up, in order of first mention. The edge between two gates
// that touch counts as a zone. Edges take the bits from 15 down, by their first gate, east before south.
inline constexpr u32 first_zone_bit = 2;
inline constexpr u32 first_edge_bit = 0x8000;

/// What one gate touches.
template <class V>
struct LaneSides {
  V in{0};     ///< The zones from which it can be entered.
  V out{0};    ///< Those that it can be left for.
  V twice{0};  ///< Those on more than one of its sides.

  /// `zone` lies on `sides`, which has a bit for each direction. `arrow` is a one-way tile's direction, or 0.
  SOFTLOCK_INLINE void add(V zone, V sides, V arrow) {
    add_if(without(sides, arrow), in, zone);
    add_if(sides & (arrow | if_none(arrow, V(15))), out, zone);
    add_if(but_lowest(sides), twice, zone);
  }
};

template <class V>
class LaneGraph : public LaneGates<V> {
 public:
  /// Takes the gates' tile codes from `code_of(g)`, which is a wall's past a level's last gate. `count` is
  /// the most in any lane.
  template <class CodeOf>
  SOFTLOCK_INLINE LaneGraph(const FlatLegend& flat, u32 count, CodeOf code_of)
      : LaneGates<V>(flat,
                     [&](size_t plane) SOFTLOCK_LAMBDA {
                       V gates(0);
                       each_of(count, [&](size_t g, V self) SOFTLOCK_LAMBDA {
                         add_if(code_of(g) & V(1U << plane), gates, self);
                       });
                       return gates;
                     }),
        gate_count_(count) {}

  /// Takes the gates' sides from `sides_of(g)`. `overflow` is not 0 where there were too few bits for the
  /// zones.
  template <class SidesOf>
  SOFTLOCK_INLINE void link(SidesOf sides_of, V all_edges, V overflow) {
    this->edges = all_edges;
    this->unfit = overflow | (this->edges & V(pit_bit));
    this->origin = V(0);
    V twice[most_lane_gates];
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
      const LaneSides<V> sides = sides_of(g);
      in_[g] = without(sides.in, V(pit_bit));
      const V falls = sides.out | if_none(sides.out, if_any(this->arrows & self, V(pit_bit)));
      out_[g] = choose((this->arrows | this->collapsing) & self, falls, in_[g]);
      twice[g] = sides.twice;
      add_if(this->starts & self, this->origin, in_[g]);
    });
    V rest = this->collapsing;
    this->bridge_count = 0;
    count_up<most_lane_bridges>(most_lane_bridges, [&](size_t i) SOFTLOCK_LAMBDA {
      if (!any(rest)) return;
      const V gate = lowest(rest);
      this->bridges[i] = {gate, gather(out_, gate), gather(twice, gate)};
      rest = rest ^ gate;
      ++this->bridge_count;
    });
    this->unfit = this->unfit | rest;
    if (any(this->edges)) join_small_doors();
  }

  /// The zones from which some of `gates` can be entered.
  [[nodiscard]] SOFTLOCK_INLINE V entries_of(V gates) const { return gather(in_, gates); }

  /// Those that they can be left for.
  [[nodiscard]] SOFTLOCK_INLINE V exits_of(V gates) const { return gather(out_, gates); }

  /// The gates that can be entered from some of `zones`.
  [[nodiscard]] SOFTLOCK_INLINE V entered_from(V zones) const {
    V gates(0);
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { add_if(in_[g] & zones, gates, self); });
    return gates;
  }

  [[nodiscard]] SOFTLOCK_INLINE LaneView<V> view_from(V home) const {
    LaneView<V> view;
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
      const V near = if_any(in_[g] & home, self);
      const V beyond = without(out_[g], home);
      view.at_hand = view.at_hand | near;
      add_if(beyond, view.leading_away, self);
      add_if(near & this->arrows, view.drops, beyond);
    });
    return view;
  }

  /// Grows `ahead` through the `passable` gates, and `behind` through them backward.
  SOFTLOCK_INLINE void flood(V passable, V& ahead, V& behind) const {
    V entries[most_lane_gates];
    const auto step = [&](size_t g) SOFTLOCK_LAMBDA {
      add_if(ahead & entries[g], ahead, out_[g]);
      add_if(behind & out_[g], behind, entries[g]);
    };
    V before[2] = {ahead, behind};
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
      entries[g] = if_any(passable & self, in_[g]);
      step(g);
    });
    while (any((ahead ^ before[0]) | (behind ^ before[1]))) {
      before[0] = ahead, before[1] = behind;
      count_up<most_lane_gates>(gate_count_, step);
    }
  }

  /// Takes each of some LaneReach through every gate once. They are complete if no zones were added.
  template <class Reach, u32 Count>
  SOFTLOCK_INLINE void sweep(Reach (&reaches)[Count]) const {
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
      SOFTLOCK_UNROLL
      for (Reach& reach : reaches) {
        const V near = if_any(reach.zones & in_[g], self);
        reach.at_hand = reach.at_hand | near;
        add_if(near & reach.passable, reach.zones, out_[g]);
      }
    });
  }

 private:
  /// Calls `visit(g, self)`, where `self` is the set of that gate alone.
  template <class Visit>
  SOFTLOCK_INLINE static void each_of(u32 count, Visit visit) {
    V self(1);
    for (size_t g = 0; g < count; ++g, self = self + self) visit(g, self);
  }

  template <class Visit>
  SOFTLOCK_INLINE void each_gate(Visit visit) const {
    each_of(gate_count_, visit);
  }

  /// The union of a field over some gates.
  [[nodiscard]] SOFTLOCK_INLINE V gather(const V (&field)[most_lane_gates], V gates) const {
    V all(0);
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { add_if(gates & self, all, field[g]); });
    return all;
  }

  /// A wide door is paid for once, so its first tile takes the sides of the rest.
  SOFTLOCK_INLINE void join_small_doors() {
    this->each_lock(this->locks, [&](const FlatTile& lock, V tiles) SOFTLOCK_LAMBDA {
      if (!is_paid_once(lock)) return;
      while (any(but_lowest(tiles))) {
        V seen(0);
        V shared(0);
        each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
          const V own = if_any(tiles & self, in_[g] & this->edges);
          shared = shared | (seen & own);
          seen = seen | own;
        });
        if (!any(shared)) return;
        const V pair = entered_from(lowest(shared)) & tiles;
        const V sides = gather(in_, pair);
        each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
          in_[g] = choose(pair & self, if_any(lowest(pair) & self, sides), in_[g]);
          out_[g] = choose(pair & self, in_[g], out_[g]);
        });
      }
    });
  }

  V in_[most_lane_gates];
  V out_[most_lane_gates];
  u32 gate_count_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
