// The exact search of a zone graph, over the choices that cannot be taken back.
//
// A state is a node and a set of used nodes: keys collected, spending doors opened, tiles collapsed.
// Expanding one covers all that the player can do until that set must change. The set only grows, so states
// form a DAG, and a player who can no longer win can always go on to a position with no move at all. A dead
// end is therefore just a win and such a position, both reachable: nothing has to be propagated back.
#pragma once

#include "host/graph/downstream.hpp"
#include "host/graph/frontier.hpp"
#include "host/graph/guide.hpp"
#include "host/graph/quest.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// What `unreachable` is about: keys, doors and goals, but not the take-offs of jumps, which no census
/// counts.
template <class Graph>
SOFTLOCK_INLINE typename Graph::Set things_to_enter(const Board<Graph>& board) {
  typename Graph::Set things = board.goals() | board.keys() | board.doors();
  for (u32 i = 0; i < board.lock_count; ++i) {
    if (board.meanings[board.locks[i]].census == 0) things -= board.tiles(board.locks[i]);
  }
  return things;
}

template <class Graph, class Log = NoLog>
class Search {
  using Set = typename Graph::Set;
  using Passed = typename Graph::Passed;
  using Node = typename Graph::Node;

 public:
  SOFTLOCK_INLINE Search(const Board<Graph>& board, Quest quest, u32 budget, const Arena& arena, Log log = {},
                         Guide<Graph>* guide = nullptr)
      : board_(board),
        graph_(board.graph),
        frontier_(arena, greater(budget, most_moves_a_node *
                                             (guide != nullptr ? board.node_count : graph_.large_size()))),
        floor_(graph_.every() - board.doors() - board.goals() - board.collapsing()),
        sought_(quest == Quest::coverage ? things_to_enter(board) : board.goals() | graph_.none()),
        entered_(graph_.none()),
        barred_(graph_.none()),
        budget_(budget),
        quest_(quest),
        careless_(quest == Quest::careless),
        seeks_win_(quest != Quest::careless && quest != Quest::trap),
        seeks_stuck_(quest != Quest::coverage && (guide == nullptr || quest != Quest::win)),
        won_(!seeks_win_),
        stuck_(!seeks_stuck_),
        log_(log),
        guide_(guide) {}

  /// Narrows what coverage looks for to nodes within optimistic_reach(). It then enters all of those that it
  /// can.
  SOFTLOCK_INLINE void seek(const Set& nodes) {
    sought_ = nodes;
    touring_ = true;
  }

  SOFTLOCK_INLINE Outcome run() { return run(board_.start, graph_.none()); }

  /// Searches from part-way through a play.
  SOFTLOCK_PART Outcome run(u32 start, Passed given) {
    SOFTLOCK_REJOIN;
    log_.begin();
    if (quest_ == Quest::coverage) {
      won_ = !sought_;
      if (sought_ - covered_by(reach_from(start, given))) return {.stuck = true, .complete = true};
    }
    typename Frontier<Graph>::Move move = {0, 0, static_cast<Node>(start)};
    Set inherited = graph_.none();
    Set used = given;
    Set way = graph_.none();
    u64 effort = 0;
    for (u32 expanded = 1;; ++expanded) {
      const u64 effort_before = graph_.effort();
      const u32 entered_before = large() ? entered_.count() : 0;
      const u64 others = frontier_.size();
      if (SOFTLOCK_RARELY(guide_ != nullptr)) take_credit(move.to, used);
      if (expanded > (careless_ ? 1 : eager_states) && seems_lost(move.to, used)) {
        lose(used);
      } else {
        expand(move.to, used, move.state, inherited);
      }
      if (frontier_.full()) return {.out_of_storage = true};
      log_.expanded(move, frontier_.count(), won_ && seeks_win_, stuck_ && seeks_stuck_);
      const auto outcome = [&](bool exhausted) -> Outcome {
        const u64 cost = greater<u64>(expanded, effort / links_per_state());
        return {won_, stuck_, exhausted && !unsure_, false, static_cast<u32>(lesser<u64>(cost, budget_))};
      };
      if (frontier_.empty() || (won_ && (stuck_ || quest_ == Quest::win))) return outcome(frontier_.empty());
      if (follows(Tactic::random)) frontier_.keep_only(guide_->roll(static_cast<u32>(frontier_.size())));
      if (large()) {
        if (expanded > unsteered_states && !won_ && frontier_.size() > others + 1)
          steer(move.to, used, others, way);
        effort += (graph_.effort() - effort_before) / (entered_.count() == entered_before ? 1 : 32);
      }
      const bool spent = expanded == budget_ || effort > budget_ * links_per_state();
      if ((expanded == eager_states || (spent && expanded < eager_states)) && !won_) {
        bar_downstream_locks();
        const bool never_covered = quest_ == Quest::coverage && !touring_ && (barred_ & sought_);
        if (never_covered || !(reach_from(start, given) & sought_)) return {.stuck = true, .complete = true};
      }
      if (spent) return outcome(false);
      if (expanded == 1) inherited = used;
      const u32 last_parent = move.state;
      move = frontier_.pop();
      frontier_.shift(last_parent, move.state, inherited);
      const Set touched =
          (board_.only(move.bridge) | board_.only(move.to)) & (graph_.every() - (floor_ - board_.keys()));
      if (SOFTLOCK_RARELY(board_.entangled)) {
        used = inherited;
        touched.for_each([&](u32 node) { pass(board_, node, used); });
      } else {
        used = inherited | touched;
      }
    }
  }

  /// The nodes that the plays tried so far have entered.
  [[nodiscard]] SOFTLOCK_INLINE const Set& entered() const { return entered_; }

 private:
  /// After this many, states are first checked against optimistic_reach(). That would slow a short search
  /// down.
  static constexpr u32 eager_states = 48;
  static constexpr u32 unsteered_states = 8;  ///< Likewise for steering, on a large graph.
  static constexpr u32 unpruned_states = 24;  ///< Likewise for pruning, on a small one.

  /// The frontier must hold the moves that the budget could try, and all those of one state to choose among.
  static constexpr u32 most_moves_a_node = 8;

  [[nodiscard]] SOFTLOCK_INLINE Set reach_from(u32 node, const Set& used) const {
    return optimistic_reach(board_, node, used, barred_);
  }

  /// What counts as entered by a play that enters `nodes`.
  [[nodiscard]] SOFTLOCK_INLINE Set covered_by(const Set& nodes) const {
    return touring_ ? nodes : board_.with_twins(nodes);
  }

  /// A bound on the nodes that a play enters. A spendthrift also stands for players with more keys.
  [[nodiscard]] SOFTLOCK_INLINE Set possible(u32 node, const Set& used) const {
    if (!follows(Tactic::spendthrift)) return reach_from(node, used);
    return reach<forward>(graph_, board_.only(node), graph_.every() - board_.goals());
  }

  /// Whether every play from `node` can still be won. It may miss that they can.
  [[nodiscard]] SOFTLOCK_PART bool cannot_lose(u32 node, Passed used, Passed open) const {
    const Flood<Graph, backward> winning = sure_to_win(board_, used, open | graph_.none(), floor_);
    return winning.inside.has(node) && lands_only_on(board_, winning.rim, used, possible(node, used));
  }

  [[nodiscard]] SOFTLOCK_INLINE bool follows(Tactic tactic) const {
    return SOFTLOCK_RARELY(guide_ != nullptr) && guide_->tactic == tactic &&
           !(careless_ && tactic == Tactic::spendthrift);
  }

  SOFTLOCK_PART void take_credit(u32 node, Set& used) {
    if (guide_->tactic != Tactic::spendthrift) return;
    if (quest_ == Quest::careless) {
      careless_ = !used.has(on_credit) &&
                  (board_.collapsing().has(node) || guide_->is_risky(board_, node, used, floor_));
      if (!careless_) used.add(on_credit);
    } else if (is_overdrawn(board_, used)) {
      used.add(on_credit);
    }
  }

  /// A play on credit that gets stuck proves nothing.
  SOFTLOCK_INLINE void lose(const Set& used) { (used.has(on_credit) ? unsure_ : stuck_) = true; }

  [[nodiscard]] SOFTLOCK_INLINE bool large() const { return graph_.large_size() != 0; }

  /// So that the budget bounds the time too, it allows this many links for each state. A state that reaches
  /// new ground is charged far less, since there are few such, and a long row of doors takes one for each.
  [[nodiscard]] SOFTLOCK_INLINE u64 links_per_state() const { return greater(board_.area, 64U * 64) / 32; }

  /// Whether nothing sought is left within reach. Each test that finds something still in reach makes the
  /// next one wait one state longer.
  SOFTLOCK_INLINE bool seems_lost(u32 node, const Set& used) {
    if (unlooked_ != 0) {
      --unlooked_;
      return false;
    }
    const bool lost = !(reach_from(node, used) & sought_);
    unlooked_ = lost ? 0 : hopeful_;
    hopeful_ = lost ? 0 : hopeful_ + 1;
    return lost;
  }

  /// A key behind one collapsing tile would otherwise be fetched by every way there is, always in vain.
  SOFTLOCK_PART void bar_downstream_locks() {
    constexpr u32 most_tested = 16;
    const Set shut = board_.locked() - entered_;
    if (shut.count() > most_tested || board_.has_twins || board_.entangled) return;
    shut.for_each([&](u32 lock) {
      if (Downstream<Graph>(board_).broken(graph_.every() - board_.only(lock))) barred_.add(lock);
    });
  }

  /// Of the latest state's moves, makes one that heads for a goal, or else for a key, the next to be tried. A
  /// way that uses up no key is best, as there may not be keys for all the doors on another.
  SOFTLOCK_PART void steer(u32 node, const Set& used, u64 first_move, Set& way) {
    if constexpr (Graph::any_size) {
      way -= used;
      if (frontier_.prefer(first_move, way)) return;
      const Access<Graph> access = access_with(board_, used);
      const Set ground = enterable(access, used);
      way = graph_.none();
      if (access.payable)
        way = graph_.way(node, ground & sought_, way, ground - board_.goals() - access.payable);
      if (!way) way = graph_.way(node, ground & sought_, access.wanted, ground - board_.goals());
      frontier_.prefer(first_move, way);
    }
  }

  SOFTLOCK_INLINE void enter(const Set& nodes, const Set& used) {
    if (used.has(on_credit)) return;
    entered_ |= nodes;
    if (quest_ == Quest::coverage) {
      sought_ -= covered_by(nodes);
      won_ = !sought_;
    } else {
      won_ |= static_cast<bool>(nodes & sought_);
    }
  }

  SOFTLOCK_INLINE void expand(u32 node, Set& used, u32 parent, const Set& inherited) {
    if (SOFTLOCK_RARELY(unsure_) && used.has(on_credit)) return;
    Access<Graph> access = access_in_play(used);
    if ((board_.goals() | board_.collapsing()).has(node)) {
      if (board_.goals().has(node) || touring_) enter(board_.only(node), used);
      if (board_.goals().has(node)) return;
      if (frontier_.enter(node, used, parent, inherited)) leave_bridge(node, access, used);
      return;
    }

    if constexpr (Graph::caches) {
      Set alike = used;
      add_moot(access, alike);
      if (frontier_.has_seen(node, alike)) return;
    }

    // Collect the free keys: those at `home`, the nodes that the player can walk to and back from.
    Flood<Graph> range(graph_, board_.only(node));
    Flood<Graph, backward> home(graph_, range.rim);
    Set ground = graph_.none();
    for (;;) {
      ground = floor_ | (access.open - board_.goals());
      if (careless_) ground -= access.wanted;
      range.grow(graph_, ground);
      if (!(range.inside & access.wanted)) break;
      find_home(home, range.inside);
      if (!(home.inside & access.wanted)) break;
      used |= home.inside & board_.keys();
      board_.add_twins(used);
      access = access_in_play(used);
    }
    const Set unlocked = access.open | access.payable;
    if (follows(Tactic::spendthrift) && guide_->entry != 0) {
      const auto trap = guide_->trap_at_entry(board_, ground, access.open);
      unsure_ |= trap == Guide<Graph>::Trap::unknown;
      if (trap != Guide<Graph>::Trap::untouched) return;
    }
    enter(range.inside | (range.rim & unlocked), used);
    add_moot(access, used);

    // The other keys lie past a drop. Stop short of wherever one might become free.
    Set exits = unlocked - ground;
    if (careless_) exits |= access.wanted;
    if (const Set loose = range.inside & access.wanted) {
      const Set beyond = reach<forward>(graph_, loose, ground) - board_.forks();
      exits |= beyond;
      range = Flood<Graph>(graph_, board_.only(node));
      range.grow(graph_, ground - beyond);
    }
    exits = exits & range.rim;

    Set choices = exits - board_.goals();
    const Set bridges = (range.rim & board_.collapsing()) - used;
    if (SOFTLOCK_RARELY(touring_)) enter(bridges, used);
    if (SOFTLOCK_RARELY(guide_ != nullptr) && follows(guide_->tactic)) {
      find_home(home, range.inside);
      choices = guide_->narrow(board_, choices, range.rim - ground, home.inside, used, floor_);
    }
    if (choices || bridges) {
      if (bridges || frontier_.comparing()) find_home(home, range.inside);
      if (!frontier_.enter(frontier_.comparing() ? home.inside.first() : node, used, parent, inherited)) {
        return;
      }
      frontier_.set_home(home.inside);
      if (large() || frontier_.count() > unpruned_states) {
        if (won_ && !stuck_ && cannot_lose(node, used, access.open)) return;
        if (!board_.entangled && choices & access.payable) {
          find_home(home, range.inside);
          choices -= idle_doors(board_, choices & access.payable, home.inside, !stuck_);
        }
      }
      if (careless_) {
        find_home(home, range.inside);
        push_keys_at_hand(choices, access.wanted, home.inside);
      }
      if (bridges) exits |= cross_bridges(bridges, home.inside, range.inside, access, used);
      choices.for_each([&](u32 choice) { frontier_.push(0, choice); });
    }
    if (stuck_) return;
    if (const Set lost = stranded(range.inside, exits)) {
      if (!used.has(on_credit)) log_.strand(lost);
      lose(used);
    } else if (follows(Tactic::spendthrift) && stranded(range.inside, exits - guide_->closets.harmless)) {
      unsure_ = true;
    }
  }

  /// Causes are found on a wide graph, and need a move for each door that a win opens.
  [[nodiscard]] SOFTLOCK_INLINE Access<Graph> access_in_play(const Set& used) const {
    Access<Graph> access = access_with(board_, used);
    const bool needs_doors = Graph::any_size && (quest_ == Quest::win || quest_ == Quest::coverage);
    if (!needs_doors && guide_ == nullptr) waive_costs(board_, careless_, access);
    return access;
  }

  /// So that states which play alike are equal. A door that a master key opens must not count as paid for.
  SOFTLOCK_INLINE void add_moot(const Access<Graph>& access, Set& used) const {
    used |= board_.keys() - access.wanted;
    used.add_if(!board_.entangled, access.open);
  }

  /// A player is likeliest to lose by going on at once, so these are tried last.
  SOFTLOCK_INLINE void push_keys_at_hand(Set& choices, const Set& wanted, const Set& home) {
    if (!board_.weighted && !board_.entangled && (choices & board_.keys()).count() > 1)
      choices = without_idle_keys(board_, choices, wanted, home);
    (choices & board_.keys()).for_each([&](u32 key) {
      if (!graph_.touches(key, home)) return;
      frontier_.push(0, key);
      choices.remove(key);
    });
  }

  [[nodiscard]] SOFTLOCK_INLINE bool can_drop(const Set& range) const {
    return board_.directed && graph_.may_drop_from(range);
  }

  /// The nodes of `range` from which none of the `exits` can be reached.
  [[nodiscard]] SOFTLOCK_INLINE Set stranded(const Set& range, const Set& exits) const {
    if (can_drop(range)) return range - reach<backward>(graph_, exits, range | exits);
    return exits ? graph_.none() : range | graph_.none();
  }

  SOFTLOCK_INLINE void find_home(Flood<Graph, backward>& home, const Set& range) const {
    if (can_drop(range)) {
      // The short cut below leaves out the nodes around home, so a flood that follows it starts over.
      if (home.inside.count() == home.rim.count()) home.inside -= home.rim;
      home.grow(graph_, range);
    } else {
      home.inside = range;
      home.rim = range;
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE Set enterable(const Access<Graph>& access, const Set& used) const {
    return floor_ | access.open | access.payable | (board_.collapsing() - used);
  }

  /// The doors that a move may lead into, although the player cannot open them.
  [[nodiscard]] SOFTLOCK_INLINE Set credit() const {
    return follows(Tactic::spendthrift) ? guide_->creditable | graph_.none() : graph_.none();
  }

  /// The player came from a tile that has just collapsed, so any step from here collapses this one too.
  SOFTLOCK_PART void leave_bridge(u32 bridge, const Access<Graph>& access, const Set& used) {
    const Set open = enterable(access, used);
    const Set allowed = open | credit();
    bool moved = false;
    for (u32 side = 0; side < board_.sides; ++side) {
      const u32 to = board_.to(bridge)[side];
      if (allowed.has(to)) frontier_.push(0, to);
      moved |= open.has(to);
    }
    if (!moved) lose(used);
  }

  /// Adds the moves across collapsing tiles. Returns nodes such that those who can reach one have such a
  /// move.
  SOFTLOCK_PART Set cross_bridges(Passed bridges, Passed home, Passed range, const Access<Graph>& access,
                                  Passed used) {
    // A crossing to where the player can already go only wastes the tile. That is tried last, and only while
    // a dead end is still being looked for.
    Set movers = graph_.none();
    const Set away = graph_.every() - home;
    if (!stuck_) {
      bridges.for_each([&](u32 node) {
        // A tile with every side at home will never be needed.
        if (!has_side_in(board_, node, away) && !board_.entangled) return;
        const u32 outs = sides_in(board_, range, board_.to(node));
        cross(node, range, outs, outs, movers);
      });
    }
    const Set elsewhere = enterable(access, used) - range;
    const Set allowed = elsewhere | (credit() - range);
    bridges.for_each([&](u32 node) {
      if (SOFTLOCK_RARELY(board_.entangled)) step_on_for_good(node, range, movers);
      const Node* const to = board_.to(node);
      const u32 real_outs = sides_in(board_, elsewhere, to);
      const u32 outs = follows(Tactic::spendthrift) ? sides_in(board_, allowed, to) : real_outs;
      cross(node, range, outs, real_outs, movers);
    });
    return movers;
  }

  /// Adds the crossings from `range` to the sides `outs`, and notes who can cross to one of `real_outs`.
  SOFTLOCK_INLINE void cross(u32 bridge, const Set& range, u32 outs, u32 real_outs, Set& movers) {
    const u32 ins = sides_in(board_, range, board_.from(bridge));
    push_crossings(bridge, crossable(ins, outs));
    for (u32 sides = crossable(real_outs, ins); sides != 0; sides &= sides - 1)
      movers.add(board_.from(bridge)[lowest_bit(sides)]);
  }

  /// To step onto a collapsing tile with no step back is a move, even if no way leads on.
  SOFTLOCK_INLINE void step_on_for_good(u32 bridge, const Set& range, Set& movers) {
    bool any = false;
    for (u32 side = 0; side < board_.sides; ++side) {
      if (board_.to(bridge)[side] != 0 || !range.has(board_.from(bridge)[side])) continue;
      movers.add(board_.from(bridge)[side]);
      any = true;
    }
    if (any) frontier_.push(0, bridge);
  }

  SOFTLOCK_INLINE void push_crossings(u32 node, u32 sides) {
    for (u32 last = 0; sides != 0; sides &= sides - 1) {
      const u32 to = board_.to(node)[lowest_bit(sides)];
      if (to != last) frontier_.push(node, to);
      last = to;
    }
  }

  const Board<Graph>& board_;
  const Graph& graph_;
  Frontier<Graph> frontier_;
  Set floor_;  ///< The nodes that are never shut.
  Set sought_;
  Set entered_;
  Set barred_;  ///< Locks that are known never to open.
  u32 budget_;
  u32 hopeful_ = 0;   ///< How many tests in a row by seems_lost() have found a way on.
  u32 unlooked_ = 0;  ///< How many states are to pass before the next such test.
  Quest quest_;
  bool careless_;  ///< Whether the player of the current state is.
  bool seeks_win_;
  bool seeks_stuck_;
  bool won_;  ///< Set from the start if it is not sought, as is the next.
  bool stuck_;
  bool unsure_ = false;  ///< A spendthrift may have stood for a player who gets stuck.
  bool touring_ = false;
  Log log_;
  Guide<Graph>* guide_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
