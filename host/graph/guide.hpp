// Ways to search only some of a level's plays, for levels with too many doors or keys to try them all.
#pragma once

#include "host/graph/closets.hpp"
#include "host/graph/pruning.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

enum class Tactic : u8 {
  /// Opens a rewarding closet at once, and a barren one never. If any play wins, one of these does.
  thrifty,
  /// Opens a wasteful closet at once, and a harmless one never, so no player holds fewer keys at the same
  /// place. A richer one could get further, so this one may open any other door on credit. If none of these
  /// plays gets stuck, no play does; and one that gets stuck with no credit taken is a real play. A careless
  /// player becomes a thorough spendthrift, on credit, once no risky step is left.
  spendthrift,
  /// Makes one random move from each state. It can find a dead end, but never rule one out.
  random,
};

/// A state's set holds the wall's node once its play has taken credit.
inline constexpr u32 on_credit = 0;

template <class Graph>
struct Guide {
  using Set = typename Graph::Set;

  const Closets<Graph>& closets;
  Tactic tactic;
  Set creditable;  ///< The doors that a spendthrift may open without their keys.
  u32 entry = 0;   ///< If set, only plays that first come to this node by a drop, and never leave, matter.
  u32 bridge = 0;  ///< The collapsing tile by which they come, if it is no drop.
  u64 dice = 0;

  SOFTLOCK_INLINE u32 roll(u32 sides) { return static_cast<u32>(scramble(scramble(++dice)) >> 32) % sides; }

  /// Which of the `choices` to try. `rim` holds every node that the player can get next to.
  SOFTLOCK_PART Set narrow(const Board<Graph>& board, const Set& choices, const Set& rim, const Set& home,
                           const Set& used, const Set& floor) {
    const Set at_hand = around<forward>(board.graph, home);
    if (tactic == Tactic::random) {
      // Mostly, keep clear of keys and of the doors that give them back.
      const Set reckless = choices - closets.harmless - (board.keys() & at_hand);
      return reckless && roll(8) != 0 ? reckless : choices;
    }
    const bool thrifty = tactic == Tactic::thrifty;
    const Set allowed =
        thrifty ? choices - closets.barren : (choices | (creditable & rim)) - closets.harmless;
    const Set forced = allowed & at_hand & (thrifty ? closets.rewarding : closets.wasteful);
    if (const Set prizes = allowed & at_hand & closets.self_paying; prizes && !forced && !thrifty) {
      // A player who can neither run out of keys nor leave opens them all in the end.
      if (never_short(board, used) && !is_risky(board, home.first(), used, floor))
        return board.only(prizes.first());
    }
    const u32 only = forced    ? forced.first()
                     : thrifty ? 0
                               : door_to_no_gain(board, allowed & at_hand, home, used);
    return only != 0 ? board.only(only) : allowed;
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_risky(const Board<Graph>& board, u32 node, const Set& used,
                                              const Set& floor) const {
    return has_risky_step(board, node, used, floor, closets.brinks, closets.landings);
  }

  /// Whether there are keys in hand for any one lock, even after all the doors that do not pay for
  /// themselves.
  [[nodiscard]] SOFTLOCK_INLINE bool never_short(const Board<Graph>& board, const Set& used) const {
    const Set costly = used | (board.doors() - closets.harmless - closets.self_paying);
    for (u32 i = 0; i < board.lock_count; ++i) {
      const u32 lock = board.locks[i];
      const FlatTile& tile = board.meanings[lock];
      if (tile.spent && keys_had(board, lock, used) < cost_of(board, lock, costly) + tile.count) return false;
    }
    return true;
  }

  /// One of the `doors` that leaves whoever opens it no better off, or 0. It leads back home, or to a lobby
  /// that nobody could come to by another way after leaving home.
  SOFTLOCK_INLINE u32 door_to_no_gain(const Board<Graph>& board, Set doors, const Set& home,
                                      const Set& used) const {
    const Graph& graph = board.graph;
    doors = doors & closets.passages;
    if (!doors || entry != 0) return 0;  // A larger trap might be one that nobody could come to untouched.
    const Set away = graph.every() - home;
    const Set untouched = closets.lobbies - around<forward>(graph, used & board.doors()) -
                          reach<forward>(graph, closets.landings | board.collapsing(), away);
    for (; doors; doors.remove(doors.first())) {
      const Set door = board.only(doors.first());
      const Set beyond = (around<forward>(graph, door) & away) - door;
      if (beyond.count() <= 1 && !(beyond - untouched)) return doors.first();
    }
    return 0;
  }

  enum class Trap : u8 { impossible, untouched, unknown };

  /// What a trap would be like that holds `entry` and all that it leads to over `ground`. A trap has no way
  /// out, and no goal that is `open`. Nobody has been in it before, unless they left over a collapsing tile.
  [[nodiscard]] SOFTLOCK_PART Trap trap_at_entry(const Board<Graph>& board, const Set& ground,
                                                 const Set& open) const {
    const Graph& graph = board.graph;
    const Set landing = board.only(entry);
    Flood<Graph> trap(graph, landing);
    trap.grow(graph, ground);
    if (trap.rim & open & board.goals()) return Trap::impossible;
    if (trap.inside - reach<backward>(graph, landing, graph.every() - board.goals())) return Trap::impossible;
    const Set walls = trap.rim - board.only(bridge);
    if (const Set others = board.collapsing() - board.only(bridge)) {
      const Set firm = graph.every() - board.goals() - board.collapsing();
      const Set largest = reach<backward>(graph, landing, reach<forward>(graph, landing, firm));
      if (around<forward>(graph, largest) & others) return Trap::unknown;
    }
    const Set brinks =
        bridge != 0 ? board.only(bridge) : around<backward>(graph, landing) - around<forward>(graph, landing);
    const bool enterable =
        !walls.has(board.start) && (brinks & optimistic_reach(board, board.start, graph.none(), walls));
    return enterable ? Trap::untouched : Trap::impossible;
  }
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
