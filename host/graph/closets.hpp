// Closets: the side branches of a level that hold nothing but floor, small keys and the doors that use those
// up. They are trees, so one pass from their leaves says how much a player can lose or gain in each.
//
//     hall --K-- k          gives its key back: harmless, and no gain
//          --K-- . --K-- k k k    one key down at first, then one up: wasteful, but worth opening
//          --K-- .          wasteful, and no gain
#pragma once

#include "host/graph/board.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph>
class Closets {
  using Set = typename Graph::Set;

 public:
  // Sets of closets' doors. Each is judged by the keys found less those spent, on it and behind it.
  Set wasteful;   ///< That can be negative.
  Set harmless;   ///< It cannot.
  Set barren;     ///< It cannot be positive.
  Set rewarding;  ///< It can, and the door gives its keys back at once.

  // Outside the closets.
  Set passages;     ///< Doors that cost one key, and that can be walked through either way.
  Set lobbies;      ///< Rooms whose every way out is a passage, and that give back at most its key.
  Set self_paying;  ///< The doors of branches that hold kept keys too, and would otherwise be harmless.
  Set brinks;       ///< The nodes that a step leads from which cannot be taken back.
  Set landings;     ///< Those that it leads to.

  SOFTLOCK_INLINE explicit Closets(const Graph& graph)
      : wasteful(graph.none()),
        harmless(wasteful),
        barren(wasteful),
        rewarding(wasteful),
        passages(wasteful),
        lobbies(wasteful),
        self_paying(wasteful),
        brinks(wasteful),
        landings(wasteful) {}

  /// For a player at `start`, with `used` behind them. Returns false if the arena is too small.
  SOFTLOCK_PART bool find(const Board<Graph>& board, u32 start, const Set& used, Arena arena) {
    Branch* const branches = arena.take<Branch>(board.node_count);
    if (arena.ran_out()) return false;
    for (u32 node = 0; node < board.node_count; ++node) branches[node] = {};
    for (u32 node = 1; node < board.node_count; ++node) count_neighbours(board.graph, node, branches);
    weigh(board, used, branches);
    branches[start].fixed = true;
    peel(board, branches, false);
    for (u32 node = 1; node < board.node_count; ++node) find_lobby(board.graph, node, branches);
    peel(board, branches, true);
    return true;
  }

 private:
  using Balance = std::int64_t;

  /// A node, with all that has been cut off it so far.
  struct Branch {
    Balance least;    ///< Over all the ways to open its doors.
    Balance most;     ///< Likewise.
    Balance at_once;  ///< With none of them opened but itself.
    u32 degree;
    u32 neighbours;  ///< The XOR of its neighbours' numbers: the last one's, once only one is left.
    u32 stamp;
    TileCode kind;  ///< Of its keys and doors, or 0.
    bool door;
    bool cheap;  ///< A door that costs one key.
    bool prize;  ///< A kept key that some lock names.
    bool fixed;  ///< It is part of no closet.
  };

  SOFTLOCK_INLINE void count_neighbours(const Graph& graph, u32 node, Branch* branches) {
    Branch& own = branches[node];
    const u32 ahead = 2 * node;
    const u32 both_ways = ahead + 1;
    graph.for_each_next(node, forward, [&](u32 next) {
      if (branches[next].stamp == ahead) return;
      branches[next].stamp = ahead;
      own.neighbours ^= next;
      ++own.degree;
    });
    graph.for_each_next(node, backward, [&](u32 previous) {
      Branch& other = branches[previous];
      if (other.stamp == ahead || other.stamp == both_ways) {
        other.stamp = both_ways;
        return;
      }
      own.fixed = other.fixed = true;
      brinks.add(previous);
      landings.add(node);
    });
  }

  SOFTLOCK_INLINE static void weigh(const Board<Graph>& board, const Set& used, Branch* branches) {
    const auto fix = [&](u32 node) { branches[node].fixed = true; };
    const auto set = [&](u32 node, TileCode kind, Balance balance) {
      Branch& branch = branches[node];
      branch.least = branch.most = branch.at_once = balance;
      branch.kind = kind;
      branch.door = balance < 0;
      branch.cheap = balance == -1;
    };
    (board.goals() | board.collapsing() | board.starts()).for_each(fix);
    for (u32 i = 0; i < board.lock_count; ++i) {
      const FlatTile& lock = board.meanings[board.locks[i]];
      const Set nodes = board.tiles(board.locks[i]);
      if (lock.spent) {
        (nodes - used).for_each([&](u32 node) { set(node, lock.key, -Balance{lock.count}); });
        (board.tiles(lock.key) - used).for_each([&](u32 node) {
          set(node, lock.key, board.weighted ? board.notes[node].amount : 1);
        });
        continue;
      }
      nodes.for_each(fix);
      for (u32 term = lock.first_term; term != lock.end_term; ++term)
        board.tiles(board.terms[term].key).for_each([&](u32 node) { branches[node].prize = true; });
    }
  }

  /// Cuts leaves off until none is left.
  SOFTLOCK_INLINE void peel(const Board<Graph>& board, Branch* branches, bool with_prizes) {
    const Set no_place_to_stand = board.goals() | board.collapsing();
    for (u32 first = 1; first < board.node_count; ++first) {
      for (u32 node = first; !branches[node].fixed && branches[node].degree == 1;) {
        Branch& leaf = branches[node];
        const u32 stem = leaf.neighbours;
        if (no_place_to_stand.has(stem) || (leaf.prize && !with_prizes)) break;
        cut(node, leaf, branches[stem]);
        if (leaf.door && with_prizes && leaf.least >= 0) self_paying.add(node);
        if (leaf.door && !with_prizes) classify(node, leaf);
        node = stem;
      }
    }
  }

  SOFTLOCK_INLINE void find_lobby(const Graph& graph, u32 node, const Branch* branches) {
    const Branch& own = branches[node];
    if (own.fixed || own.prize || own.degree == 0) return;
    if (own.cheap) passages.add(node);
    TileCode kind = own.kind;
    bool plain = !own.door && own.least <= 1;
    graph.for_each_next(node, forward, [&](u32 next) {
      const Branch& door = branches[next];
      if (door.degree == 0) return;
      plain &= door.cheap && !door.fixed && (kind == 0 || kind == door.kind);
      kind = door.kind;
    });
    if (plain) lobbies.add(node);
  }

  /// A door may be left shut. All else comes with its stem.
  SOFTLOCK_INLINE static void cut(u32 node, Branch& leaf, Branch& stem) {
    leaf.degree = 0;
    --stem.degree;
    stem.neighbours ^= node;
    stem.fixed |= leaf.kind != 0 && stem.kind != 0 && leaf.kind != stem.kind;
    stem.kind = greater(stem.kind, leaf.kind);
    stem.least += leaf.door ? lesser<Balance>(leaf.least, 0) : leaf.least;
    stem.most += leaf.door ? greater<Balance>(leaf.most, 0) : leaf.most;
    stem.at_once += leaf.door ? 0 : leaf.at_once;
  }

  SOFTLOCK_INLINE void classify(u32 node, const Branch& leaf) {
    (leaf.least < 0 ? wasteful : harmless).add(node);
    if (leaf.most <= 0) barren.add(node);
    if (leaf.most > 0 && leaf.at_once >= 0) rewarding.add(node);
  }
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
