// A* over the tiles at which something happens, the *stops*, with waves for the distances between them.
//
// A shortest play never steps onto a collapsing tile and straight back, so it enters each at most once. Most
// plays keep to that unasked. Collapsing tiles therefore begin as floor, and one becomes a stop, with a bit
// in every state, only after a shortest play has been seen to enter it twice.
#include "host/analysis/shortest.hpp"

#include <queue>
#include <string>
#include <unordered_map>

#include "host/analysis/estimate.hpp"

namespace softlock::detail {
namespace {

// The budget is in states. So that it bounds the time too, other work counts as a part of a state.
constexpr u64 state_work = 4096;
constexpr u64 leg_work = 128;

class ShortestWin {
 public:
  ShortestWin(const Level& level, Wave& wave, u32 start, u32 budget, u32 limit)
      : level_(level),
        wave_(wave),
        features_(wave.features()),
        start_(start),
        limit_(limit),
        allowance_(budget * state_work),
        supply_(count_features(level, wave)),
        estimate_(level, wave, supply_, work_) {
    choose_stops();
  }

  Shortest run() {
    for (;;) {
      const std::optional<Candidate> win = search();
      if (!win) return {work_ <= allowance_, {}};
      std::vector<u32> way = walk_out(*win);
      if (!stop_at_reused_bridges(way)) return {true, std::move(way)};
    }
  }

 private:
  /// A stop, the keys in hand of each kind that matters, and a bit for each stop that is used up.
  using State = std::u32string;

  struct Leg {
    u32 stop;
    u32 steps;
  };

  struct Stop {
    u32 feature;
    u32 flag;  ///< Its bit in a state. The tiles of one door share theirs.
    std::optional<std::vector<Leg>> legs{};
  };

  struct Visit {
    const State* state;
    u32 parent;
  };

  struct Candidate {
    u32 bound;
    u32 steps;
    u32 parent;
    u32 stop;

    /// Whether it comes later. The order is total, so every standard library searches alike.
    bool operator<(const Candidate& other) const {
      return std::tie(other.bound, steps, parent, stop) <
             std::tie(bound, other.steps, other.parent, other.stop);
    }
  };

  static KeyTally count_features(const Level& level, const Wave& wave) {
    KeyTally counts{};
    for (const u32 tile : wave.features()) ++counts[level.codes[tile]];
    return counts;
  }

  [[nodiscard]] u32 tile_of(u32 stop) const { return stop == 0 ? start_ : features_[stops_[stop].feature]; }

  void add_stop(u32 feature) {
    stop_at_[feature] = static_cast<u32>(stops_.size());
    stops_.push_back({feature, stop_at_[feature]});
  }

  void choose_stops() {
    const FlatLegend& legend = level_.legend;
    for (u32 lock = legend.first_door; lock < legend.tile_count; ++lock) {
      if (supply_[lock] == 0) continue;
      for (const LockTerm& term : terms_of(legend, static_cast<TileCode>(lock))) {
        if (slot_[term.key] == 0) slot_[term.key] = first_flag_++;
        enough_[term.key] =
            std::max(enough_[term.key], legend.tiles[lock].spent ? all_keys : keys_needed(term, supply_));
      }
    }
    stop_at_.assign(features_.size(), 0);
    stops_.push_back({no_tile, 0});
    for (u32 i = 0; i < features_.size(); ++i) {
      const u32 tile = features_[i];
      if (level_.is_locked(tile) || level_.role(tile) == Role::goal || slot_[level_.codes[tile]] != 0)
        add_stop(i);
    }
    for (u32 stop = 1; stop < stops_.size(); ++stop) join_door(stop);
  }

  void join_door(u32 first) {
    const u32 origin = tile_of(first);
    if (stops_[first].flag != first || !level_.is_locked(origin) || !level_.meaning(origin).spent) return;
    level_.spread_over_like({origin}, [&](u32 tile) {
      return std::exchange(stops_[stop_at_[index_in(features_, tile)]].flag, first) != first;
    });
  }

  [[nodiscard]] u32 stop_on(u32 tile) const {
    return is_one_way(level_.codes[tile]) ? 0 : stop_at_[index_in(features_, tile)];
  }

  const std::vector<Leg>& legs_from(u32 stop) {
    std::optional<std::vector<Leg>>& legs = stops_[stop].legs;
    if (legs) return *legs;
    legs.emplace();
    wave_.spread(tile_of(stop), [&](u32 tile, u32 steps) {
      const u32 next = stop_on(tile);
      if (next == 0) return Onward::pass;
      legs->push_back({next, steps});
      return Onward::halt;
    });
    work_ += wave_.effort();
    return *legs;
  }

  [[nodiscard]] bool is_used(const State& state, u32 stop) const {
    return (state[first_flag_ + stops_[stop].flag / 32] >> stops_[stop].flag % 32 & 1) != 0;
  }
  void use(State& state, u32 stop) const {
    state[first_flag_ + stops_[stop].flag / 32] |= 1U << stops_[stop].flag % 32;
  }

  [[nodiscard]] bool can_enter(const State& state, u32 stop) const {
    const TileCode code = level_.codes[tile_of(stop)];
    if (is_used(state, stop)) return code != code::collapsing;
    return any_alternative(level_.legend, code, [&](const LockTerm& term) {
      return state[slot_[term.key]] >= keys_needed(term, supply_);
    });
  }

  void enter(State& state, u32 stop) {
    state[0] = stop;
    const u32 tile = tile_of(stop);
    const TileCode code = level_.codes[tile];
    if (stop == 0 || is_used(state, stop) || (level_.is_locked(tile) && !level_.meaning(tile).spent)) return;
    use(state, stop);
    for (const LockTerm& term : terms_of(level_.legend, code)) state[slot_[term.key]] -= term.count;
    if (level_.role(tile) != Role::key || ++state[slot_[code]] < enough_[code]) return;
    // More of this kind would open nothing, so it no longer matters which ones were taken.
    for (u32 other = 1; other < stops_.size(); ++other) {
      if (level_.codes[tile_of(other)] == code) use(state, other);
    }
    work_ += stops_.size() / 8;
  }

  void owe_keys(const State& state) {
    u64 owed = 0;
    for (u32 i = 0; i < estimate_.musts().size(); ++i) {
      if (!is_used(state, stop_at_[estimate_.musts()[i]])) owed |= bit(i);
    }
    estimate_.owe(owed);
  }

  std::optional<Candidate> search() {
    fewest_steps_.clear();
    visits_.clear();
    std::priority_queue<Candidate> queue;
    queue.push({0, 0, 0, 0});
    State state(first_flag_ + ceil_div(stops_.size(), 32), 0);
    while (!queue.empty()) {
      const Candidate next = queue.top();
      queue.pop();
      if (level_.role(tile_of(next.stop)) == Role::goal) return next;
      if (next.stop != 0) state = *visits_[next.parent].state;
      enter(state, next.stop);
      const auto [known, is_new] = fewest_steps_.try_emplace(state, next.steps);
      if (!is_new && known->second <= next.steps) continue;
      known->second = next.steps;
      work_ += state_work + state.size() * 8;
      if (work_ > allowance_) return std::nullopt;

      const auto visit = static_cast<u32>(visits_.size());
      visits_.push_back({&known->first, next.parent});
      owe_keys(state);
      for (const Leg leg : legs_from(next.stop)) {
        if (!can_enter(state, leg.stop)) continue;
        const u32 left = estimate_.from(stops_[leg.stop].feature);
        const u64 bound = u64{next.steps} + leg.steps + left;
        if (left >= too_far || bound >= limit_) continue;
        queue.push({static_cast<u32>(bound), next.steps + leg.steps, visit, leg.stop});
        work_ += leg_work;
      }
    }
    work_ = 0;  // Settled, whatever the last expansion cost.
    return std::nullopt;
  }

  std::vector<u32> walk_out(const Candidate& win) {
    std::vector<u32> stops = {win.stop};
    for (u32 visit = win.parent; visit != 0; visit = visits_[visit].parent)
      stops.push_back(visits_[visit].state->front());
    std::vector<u32> way;
    for (u32 here = start_; !stops.empty(); stops.pop_back()) {
      here = wave_.spread(here, [&](u32 tile, u32) {
        const u32 stop = stop_on(tile);
        return stop == 0 ? Onward::pass : stop == stops.back() ? Onward::finish : Onward::halt;
      });
      work_ += wave_.effort();
      std::ranges::copy(wave_.way_to(here), std::back_inserter(way));
    }
    return way;
  }

  bool stop_at_reused_bridges(const std::vector<u32>& way) {
    std::vector<u32> bridges;
    std::ranges::copy_if(way, std::back_inserter(bridges),
                         [&](u32 tile) { return level_.codes[tile] == code::collapsing; });
    std::ranges::sort(bridges);
    const size_t before = stops_.size();
    for (size_t i = 1; i < bridges.size(); ++i) {
      if (bridges[i] == bridges[i - 1] && stop_on(bridges[i]) == 0) add_stop(index_in(features_, bridges[i]));
    }
    for (Stop& stop : stops_) stop.legs.reset();
    return stops_.size() != before;
  }

  const Level& level_;
  Wave& wave_;
  const std::vector<u32>& features_;
  u32 start_;
  u32 limit_;
  u64 allowance_;
  u64 work_ = 0;
  KeyTally supply_;
  Estimate estimate_;
  KeyTally slot_{};    ///< Where a state counts each kind of key, or 0 if no lock here names it.
  KeyTally enough_{};  ///< The most of each kind that can be of use.
  u32 first_flag_ = 1;
  std::vector<Stop> stops_;   ///< The start is stop 0.
  std::vector<u32> stop_at_;  ///< By feature: its stop, or 0 for none.
  std::unordered_map<State, u32> fewest_steps_;
  std::vector<Visit> visits_;
};

}  // namespace

Shortest find_shortest_win(const Level& level, Wave& wave, u32 start, u32 budget, u32 limit) {
  return ShortestWin(level, wave, start, budget, std::min<u32>(limit, INT32_MAX)).run();
}

}  // namespace softlock::detail
