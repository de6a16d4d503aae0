// The structural test: whether some lock needs a key that lies downstream of it.
#pragma once

#include "host/graph/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
class Downstream {
  using Set = typename Graph::Set;

 public:
  SOFTLOCK_INLINE explicit Downstream(const Board<Graph>& board) : board_(board), graph_(board.graph) {}

  /// `opened` holds nodes that some play is known to enter, which the test would never flag.
  [[nodiscard]] SOFTLOCK_INLINE bool broken(const Set& opened) const {
    if (!board_.directed && !board_.collapsing()) return false;
    const Set firm = graph_.every() - board_.collapsing();
    for (u32 i = 0; i < board_.lock_count; ++i) {
      const u32 lock = board_.locks[i];
      const FlatTile& tile = board_.meanings[lock];
      Set todo = board_.tiles(lock) - opened;
      // Where any one key will do, one flood from all of them clears most of many doors.
      if (todo.count() > 1 && tile.simple && tile.count == 1)
        todo -= reach<forward>(graph_, board_.tiles(tile.key), firm);
      while (todo) {
        const Set door = board_.only(todo.first());
        todo -= door;
        // A key is safe if a route leads from it to the door over no collapsing tile.
        const Set before = reach<backward>(graph_, door, firm);
        if (!meets(board_, lock, before)) {
          if (!meets(board_, lock, board_.keys())) break;
          if (cut_off(door, lock, before, todo)) return true;
          if (todo) todo -= reach<forward>(graph_, door, before);
        } else if (todo) {
          todo -= reach<forward>(graph_, door, firm);
        }
      }
    }
    return false;
  }

 private:
  /// Whether the lock is not met without the keys downstream of `door`. If it is, takes from `todo` the nodes
  /// that are known to be no worse off.
  SOFTLOCK_INLINE bool cut_off(const Set& door, u32 lock, const Set& before, Set& todo) const {
    const Set ahead = reach<forward>(graph_, door, graph_.every());
    if (meets(board_, lock, board_.keys() - ahead)) {
      todo -= ahead;
      return false;
    }
    // The door's node of the condensed DAG. Every route from one of these to another stays among them.
    const Set cycle = board_.collapsing() & ahead ? reach<backward>(graph_, door, ahead) : before & ahead;
    Set kept = board_.keys() - (ahead - cycle);
    if (!meets(board_, lock, kept)) return true;
    if (board_.starts().count() != 1) {
      todo -= cycle;
      return false;
    }

    // The rule's second case: keys that one collapsing tile parts both from the start and from the door.
    const Set start = board_.only(board_.start);
    Flood<Graph> from_start(graph_, start);
    from_start.grow(graph_, graph_.every() - board_.collapsing());
    const Set near = from_start.inside;
    from_start.grow(graph_, graph_.every());
    const Set bridged = (from_start.inside - near) & cycle;
    if (meets(board_, lock, kept - bridged)) todo -= cycle;
    const Set suspects = (bridged - before) & kept;
    if (meets(board_, lock, kept - suspects)) return false;
    Set bridges = cycle & board_.collapsing() & graph_.template dominators<forward>(board_.start, suspects);
    if (bridges) bridges = bridges & graph_.template dominators<backward>(door.first(), suspects);
    while (bridges) {
      const Set bridge = board_.only(bridges.first());
      bridges -= bridge;
      const Set beyond = suspects - reach<forward>(graph_, start, graph_.every() - bridge);
      if (!beyond) continue;
      kept -= beyond - reach<backward>(graph_, door, cycle - bridge);
      if (!meets(board_, lock, kept)) return true;
    }
    return false;
  }

  const Board<Graph>& board_;
  const Graph& graph_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
