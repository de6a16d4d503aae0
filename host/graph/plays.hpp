// Settles a quest by one search after another. Most levels need only the first, which is short. Each of the
// others has the whole budget.
#pragma once

#include "host/graph/search.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Graph, class Log = NoLog>
class Plays {
  using Set = typename Graph::Set;

 public:
  SOFTLOCK_INLINE Plays(const Board<Graph>& board, u32 budget, const Arena& arena, Log log = {})
      : board_(board), arena_(arena), entered_(board.graph.none()), budget_(budget), log_(log) {}

  SOFTLOCK_INLINE Outcome settle(Quest quest) { return settle(quest, board_.start, board_.graph.none()); }

  /// From part-way through a play. Quest::careless must begin at the start, of a level with no dead end for a
  /// thorough player.
  SOFTLOCK_INLINE Outcome settle(Quest quest, u32 start, const Set& given) {
    // With collapsing tiles the later searches help less, so a small graph's first one is given longer.
    const u32 first_states = board_.graph.large_size() != 0 ? 8 : board_.collapsing() ? 4096 : 256;
    const bool has_tactics = !board_.entangled && (quest == Quest::careless || has_many_small_doors());
    const Outcome first = search(quest, start, given, has_tactics ? lesser(budget_, first_states) : budget_);
    const bool found = first.won && (first.stuck || quest == Quest::win);
    if (!has_tactics || found || first.complete || first.out_of_storage) return first;
    return persist(quest, start, given, first);
  }

  /// The nodes that the plays tried so far have entered.
  [[nodiscard]] SOFTLOCK_INLINE const Set& entered() const { return entered_; }

  /// Tries to show that no careless player gets stuck. One who does has come by a drop or a crossing into a
  /// trap, and has then collected all that is in it. If nothing there was touched before, it is enough to
  /// begin at each landing, with only the keys without which nobody gets there.
  SOFTLOCK_OUTLINE Outcome search_landings(Guide<Graph> guide) {
    const Set possible = optimistic_reach(board_, board_.start, board_.graph.none(), board_.graph.none());
    Set kept_keys = board_.keys() & possible;
    for (u32 i = 0; i < board_.lock_count; ++i) {
      const FlatTile& lock = board_.meanings[board_.locks[i]];
      // Keys held at the start may be gone by a landing, and a search from there would still count them.
      if (lock.spent && lock.held != 0) return {.won = true};
      if (lock.spent) kept_keys -= board_.tiles(lock.key);
    }
    guide.creditable |= board_.doors() & possible;
    u32 left = budget_;
    Outcome outcome = {.won = true, .complete = true};
    ((possible & board_.collapsing()) | board_.only(0)).for_each([&](u32 bridge) {
      if (!outcome.complete) return;
      guide.bridge = bridge;
      Set entries = bridge == 0 ? guide.closets.landings & possible
                                : around<forward>(board_.graph, board_.only(bridge)) & possible;
      entries -= board_.goals() | board_.only(bridge);
      for (; entries && outcome.complete; entries.remove(guide.entry)) {
        guide.entry = entries.first();
        outcome = search_landing(guide, kept_keys, left);
      }
    });
    return outcome;
  }

 private:
  [[nodiscard]] SOFTLOCK_INLINE bool has_many_small_doors() const {
    u32 count = 0;
    for (u32 i = 0; i < board_.lock_count; ++i)
      count += board_.meanings[board_.locks[i]].spent ? board_.tiles(board_.locks[i]).count() : 0;
    return count >= 4;
  }

  SOFTLOCK_PART Outcome search(Quest quest, u32 start, const Set& given, u32 budget,
                               Guide<Graph>* guide = nullptr) {
    SOFTLOCK_REJOIN;
    Search<Graph, Log> search(board_, quest, budget, arena_, log_, guide);
    const Outcome outcome = search.run(start, given);
    entered_ |= search.entered();
    return outcome;
  }

  SOFTLOCK_OUTLINE Outcome persist(Quest quest, u32 start, const Set& given, Outcome first) {
    Closets<Graph> closets(board_.graph);
    if (!closets.find(board_, start, given, arena_)) return {.out_of_storage = true};
    Guide<Graph> guide = {closets, Tactic::thrifty, board_.graph.none()};
    if (!first.won) {
      const Outcome win = search(Quest::win, start, given, budget_, &guide);
      if (!win.won) return {.complete = win.complete, .out_of_storage = win.out_of_storage};
      if (first.stuck || quest == Quest::win) return {.won = true, .stuck = first.stuck};
    }
    if (quest == Quest::dead_end) quest = Quest::trap;

    guide.tactic = Tactic::spendthrift;
    for (u32 i = 0; i < board_.lock_count; ++i)
      guide.creditable.add_if(board_.meanings[board_.locks[i]].spent, board_.tiles(board_.locks[i]));
    guide.creditable -= board_.goals();
    Outcome outcome;
    const auto settles = [&](const Outcome& latest) {
      outcome = latest;
      return latest.stuck || latest.complete || latest.out_of_storage;
    };
    if (quest == Quest::careless) {
      if (settles(search_landings(guide)) || settles(play_at_random(quest, start, given, guide, 4)))
        return outcome;
    }
    if (settles(search(quest, start, given, budget_, &guide)) ||
        settles(search(quest, start, given, budget_)))
      return outcome;
    return play_at_random(quest, start, given, guide, 128);
  }

  /// The same plays, whatever was tried before.
  SOFTLOCK_PART Outcome play_at_random(Quest quest, u32 start, const Set& given, Guide<Graph> guide,
                                       u32 plays) {
    guide.tactic = Tactic::random;
    guide.dice = u64{plays} << 32;
    for (u32 left = budget_; plays != 0 && left != 0; --plays) {
      const Outcome play = search(quest, start, given, left, &guide);
      if (play.stuck || play.out_of_storage) return play;
      left -= lesser(left, play.cost);
    }
    return {.won = true};
  }

  /// `left` is what remains of the budget.
  SOFTLOCK_INLINE Outcome search_landing(Guide<Graph>& guide, const Set& kept_keys, u32& left) {
    Set given =
        board_.only(on_credit) | board_.only(guide.bridge) | (board_.only(guide.entry) & board_.doors());
    // Most landings can be ruled out, or are safe, before a single key is known to be held.
    for (bool with_keys = false;; with_keys = true) {
      const u32 cost = with_keys ? kept_keys.count() : 0;
      if (left <= cost || board_.collapsing().has(guide.entry)) return {.won = true};
      left -= cost;
      if (with_keys) given |= needed_to_reach(guide.entry, kept_keys);
      const Outcome outcome = search(Quest::trap, guide.entry, given, left, &guide);
      left -= lesser(left, outcome.cost);
      if (with_keys || outcome.complete || outcome.out_of_storage) return outcome;
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE Set needed_to_reach(u32 node, const Set& keys) const {
    Set needed = board_.graph.none();
    keys.for_each([&](u32 key) {
      if (!optimistic_reach(board_, board_.start, board_.graph.none(), board_.only(key)).has(node))
        needed.add(key);
    });
    return needed;
  }

  const Board<Graph>& board_;
  Arena arena_;
  Set entered_;
  u32 budget_;
  Log log_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
