// Which locks a set of keys meets.
#pragma once

#include "host/judge/board.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Whether the keys in `held` meet the lock of a tile code. Calls `on_term(keys, short)` for each of its
/// terms, with the level's keys of that kind and whether too few of them are held.
template <class Graph, class OnTerm>
SOFTLOCK_INLINE bool meets(const Board<Graph>& board, u32 lock, const typename Graph::Set& held,
                           OnTerm on_term) {
  const FlatTile& tile = board.meanings[lock];
  if (tile.simple) {
    const bool enough = (board.tiles(tile.key) & held).count() >= tile.count;
    on_term(board.tiles(tile.key), !enough);
    return enough;
  }
  bool any = false;
  bool all = true;
  u32 i = tile.first_term;
  do {
    const LockTerm& term = board.terms[i];
    const auto keys = board.tiles(term.key);
    const bool enough = (keys & held).count() >= (term.count == all_keys ? keys.count() : term.count);
    on_term(keys, !enough);
    all &= enough;
    any |= all & term.last;
    all |= term.last;
  } while (++i != tile.end_term);
  return any;
}

template <class Graph>
SOFTLOCK_INLINE bool meets(const Board<Graph>& board, u32 lock, const typename Graph::Set& held) {
  return meets(board, lock, held, [](const auto&, bool) {});
}

/// What a player can open. `used` holds the keys collected, the spending doors opened and the tiles
/// collapsed.
template <class Graph>
struct Access {
  using Set = typename Graph::Set;

  Set open;     ///< Doors and goals that cost nothing to enter.
  Set payable;  ///< Those that would use up keys, of which enough are in hand.
  Set wanted;   ///< The keys not yet collected that could still change either. No other key affects a play.

  SOFTLOCK_INLINE Access(const Board<Graph>& board, const Set& used)
      : open(board.tiles(code::goal) | board.graph.none()), payable(board.graph.none()), wanted(payable) {
    for (u32 i = 0; i < board.lock_count; ++i) {
      const u32 lock = board.locks[i];
      if (board.meanings[lock].spent) {
        add_spending_lock(board, lock, used);
        continue;
      }
      Set lacking = board.graph.none();
      const bool met =
          meets(board, lock, used, [&](const Set& keys, bool few) { lacking.add_if(few, keys); });
      open.add_if(met, board.tiles(lock));
      wanted.add_if(!met, lacking);
    }
    wanted -= used;
  }

 private:
  SOFTLOCK_INLINE void add_spending_lock(const Board<Graph>& board, u32 lock, const Set& used) {
    const FlatTile& tile = board.meanings[lock];
    const TileCode kind = tile.key;
    u64 owed = u64{tile.count} * ((board.tiles(lock) & used).count() + 1);
    for (u32 i = 0; !tile.simple && i < board.lock_count; ++i) {
      const u32 other = board.locks[i];
      if (other == lock || board.meanings[other].key != kind) continue;
      owed += u64{board.meanings[other].count} * (board.tiles(other) & used).count();
    }
    const Set shut = board.tiles(lock) - used;
    open |= board.tiles(lock) & used;
    payable.add_if((board.tiles(kind) & used).count() >= owed, shut);
    wanted.add_if(static_cast<bool>(shut), board.tiles(kind));
  }
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
