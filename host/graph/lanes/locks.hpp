// Which locks a set of keys meets, in each lane.
#pragma once

#include "host/graph/lanes/gates.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class V>
struct LaneAccess {
  V open{0};     ///< Locks that are met, and cost nothing.
  V payable{0};  ///< Those that would use up keys, of which enough are in hand.
};

/// `used` holds the keys collected and the doors opened. With `Paid`, a lock's own cost is among those
/// doors'.
template <bool Paid = false, class V>
SOFTLOCK_INLINE LaneAccess<V> lane_access(const LaneGraph<V>& graph, V used) {
  const auto capped = [](u32 count) SOFTLOCK_LAMBDA { return V(lesser(count, most_lane_gates + 1)); };
  LaneAccess<V> access;
  if constexpr (is_single<V>) {
    graph.each_plain_lock([&](const auto& lock)
                              SOFTLOCK_LAMBDA { add_if(lock.keys & used, access.open, lock.gates); });
    const auto& small = graph.small_lock;
    access.payable =
        if_less(count_bits(used & small.gates), count_bits(used & small.keys) + V(Paid), small.gates);
  }
  graph.each_lock(graph.other_locks, [&](const FlatTile& lock, V gates) SOFTLOCK_LAMBDA {
    if (lock.spent) {
      V spent = count_bits(used & gates) * capped(lock.count);
      if (!lock.simple) {
        graph.each_lock(graph.other_locks, [&](const FlatTile& other, V others) SOFTLOCK_LAMBDA {
          if (&other != &lock && other.key == lock.key)
            spent = spent + count_bits(used & others) * capped(other.count);
        });
      }
      const V held = count_bits(used & graph.with_code(lock.key));
      access.payable =
          access.payable | if_less(Paid ? spent : spent + capped(lock.count), held + V(1), gates);
      return;
    }
    V met = gates;
    for (u32 i = lock.first_term; i != lock.end_term; ++i) {
      const LockTerm term = graph.legend.terms[i];
      const V keys = graph.with_code(term.key);
      met = term.count == 1          ? if_any(keys & used, met)
            : term.count == all_keys ? if_none(without(keys, used), met)
                                     : if_less(capped(term.count) - V(1), count_bits(keys & used), met);
      if (!term.last) continue;
      access.open = access.open | met;
      met = gates;
    }
  });
  return access;
}

/// The locks that a player who has collected `keys` can enter, whichever others they have paid for.
template <class V>
SOFTLOCK_INLINE V sure_to_open(const LaneGraph<V>& graph, V keys) {
  const LaneAccess<V> access = lane_access<true>(graph, keys | graph.spending);
  return access.open | access.payable;
}

/// The keys of every kind that one of `locks` names.
template <class V>
SOFTLOCK_INLINE V keys_named_by(const LaneGraph<V>& graph, V locks) {
  V keys(0);
  if constexpr (is_single<V>) {
    const auto add = [&](const auto& lock) SOFTLOCK_LAMBDA { add_if(lock.gates & locks, keys, lock.keys); };
    graph.each_plain_lock(add);
    add(graph.small_lock);
  }
  graph.each_lock(graph.other_locks, [&](const FlatTile& lock, V gates) SOFTLOCK_LAMBDA {
    for (u32 i = lock.first_term; i != lock.end_term; ++i)
      add_if(gates & locks, keys, graph.with_code(graph.legend.terms[i].key));
  });
  return keys;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
