// What the gates of each lane's level are. Gates are the bits of one set, and zones those of another.
#pragma once

#include "host/graph/lanes/lane.hpp"
#include "kernels/model/sites.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 most_lane_gates = 16;
inline constexpr u32 most_lane_bridges = 4;
inline constexpr u32 most_plain_locks = 6;
inline constexpr u32 most_lane_locks = 64;  ///< In the legend.

/// Stands for every zone that touches only one gate, and for the wall that an arrow faces.
inline constexpr u32 pit_bit = 1;

/// Whether touching tiles of a lock are a door that is paid for once. For other locks, it makes no difference
/// whether tiles are joined.
SOFTLOCK_INLINE bool is_paid_once(const FlatTile& lock) {
  return lock.spent && !lock.each && lock.role == Role::door;
}

/// What lies around a player's home.
template <class V>
struct LaneView {
  V at_hand{0};       ///< The gates that can be entered from it.
  V leading_away{0};  ///< Those that can be left for some other zone.
  V drops{0};         ///< The other zones that arrows at hand lead to.
};

/// A graph adds the zones to this, and answers questions of them.
template <class V>
class LaneGraph;

template <class V>
class LaneGates {
 public:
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
  V edges;
  V origin;  ///< Those beside a start.

  // Sets of gates.
  V starts, goals, arrows, collapsing, keys, doors;
  V locked;    ///< Doors, and goals with a lock.
  V spending;  ///< Those that use up keys.
  V unknown;   ///< Tiles that the legend lacks.

  Bridge bridges[most_lane_bridges];
  V unfit;  ///< Not 0 where a level has too many zones or collapsing tiles.

  u32 bridge_count;  ///< The most in any lane.
  u64 locks;         ///< Bit `i` for each code `legend.first_door + i` that is in some lane.
  const FlatLegend& legend;

  // In a single lane, most locks need no look at the legend: the first few that keep their key, and one that
  // uses it up.
  PlainLock plain_locks[most_plain_locks];
  PlainLock small_lock;
  u32 plain_count = 0;
  u64 other_locks = 0;  ///< Like `locks`.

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
    if constexpr (!is_single<V>) return by_code_[tile];
    return find_code(tile);
  }

 protected:
  /// `gates_with(plane)` gives the gates whose tile code has that bit. The legend must have no more than
  /// most_lane_locks.
  template <class GatesWith>
  SOFTLOCK_INLINE LaneGates(const FlatLegend& flat, GatesWith gates_with)
      : legend(flat), plane_count_(is_single<V> ? 8 : highest_bit(flat.tile_count) + 1) {
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA { planes_[plane] = gates_with(plane); });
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
      if (!is_single<V> || !keep_as_plain(tile, gates)) other_locks |= bit(lock - legend.first_door);
      if constexpr (!is_single<V>) {
        by_code_[lock] = gates;
        for (u32 i = tile.first_term; i != tile.end_term; ++i)
          by_code_[legend.terms[i].key] = find_code(legend.terms[i].key);
      }
    }
    doors = without(locked, goals);
  }

 private:
  [[nodiscard]] SOFTLOCK_INLINE V find_code(u32 tile) const {
    V differs(0);
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA {
      differs = differs | (planes_[plane] ^ V(0 - (tile >> plane & 1)));
    });
    return without(V(~0U), differs);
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
    V gates(~0U);
    count_up<8>(plane_count_, [&](size_t plane) SOFTLOCK_LAMBDA {
      gates = (tile >> plane & 1) != 0 ? gates & planes_[plane] : gates | planes_[plane];
    });
    return gates;
  }

  V by_code_[is_single<V> ? 1 : unknown_tile];  ///< It would push a GPU thread's state out of its registers.
  V planes_[8];                                 ///< For each bit of a tile code, the gates that have it.
  u32 plane_count_;                             // GCC would not unroll a loop over an array that came last.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
