// A depth-first search of each lane's plays, all lanes in step, with no branch on any one level.
//
// A state is the player's *home*, the zones that they can walk to and back from, and the gates used: keys
// collected, doors opened and tiles collapsed. Each round finds one state's moves, and takes the next untried
// one. No state is remembered, so a lane that takes too many rounds is given up.
//
// A careless player picks a key up only when it is in the way, when a door at hand needs it, or when there is
// nothing else to do. Such a door may also need a key that was passed earlier. Picking that up then would
// have changed nothing else, so it is a move now.
#pragma once

#include "host/graph/lanes/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The first three members are truth values: not 0 in the lanes where they hold.
template <class V>
struct LaneOutcome {
  V won{0};
  V stuck{0};
  V given_up{0};
  V entered{0};           ///< The locks, keys and one-way tiles that some play has entered.
  V landings{0};          ///< The zones that a thorough player could cross a collapsing tile to.
  bool branched = false;  ///< Whether some lane of a vector went on from a state with moves to spare.
};

template <class V, bool Careless>
class LanePlay {
 public:
  SOFTLOCK_INLINE explicit LanePlay(const LaneGraph<V>& graph) : graph_(graph) {
    V bridge_edges(0);
    graph.each_bridge([&](const auto& bridge, size_t)
                          SOFTLOCK_LAMBDA { bridge_edges = bridge_edges | bridge.sides; });
    bridge_edges = bridge_edges & graph.edges;
    bridges_touch_ = any(bridge_edges);
    if (!bridges_touch_) return;
    against_arrows_ = graph.exits_of(graph.arrows) & bridge_edges;
    beside_bridges_ = graph.entered_from(bridge_edges);
  }

  /// Searches the lanes where `wanted` is not 0. With `win_is_enough`, a lane stops at its first win.
  SOFTLOCK_INLINE LaneOutcome<V> run(V wanted, bool win_is_enough) {
    Saved saved[depth - 1];  // As a member, it would push a GPU thread's whole state out of its registers.
    at_ = if_any(wanted, graph_.origin);
    for (u32 round = 0; round < most_rounds && any(at_); ++round) {
      const V settled = advance(saved);
      const V found = Careless        ? result_.stuck
                      : win_is_enough ? result_.won
                                      : if_any(result_.won, result_.stuck);
      take_next_move(settled);
      at_ = if_none(found | result_.given_up, at_);
    }
    result_.given_up = result_.given_up | at_;
    return result_;
  }

 private:
  static constexpr u32 most_rounds = 48;
  static constexpr u32 depth = 4;

  /// A state with its untried moves.
  struct Frame {
    V used{0};
    V home{0};
    V shut{0};   ///< The edges from a collapsing tile onto a gate that cannot be entered.
    V gates{0};  ///< Doors to pay for, keys to pick up and tiles to cross.
    V zones{0};  ///< Where to go by `via`. They are tried first.
    V via{0};    ///< The gate that the latest move used, if any.
    V passed{0};
    V tried{0};

    [[nodiscard]] SOFTLOCK_INLINE V moves() const { return gates | zones; }

    SOFTLOCK_INLINE void take(V test, const Frame& other) {
      used = choose(test, other.used, used);
      home = choose(test, other.home, home);
      shut = choose(test, other.shut, shut);
      gates = choose(test, other.gates, gates);
      zones = choose(test, other.zones, zones);
      via = choose(test, other.via, via);
      if constexpr (Careless) {
        passed = choose(test, other.passed, passed);
        tried = choose(test, other.tried, tried);
      }
    }
  };

  /// A single lane's frames under the top one. They begin undefined.
  union Saved {
    SOFTLOCK_INLINE Saved() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    Frame frame;
  };

  /// The zones that a collapsing tile can be crossed to. Crossing back into home only wastes it, which is
  /// worth trying if it leads elsewhere too.
  SOFTLOCK_INLINE static V crossings(const typename LaneGates<V>::Bridge& bridge, V home, V shut) {
    const V near = bridge.sides & home;
    const V far = bridge.sides ^ near;
    const V wasted = if_any(but_lowest(near) | (bridge.twice & near), if_any(far, lowest(near)));
    return if_any(near, without(far, shut) | wasted);
  }

  /// Looks at the current state, and pushes its moves. Returns 0 in a lane that must look again first, as its
  /// new keys have opened a door.
  SOFTLOCK_INLINE V advance(Saved* saved) {
    const LaneGraph<V>& graph = graph_;
    LaneAccess<V> access;
    if constexpr (Careless) {
      access = lane_access(graph, used_);
      used_ = used_ | access.open;
    }
    const V passable =
        graph.arrows | graph.starts | (Careless ? used_ & graph.keys : graph.keys) | (used_ & graph.doors);
    V ahead = at_;
    V behind = at_;
    graph.flood(passable, ahead, behind);
    const V home = at_ = ahead & behind;

    const LaneView<V> view = graph.view_from(home);
    const V at_hand = view.at_hand;
    const V leading_away = view.leading_away;
    V drops = view.drops;

    V settled = home;
    if constexpr (!Careless) {
      used_ = used_ | (at_hand & graph.keys);
      access = lane_access(graph, used_);
      settled = if_none(without(access.open, used_) & graph.doors & leading_away, home);
      used_ = used_ | access.open;
    }
    const V unlocked = used_ | access.payable;
    const V barred = without(graph.locked, unlocked);
    const V won = at_hand & without(graph.goals, barred);
    result_.won = result_.won | won;
    if constexpr (!Careless) result_.entered = result_.entered | (at_hand & (unlocked | graph.arrows));

    Frame state;
    state.used = used_;
    state.home = home;
    // To pay for a door that leads nowhere only wastes keys, which matters only if another lock needs them.
    const V unpaid = without(graph.spending, used_);
    const V worth_opening = graph.doors & (leading_away | if_any(but_lowest(unpaid), unpaid));
    state.gates = without(at_hand & access.payable & worth_opening, used_);
    if (bridges_touch_)
      state.shut = against_arrows_ | (graph.entries_of(barred | (used_ & graph.collapsing)) & graph.edges);
    graph.each_bridge([&](const auto& bridge, size_t) SOFTLOCK_LAMBDA {
      const V standing = without(bridge.gate, used_);
      const V ways = if_any(standing, crossings(bridge, home, state.shut));
      add_if(without(ways, V(pit_bit)), state.gates, standing);
      drops = drops | (ways & V(pit_bit));
      if constexpr (!Careless) {
        const V near = if_any(standing, bridge.sides & home);
        add_if(near, result_.landings,
               bridge.sides ^ if_none(but_lowest(near) | (bridge.twice & near), near));
      }
    });
    V can_go_on = won | drops | state.gates;
    if constexpr (Careless) {
      const V loose = without(at_hand & graph.keys, used_);
      const V needed = keys_named_by(graph, (at_hand | beside_bridges_) & barred & worth_opening);
      const V useful = loose & (needed | leading_away);
      state.passed = passed_ | loose;
      state.tried = tried_;
      const V pickups =
          useful | if_none(can_go_on | useful, lowest(loose)) | without(passed_ & needed, used_);
      state.gates = state.gates | without(pickups, tried_);
      can_go_on = can_go_on | loose;
    }
    result_.stuck = result_.stuck | (drops & V(pit_bit)) | if_none(can_go_on, settled);
    state.zones = without(drops, V(pit_bit));
    push(if_any(settled, state.moves()), state, saved);
    return settled;
  }

  /// The top of the stack is its first frame. A frame with no moves left is written over, or popped.
  SOFTLOCK_INLINE void push(V pushing, const Frame& state, Saved* saved) {
    if constexpr (is_single<V>) {
      Frame& top = stack_[0];
      if (!any(pushing | top.moves()) && saved_count_ != 0) top = saved[--saved_count_].frame;
      if (!any(pushing)) return;
      if (any(top.moves())) {
        if (saved_count_ == depth - 1) {
          result_.given_up = pushing;
        } else {
          saved[saved_count_++].frame = top;
        }
      }
      top = state;
    } else {
      push_lanes(pushing, state);
    }
  }

  SOFTLOCK_INLINE void push_lanes(V pushing, const Frame& state) {
    const V deepening = if_any(pushing, stack_[0].moves());
    if (any(deepening)) {
      result_.branched = true;
      add_if(deepening, result_.given_up, stack_[depth - 1].moves());
      SOFTLOCK_UNROLL
      for (u32 i = depth - 1; i > 0; --i) stack_[i].take(deepening, stack_[i - 1]);
    }
    stack_[0].take(pushing, state);
    const V popping = if_none(stack_[0].moves(), stack_[1].moves());
    if (any(popping)) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i + 1 < depth; ++i) stack_[i].take(popping, stack_[i + 1]);
      stack_[depth - 1].gates = if_none(popping, stack_[depth - 1].gates);
      stack_[depth - 1].zones = if_none(popping, stack_[depth - 1].zones);
    }
  }

  SOFTLOCK_INLINE void take_next_move(V settled) {
    Frame& top = stack_[0];
    const V gate = if_none(top.zones, if_any(settled, lowest(top.gates)));
    top.gates = top.gates ^ gate;
    top.via = choose(gate, gate, top.via);
    graph_.each_bridge([&](const auto& bridge, size_t) SOFTLOCK_LAMBDA {
      top.zones = top.zones | if_any(gate & bridge.gate, crossings(bridge, top.home, top.shut | V(pit_bit)));
    });
    const V zone = if_any(settled, lowest(top.zones));
    top.zones = top.zones ^ zone;
    at_ = choose(settled, choose(zone, zone, if_any(gate, top.home)), at_);
    used_ = choose(settled, top.used | top.via, used_);
    if constexpr (Careless) {
      // Whatever follows a key that is picked up later has been tried with the key picked up now.
      passed_ = top.passed;
      tried_ = top.tried;
      top.tried = top.tried | (gate & graph_.keys);
    }
  }

  const LaneGraph<V>& graph_;
  V at_{0};  ///< Some of home's zones, or 0 in a lane that has finished.
  V used_{0};
  V passed_{0};  ///< The keys that have been at hand.
  V tried_{0};   ///< Those that need not be picked up.
  V against_arrows_{0};
  V beside_bridges_{0};
  bool bridges_touch_;
  Frame stack_[is_single<V> ? 1 : depth];
  u32 saved_count_ = 0;
  LaneOutcome<V> result_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
