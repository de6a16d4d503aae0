// Small levels' graphs, one in each lane of a vector. Zones and gates are bits of 16-bit sets.
//
// A lane type `V` holds a 16-bit value for each level. It is made from a number, and has `& | ^ + - *` and
//
//     without(a, b)              the bits of a that b lacks
//     if_any(test, v)            v in the lanes where `test` is not 0, and 0 in the others
//     if_none(test, v)           the opposite
//     if_less(a, b, v)           for values under 2^15
//     count_bits(v), any(v)      the second is one truth value for all the lanes
//
// kernels/cpu/lanes.hpp has the one for vectors, and single.hpp the one for a GPU thread.
#pragma once

#include "kernels/model/sites.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 most_lane_gates = 16;
inline constexpr u32 most_lane_bridges = 4;
inline constexpr u32 most_plain_locks = 6;
inline constexpr u32 most_lane_locks = 64;  ///< In the legend.

// Zones that touch two gates take the bits from 1 up, in order of first mention. The edge between two gates
// that touch counts as a zone. Edges take the bits from 15 down, by their first gate, east before south.
inline constexpr u32 first_zone_bit = 2;
inline constexpr u32 first_edge_bit = 0x8000;

/// Stands for every zone that touches only one gate, and for the wall that an arrow faces.
inline constexpr u32 pit_bit = 1;

template <class V>
SOFTLOCK_INLINE V lowest(V set) {
  return set & (V(0) - set);
}

/// A set without its lowest member.
template <class V>
SOFTLOCK_INLINE V but_lowest(V set) {
  return set & (set - V(1));
}

template <class V>
SOFTLOCK_INLINE V choose(V test, V yes, V no) {
  return no ^ if_any(test, yes ^ no);
}

/// Adds `more` to a set in the lanes where `test` is not 0.
template <class V>
SOFTLOCK_INLINE void add_if(V test, V& set, V more) {
  set = set | if_any(test, more);
}

/// Calls `visit(i)` for each `i` under `count`. On a GPU it is unrolled, so that arrays can be registers.
template <u32 Most, class Visit>
SOFTLOCK_INLINE void count_up(u32 count, Visit visit) {
#ifdef __CUDA_ARCH__
#pragma unroll
  for (u32 i = 0; i < Most; ++i) {
    if (i == count) break;
    visit(i);
  }
#else
  for (size_t i = 0; i < count; ++i) visit(i);
#endif
}

/// The same in reverse. On a GPU, `count` must be a multiple of 4.
template <u32 Most, class Visit>
SOFTLOCK_INLINE void count_down(u32 count, Visit visit) {
#ifdef __CUDA_ARCH__
#pragma unroll
  for (u32 i = Most; i != 0; i -= 4) {
    if (i <= count) visit(i - 1), visit(i - 2), visit(i - 3), visit(i - 4);
  }
#else
  for (size_t i = count; i-- > 0;) visit(i);
#endif
}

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
class LaneGraph {
 public:
  /// A table of codes would push one GPU thread's state out of its registers, so it has plain locks instead.
  static constexpr bool is_single = sizeof(V) <= sizeof(u32);

  struct Bridge {
    V gate;
    V sides;
    V twice;
  };

  /// A lock that asks for one key of one kind.
  struct PlainLock {
    V gates{0};
    V keys{0};
  };

  // Sets of zones.
  V in[most_lane_gates];
  V out[most_lane_gates];
  V edges;
  V origin;  ///< Those beside a start.

  // Sets of gates.
  V starts, goals, arrows, collapsing, keys, doors;
  V locked;    ///< Doors, and goals with a lock.
  V spending;  ///< Those that use up keys.
  V unknown;   ///< Tiles that the legend lacks.

  Bridge bridges[most_lane_bridges];
  V unfit;  ///< Not 0 where a level has too many zones or collapsing tiles.

  u32 gate_count;  ///< The most in any lane, as is the next.
  u32 bridge_count;
  u64 locks;  ///< Bit `i` for each code `legend.first_door + i` that is in some lane.
  const FlatLegend& legend;

  // In a single lane, most locks need no look at the legend: the first few that keep their key, and one that
  // uses it up.
  PlainLock plain_locks[most_plain_locks];
  PlainLock small_lock;
  u32 plain_count = 0;
  u64 other_locks = 0;  ///< Like `locks`.

  /// Takes the gates' tile codes from `code_of(g)`, which is a wall's past a level's last gate. The legend
  /// must have no more than most_lane_locks.
  template <class CodeOf>
  SOFTLOCK_INLINE LaneGraph(const FlatLegend& flat, u32 count, CodeOf code_of)
      : gate_count(count), legend(flat), plane_count_(highest_bit(flat.tile_count) + 1) {
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA {
      V gates(0);
      each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { add_if(code_of(g) & V(1U << plane), gates, self); });
      planes_[plane] = gates;
    });
    starts = find_code(code::start);
    goals = find_code(code::goal);
    collapsing = find_code(code::collapsing);
    arrows = from_code(code::one_way) ^ from_code(code::collapsing);
    unknown = from_code(legend.tile_count);
    locked = from_code(legend.first_door);
    keys = from_code(code::first_key) ^ locked;
    locked = locked ^ unknown;
    locks = 0;
    spending = V(0);
    V rest = locked;
    for (u32 lock = legend.first_door; any(rest); ++lock) {
      const V gates = find_code(lock);
      if (!any(gates)) continue;
      const FlatTile& tile = legend.tiles[lock];
      locks |= bit(lock - legend.first_door);
      if (tile.role == Role::goal) goals = goals | gates;
      if (tile.spent) spending = spending | gates;
      rest = rest ^ gates;
      if (!is_single || !keep_as_plain(tile, gates)) other_locks |= bit(lock - legend.first_door);
      if constexpr (!is_single) {
        by_code_[lock] = gates;
        for (u32 i = tile.first_term; i != tile.end_term; ++i)
          by_code_[legend.terms[i].key] = find_code(legend.terms[i].key);
      }
    }
    doors = without(locked, goals);
  }

  /// Takes the gates' sides from `sides_of(g)`. `overflow` is not 0 where there were too few bits for the
  /// zones.
  template <class SidesOf>
  SOFTLOCK_INLINE void link(SidesOf sides_of, V all_edges, V overflow) {
    edges = all_edges;
    unfit = overflow | (edges & V(pit_bit));
    origin = V(0);
    V twice[most_lane_gates];
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
      const LaneSides<V> sides = sides_of(g);
      in[g] = without(sides.in, V(pit_bit));
      const V falls = sides.out | if_none(sides.out, if_any(arrows & self, V(pit_bit)));
      out[g] = choose((arrows | collapsing) & self, falls, in[g]);
      twice[g] = sides.twice;
      add_if(starts & self, origin, in[g]);
    });
    V rest = collapsing;
    bridge_count = 0;
    count_up<most_lane_bridges>(most_lane_bridges, [&](size_t i) SOFTLOCK_LAMBDA {
      if (!any(rest)) return;
      const V gate = lowest(rest);
      bridges[i] = {gate, gather(out, gate), gather(twice, gate)};
      rest = rest ^ gate;
      ++bridge_count;
    });
    unfit = unfit | rest;
    if (any(edges)) join_small_doors();
  }

  /// Calls `visit(g, self)`, where `self` is the set of that gate alone.
  template <class Visit>
  SOFTLOCK_INLINE void each_gate(Visit visit) const {
    V self(1);
    count_up<most_lane_gates>(gate_count, [&](size_t g) SOFTLOCK_LAMBDA {
      visit(g, self);
      self = self + self;
    });
  }

  template <class Visit>
  SOFTLOCK_INLINE void each_bridge(Visit visit) const {
    count_up<most_lane_bridges>(bridge_count, [&](size_t i) SOFTLOCK_LAMBDA { visit(bridges[i], i); });
  }

  template <class Visit>
  SOFTLOCK_INLINE void each_plain_lock(Visit visit) const {
    count_up<most_plain_locks>(plain_count + plain_count % 2,
                               [&](size_t i) SOFTLOCK_LAMBDA { visit(plain_locks[i]); });
  }

  /// Calls `visit(tile, gates)` for each lock of a set like `locks`.
  template <class Visit>
  SOFTLOCK_INLINE void each_lock(u64 among, Visit visit) const {
    for (u64 rest = among; rest != 0; rest &= rest - 1) {
      const u32 lock = legend.first_door + lowest_bit(rest);
      visit(legend.tiles[lock], with_code(lock));
    }
  }

  /// The gates of a lock that is in some lane, or of a key that it names.
  [[nodiscard]] SOFTLOCK_INLINE V with_code(u32 tile) const {
    if constexpr (!is_single) return by_code_[tile];
    return find_code(tile);
  }

  /// The union of a field over some gates.
  [[nodiscard]] SOFTLOCK_INLINE V gather(const V (&field)[most_lane_gates], V gates) const {
    V all(0);
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { add_if(gates & self, all, field[g]); });
    return all;
  }

  /// The gates that can be entered from some of `zones`.
  [[nodiscard]] SOFTLOCK_INLINE V entered_from(V zones) const {
    V gates(0);
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { add_if(in[g] & zones, gates, self); });
    return gates;
  }

  /// Grows `ahead` through the `passable` gates, and `behind` through them backward.
  SOFTLOCK_INLINE void flood(V passable, V& ahead, V& behind) const {
    V entries[most_lane_gates];
    each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA { entries[g] = if_any(passable & self, in[g]); });
    const auto step = [&](size_t g) SOFTLOCK_LAMBDA {
      add_if(ahead & entries[g], ahead, out[g]);
      add_if(behind & out[g], behind, entries[g]);
    };
    const auto grows = [&](bool in_reverse) SOFTLOCK_LAMBDA {
      const V before[2] = {ahead, behind};
      in_reverse ? count_down<most_lane_gates>(gate_count, step)
                 : count_up<most_lane_gates>(gate_count, step);
      return any((ahead ^ before[0]) | (behind ^ before[1]));
    };
    while (grows(false) && (!is_single || grows(true))) {
    }
  }

 private:
  [[nodiscard]] SOFTLOCK_INLINE V find_code(u32 tile) const {
    V differs(0);
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA {
      differs = differs | (planes_[plane] ^ V(0 - (tile >> plane & 1)));
    });
    return without(V(0xFFFF), differs);
  }

  SOFTLOCK_INLINE bool keep_as_plain(const FlatTile& tile, V gates) {
    if (!tile.simple || tile.count != 1 ||
        (tile.spent ? any(small_lock.gates) : plain_count == most_plain_locks))
      return false;
    const PlainLock lock = {gates, find_code(tile.key)};
    if (tile.spent) {
      small_lock = lock;
      return true;
    }
    SOFTLOCK_UNROLL
    for (u32 i = most_plain_locks - 1; i > 0; --i) plain_locks[i] = plain_locks[i - 1];
    plain_locks[0] = lock;
    ++plain_count;
    return true;
  }

  /// The gates with this code or a higher one.
  [[nodiscard]] SOFTLOCK_INLINE V from_code(u32 tile) const {
    V gates(0xFFFF);
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA {
      gates = (tile >> plane & 1) != 0 ? gates & planes_[plane] : gates | planes_[plane];
    });
    return gates;
  }

  /// A wide door is paid for once, so its first tile takes the sides of the rest. To other locks it is all
  /// one.
  SOFTLOCK_INLINE void join_small_doors() {
    each_lock(locks, [&](const FlatTile& lock, V tiles) SOFTLOCK_LAMBDA {
      if (!lock.spent || lock.each || lock.role != Role::door) return;
      while (any(but_lowest(tiles))) {
        V seen(0);
        V shared(0);
        each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
          const V own = if_any(tiles & self, in[g] & edges);
          shared = shared | (seen & own);
          seen = seen | own;
        });
        if (!any(shared)) return;
        const V pair = entered_from(lowest(shared)) & tiles;
        const V sides = gather(in, pair);
        each_gate([&](size_t g, V self) SOFTLOCK_LAMBDA {
          in[g] = choose(pair & self, if_any(lowest(pair) & self, sides), in[g]);
          out[g] = choose(pair & self, in[g], out[g]);
        });
      }
    });
  }

  V by_code_[is_single ? 1 : unknown_tile];
  u32 plane_count_;
  V planes_[8];  ///< For each bit of a tile code, the gates that have it.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
