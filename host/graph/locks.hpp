// Which locks a set of keys meets.
#pragma once

#include "host/graph/board.hpp"
#include "kernels/model/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
SOFTLOCK_INLINE bool has_enough(const Board<Graph>& board, const LockTerm& term,
                                const typename Graph::Set& held) {
  const auto keys = board.tiles(term.key);
  return board.amount(keys & held) >= keys_needed(term, term.count == all_keys ? board.amount(keys) : 0);
}

/// As meets(), for any lock. If `for_free`, an alternative that uses up keys does not count.
template <class Graph>
SOFTLOCK_INLINE bool meets_terms(const Board<Graph>& board, const FlatTile& tile,
                                 const typename Graph::Set& held, typename Graph::Set& lacking,
                                 bool for_free) {
  return is_met(board.terms, tile, for_free, [&](const LockTerm& term) SOFTLOCK_LAMBDA {
    const bool enough = has_enough(board, term, held);
    lacking.add_if(!enough, board.tiles(term.key));
    return enough;
  });
}

/// Whether the keys in `held` meet the lock of a tile code. If they do not, the level's keys of the kinds
/// that it is short of are added to `lacking`.
template <class Graph>
SOFTLOCK_INLINE bool meets(const Board<Graph>& board, u32 lock, const typename Graph::Set& held,
                           typename Graph::Set& lacking) {
  const FlatTile& tile = board.meanings[lock];
  if (SOFTLOCK_RARELY(!tile.simple)) return meets_terms(board, tile, held, lacking, false);
  lacking |= board.tiles(tile.key);
  return board.amount(board.tiles(tile.key) & held) >= tile.count;
}

template <class Graph>
SOFTLOCK_INLINE bool meets(const Board<Graph>& board, u32 lock, const typename Graph::Set& held) {
  typename Graph::Set lacking = board.graph.none();
  return meets(board, lock, held, lacking);
}

/// What a player can open. `used` holds the keys collected, the spending doors opened and the tiles
/// collapsed.
template <class Graph>
struct Access {
  using Set = typename Graph::Set;

  Set open;     ///< Doors and goals that cost nothing to enter.
  Set payable;  ///< Those that would use up keys, of which enough are in hand.
  Set wanted;   ///< The keys not yet collected that could still change either. No other key affects a play.
  bool rich;  ///< Whether the keys in hand pay for every lock that uses them up. On a large graph, only once
              ///< none is shut.
};

/// How many keys of a spent lock's kind it takes to open `nodes`.
template <class Graph>
SOFTLOCK_INLINE u64 cost_of(const Board<Graph>& board, u32 lock, const typename Graph::Set& nodes) {
  const FlatTile& tile = board.meanings[lock];
  u64 cost = tile.count * board.amount(board.tiles(lock) & nodes);
  for (u32 i = 0; SOFTLOCK_RARELY(!tile.simple) && i < board.lock_count; ++i) {
    const u32 other = board.locks[i];
    if (other == lock || board.meanings[other].key != tile.key) continue;
    cost += board.meanings[other].count * board.amount(board.tiles(other) & nodes);
  }
  return cost;
}

/// How many keys of a spent lock's kind a player has had, spent or not.
template <class Graph>
SOFTLOCK_INLINE u64 keys_had(const Board<Graph>& board, u32 lock, const typename Graph::Set& used) {
  return board.meanings[lock].held + board.amount(board.tiles(board.meanings[lock].key) & used);
}

template <class Graph>
SOFTLOCK_INLINE bool can_pay(const Board<Graph>& board, u32 lock, const typename Graph::Set& used) {
  return keys_had(board, lock, used) >= cost_of(board, lock, used) + board.meanings[lock].count;
}

/// With keys in hand for all the doors of a kind, it does not matter which are opened, and no more are
/// needed.
template <class Graph>
SOFTLOCK_INLINE bool can_pay_for_all(const Board<Graph>& board, u32 lock, const typename Graph::Set& used) {
  return keys_had(board, lock, used) >= cost_of(board, lock, board.doors() | board.goals());
}

/// Takes a player of an entangled board into a key, lock or collapsing tile, and through the rest of its row.
/// It adds to `used` what that uses up, and returns false if some lock stays shut.
template <class Graph>
SOFTLOCK_OUTLINE bool pass(const Board<Graph>& board, u32 node, typename Graph::Set& used) {
  typename Graph::Set lacking = board.graph.none();
  for (; node != 0; node = board.notes[node].onward) {
    const TileCode code = board.notes[node].code;
    const FlatTile& tile = board.meanings[code];
    if (tile.first_term != tile.end_term) {
      if (used.has(node) || meets_terms(board, tile, used, lacking, true)) continue;
      if (!tile.spent || !can_pay(board, code, used)) return false;
    }
    used |= board.with_twins(board.only(node));
  }
  return true;
}

/// Whether the doors in `used` cost more keys than the player has had.
template <class Graph>
SOFTLOCK_INLINE bool is_overdrawn(const Board<Graph>& board, const typename Graph::Set& used) {
  for (u32 i = 0; i < board.lock_count; ++i) {
    const u32 lock = board.locks[i];
    if (board.meanings[lock].spent && keys_had(board, lock, used) < cost_of(board, lock, used)) return true;
  }
  return false;
}

/// A door with others after it in its row is as hard to enter as all of them together.
template <class Graph>
SOFTLOCK_OUTLINE void weigh_rows(const Board<Graph>& board, typename Graph::Passed used,
                                 typename Graph::Set& open, typename Graph::Set& payable) {
  ((open | payable) & board.doors()).for_each([&](u32 door) {
    if (board.notes[door].onward == 0) return;
    typename Graph::Set after = used;
    open.remove(door);
    payable.remove(door);
    if (pass(board, door, after)) (after - used ? payable : open).add(door);
  });
}

template <class Graph>
SOFTLOCK_PART Access<Graph> access_to_any_locks(const Board<Graph>& board, typename Graph::Passed used) {
  SOFTLOCK_REJOIN;
  using Set = typename Graph::Set;
  Set open = board.tiles(code::goal) | (board.doors() & used);
  Set payable = board.graph.none();
  Set wanted = payable;
  bool rich = true;
  for (const u16 *next = board.locks, *end = next + board.lock_count; next != end; ++next) {
    const u32 lock = *next;
    const Set nodes = board.tiles(lock);
    const FlatTile& tile = board.meanings[lock];
    if (!tile.spent || SOFTLOCK_RARELY(tile.master)) {
      Set lacking = board.graph.none();
      const bool met = SOFTLOCK_RARELY(!tile.simple) ? meets_terms(board, tile, used, lacking, true)
                                                     : meets(board, lock, used, lacking);
      open.add_if(met, nodes);
      wanted.add_if(!met, lacking);
      if (!tile.spent || met) continue;
    }
    const Set shut = nodes - used;
    open |= nodes & used;
    payable.add_if(can_pay(board, lock, used), shut);
    const bool short_of_keys = shut && (board.graph.large_size() != 0 || !can_pay_for_all(board, lock, used));
    wanted.add_if(short_of_keys, board.tiles(tile.key));
    rich &= !short_of_keys;
  }
  if (SOFTLOCK_RARELY(board.has_rows)) weigh_rows(board, used, open, payable);
  return {open, payable, wanted - used, rich};
}

template <class Graph>
SOFTLOCK_INLINE Access<Graph> access_with(const Board<Graph>& board, typename Graph::Passed used) {
  if constexpr (Graph::caches) {
    const auto& plain = board.plain_locks;
    if (!SOFTLOCK_RARELY(!plain.are_all)) {
      Access<Graph> access = {
          board.tiles(code::goal) | ((board.doors() | plain.spending.nodes) & used), {}, {}, false};
      SOFTLOCK_ROLLED
      for (const auto* pair = plain.keeping; pair < plain.keeping + plain.count; pair += 2) {
        for (u32 i = 0; i < 2; ++i) {
          const auto& lock = pair[i];
          access.open.add_if(static_cast<bool>(lock.keys & used), lock.nodes);
          access.wanted.add_if(!(lock.keys & used), lock.keys);
        }
      }
      const auto [nodes, keys] = plain.spending;
      access.payable.add_if((keys & used).count() > (nodes & used).count(), nodes - used);
      access.rich = !(nodes - used) | ((keys & used).count() >= nodes.count());
      access.wanted.add_if(!access.rich, keys - used);
      return access;
    }
  }
  return access_to_any_locks(board, used);
}

/// To a rich player a small door is as good as open, unless it may decide whether a wanted key is free.
template <class Graph>
SOFTLOCK_INLINE void waive_costs(const Board<Graph>& board, bool careless, Access<Graph>& access) {
  if (board.graph.large_size() != 0) return;
  access.open.add_if(access.rich & (careless | !access.wanted) & !board.entangled, access.payable);
  access.payable -= access.open;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
