// The structural test: whether some lock needs a key that lies downstream of it.
#pragma once

#include "host/judge/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
class Downstream {
  using Set = typename Graph::Set;

 public:
  SOFTLOCK_INLINE explicit Downstream(const Board<Graph>& board)
      : board_(board), graph_(board.graph), every_(graph_.every()), bridged_(graph_.none()) {
    if (board.collapsing() && board.starts().count() == 1) {
      Flood<Graph> from_start(graph_, board.starts());
      from_start.grow(graph_, every_ - board.collapsing());
      const Set near = from_start.inside;
      from_start.grow(graph_, every_);
      bridged_ = (from_start.inside - near) & board.keys();
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE bool broken() const {
    if (!board_.directed && !bridged_) return false;
    for (u32 i = 0; i < board_.lock_count; ++i) {
      const TileCode lock = board_.locks[i];
      if (!meets(board_, lock, board_.keys())) continue;
      for (Set todo = board_.tiles(lock) & every_; todo;) {
        Set alike = graph_.none();
        if (!meets(board_, lock, board_.keys() - lost_keys(todo.first(), lock, alike))) return true;
        todo -= alike;
      }
    }
    return false;
  }

 private:
  /// Enough of the keys downstream of `door` to tell whether its lock is met without them. `alike` gets the
  /// door and other nodes that are known to be no worse off.
  SOFTLOCK_INLINE Set lost_keys(u32 door, TileCode lock, Set& alike) const {
    const Set here = board_.only(door);
    const Set ahead = reach<forward>(graph_, here, every_);
    alike = ahead;
    if (meets(board_, lock, board_.keys() - ahead)) return graph_.none();

    // The door's node of the condensed DAG. Every route from one of these to another stays among them.
    alike = reach<backward>(graph_, here, ahead);
    Set lost = ahead - alike;
    const Set suspects = alike & bridged_;
    if (suspects && meets(board_, lock, board_.keys() - lost) &&
        !meets(board_, lock, board_.keys() - lost - suspects)) {
      lose_bridged_keys(here, lock, suspects, alike, lost);
    }
    return lost;
  }

  /// The second clause: keys that one collapsing tile parts both from the start and from the door.
  SOFTLOCK_HD void lose_bridged_keys(const Set& door, TileCode lock, Set suspects, Set& alike,
                                     Set& lost) const {
    const Set cycle = alike;
    const Set before = reach<backward>(graph_, door, cycle - board_.collapsing());
    alike = reach<forward>(graph_, door, before);
    suspects -= before;
    for (Set bridges = cycle & board_.collapsing(); bridges;) {
      if (!meets(board_, lock, board_.keys() - lost) || meets(board_, lock, board_.keys() - lost - suspects))
        return;
      const Set bridge = board_.only(bridges.first());
      bridges -= bridge;
      const Set beyond = suspects - reach<forward>(graph_, board_.starts(), every_ - bridge);
      if (beyond) lost |= beyond - reach<backward>(graph_, door, cycle - bridge);
    }
  }

  const Board<Graph>& board_;
  const Graph& graph_;
  Set every_;
  Set bridged_;  ///< The keys that routes from the start reach only over collapsing tiles.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
