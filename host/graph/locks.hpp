// Which locks a set of keys meets.
#pragma once

#include "host/graph/board.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
SOFTLOCK_INLINE bool has_enough(const Board<Graph>& board, const LockTerm& term,
                                const typename Graph::Set& held) {
  const auto keys = board.tiles(term.key);
  return (keys & held).count() >= (term.count == all_keys ? keys.count() : term.count);
}

template <class Graph>
SOFTLOCK_INLINE bool meets_terms(const Board<Graph>& board, const FlatTile& tile,
                                 const typename Graph::Set& held, typename Graph::Set& lacking) {
  bool any = false;
  bool all = true;
  for (u32 i = tile.first_term; i != tile.end_term; ++i) {
    const LockTerm& term = board.terms[i];
    const bool enough = has_enough(board, term, held);
    lacking.add_if(!enough, board.tiles(term.key));
    all &= enough;
    any |= all & term.last;
    all |= term.last;
  }
  return any;
}

/// Whether the keys in `held` meet the lock of a tile code. If they do not, the level's keys of the kinds
/// that it is short of are added to `lacking`.
template <class Graph>
SOFTLOCK_INLINE bool meets(const Board<Graph>& board, u32 lock, const typename Graph::Set& held,
                           typename Graph::Set& lacking) {
  const FlatTile& tile = board.meanings[lock];
  if (SOFTLOCK_RARELY(!tile.simple)) return meets_terms(board, tile, held, lacking);
  lacking |= board.tiles(tile.key);
  return (board.tiles(tile.key) & held).count() >= tile.count;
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
};

/// How many keys of a spent lock's kind it takes to open `nodes`.
template <class Graph>
SOFTLOCK_INLINE u64 cost_of(const Board<Graph>& board, u32 lock, const typename Graph::Set& nodes) {
  const FlatTile& tile = board.meanings[lock];
  u64 cost = u64{tile.count} * (board.tiles(lock) & nodes).count();
  for (u32 i = 0; SOFTLOCK_RARELY(!tile.simple) && i < board.lock_count; ++i) {
    const u32 other = board.locks[i];
    if (other == lock || board.meanings[other].key != tile.key) continue;
    cost += u64{board.meanings[other].count} * (board.tiles(other) & nodes).count();
  }
  return cost;
}

/// Whether the doors among `used` cost more keys than it has.
template <class Graph>
SOFTLOCK_INLINE bool is_overdrawn(const Board<Graph>& board, const typename Graph::Set& used) {
  for (u32 i = 0; i < board.lock_count; ++i) {
    const FlatTile& lock = board.meanings[board.locks[i]];
    if (lock.spent && (board.tiles(lock.key) & used).count() < cost_of(board, board.locks[i], used))
      return true;
  }
  return false;
}

template <class Graph>
SOFTLOCK_PART Access<Graph> access_with(const Board<Graph>& board, typename Graph::Passed used) {
  SOFTLOCK_REJOIN;
  using Set = typename Graph::Set;
  Set open = board.tiles(code::goal) | (board.doors() & used);
  Set payable = board.graph.none();
  Set wanted = payable;
  for (const u16 *next = board.locks, *end = next + board.lock_count; next != end; ++next) {
    const u32 lock = *next;
    const Set nodes = board.tiles(lock);
    if (board.meanings[lock].spent) {
      const Set keys = board.tiles(board.meanings[lock].key);
      const Set shut = nodes - used;
      open |= nodes & used;
      payable.add_if((keys & used).count() >= cost_of(board, lock, used) + board.meanings[lock].count, shut);
      wanted.add_if(static_cast<bool>(shut), keys);
      continue;
    }
    Set lacking = board.graph.none();
    const bool met = meets(board, lock, used, lacking);
    open.add_if(met, nodes);
    wanted.add_if(!met, lacking);
  }
  return {open, payable, wanted - used};
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
