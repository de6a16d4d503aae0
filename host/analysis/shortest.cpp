// A* over the places at which something happens, the *stops*, with waves for the distances between them.
//
// A shortest play never steps onto a collapsing tile and straight back, so it enters each at most once. Most
// plays keep to that unasked. Collapsing tiles therefore begin as floor, and one becomes a stop, with a bit
// in every state, only after a shortest play has been seen to enter it twice.
#include "host/analysis/shortest.hpp"

#include <queue>
#include <unordered_map>

#include "host/analysis/estimate.hpp"

namespace softlock::detail {
namespace {

// The budget is in states. So that it bounds the time too, other work counts as a part of a state.
constexpr u64 state_work = 4096;
constexpr u64 leg_work = 128;

// With this many needed keys or fewer, their tour guides the search so well that states are charged less, and
// it goes on for longer.
constexpr size_t few_musts = 24;
constexpr u64 toured_discount = 12;

class ShortestWin {
 public:
  ShortestWin(const Level& level, Wave& wave, u32 start, u32 budget, u32 limit)
      : level_(level),
        wave_(wave),
        features_(wave.features()),
        start_(start),
        limit_(limit),
        allowance_(budget * state_work),
        things_(level.things_at(features_)),
        supply_(count_things()),
        estimate_(level, wave, start, supply_, work_),
        discount_(estimate_.musts().empty() || estimate_.musts().size() > few_musts ? 1 : toured_discount) {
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
  using State = std::vector<u64>;

  struct Hash {
    size_t operator()(const State& state) const {
      u64 mixed = 0;
      for (const u64 word : state) mixed = scramble(mixed ^ word);
      return mixed;
    }
  };

  struct Leg {
    u32 stop;
    u32 steps;
  };

  struct Stop {
    u32 feature;
    u32 flag;  ///< Its bit in a state. The places of one thing share theirs.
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

  /// The keys of each kind, and some count for each lock that the level has.
  [[nodiscard]] KeyTally count_things() const {
    KeyTally counts{};
    for (size_t i = 0; i < features_.size(); ++i) {
      const FlatTile& meaning = level_.meaning(features_[i]);
      const u32 first_place = level_.steps ? level_.steps->places.place_at(things_[i]) : things_[i];
      if (features_[i] == first_place) counts[meaning.like] += meaning.role == Role::key ? meaning.count : 1;
    }
    return counts;
  }

  [[nodiscard]] u32 place_of(u32 stop) const { return stop == 0 ? start_ : features_[stops_[stop].feature]; }

  void add_stop(u32 feature) {
    stop_at_[feature] = static_cast<u32>(stops_.size());
    stops_.push_back({feature, flags_.try_emplace(things_[feature], stop_at_[feature]).first->second});
  }

  void choose_stops() {
    const FlatLegend& legend = level_.legend;
    for (u32 lock = legend.first_door; lock < legend.tile_count; ++lock) {
      if (supply_[lock] == 0) continue;
      for (const LockTerm& term : terms_of(legend, static_cast<TileCode>(lock))) {
        if (slot_[term.key] == 0) slot_[term.key] = first_flag_++;
        enough_[term.key] =
            std::max(enough_[term.key], term.spent ? ~u64{0} : keys_needed(term, supply_[term.key]));
      }
    }
    stop_at_.assign(features_.size(), 0);
    stops_.push_back({no_tile, 0});
    for (u32 i = 0; i < features_.size(); ++i) {
      const u32 place = features_[i];
      if (level_.is_locked(place) || level_.role(place) == Role::goal ||
          slot_[level_.meaning(place).like] != 0)
        add_stop(i);
    }
  }

  [[nodiscard]] u32 stop_on(u32 place) const {
    return is_thing(level_.meaning(place)) ? stop_at_[index_in(features_, place)] : 0;
  }

  const std::vector<Leg>& legs_from(u32 stop) {
    std::optional<std::vector<Leg>>& legs = stops_[stop].legs;
    if (legs) return *legs;
    legs.emplace();
    wave_.spread(place_of(stop), [&](u32 place, u32 steps) {
      const u32 next = stop_on(place);
      if (next == 0) return Onward::pass;
      legs->push_back({next, steps});
      return Onward::halt;
    });
    work_ += wave_.effort();
    return *legs;
  }

  [[nodiscard]] bool is_used(const State& state, u32 stop) const {
    return (state[first_flag_ + stops_[stop].flag / 64] >> stops_[stop].flag % 64 & 1) != 0;
  }
  void use(State& state, u32 stop) const {
    state[first_flag_ + stops_[stop].flag / 64] |= bit(stops_[stop].flag % 64);
  }

  /// A state counts the keys of a spent kind that are in hand, and those of a kept kind that have been found.
  [[nodiscard]] bool meets(const State& state, const FlatTile& lock, bool for_free) const {
    return is_met(level_.legend.terms, lock, for_free, [&](const LockTerm& term) {
      return state[slot_[term.key]] >= (term.spent ? lock.count : keys_needed(term, supply_[term.key]));
    });
  }

  [[nodiscard]] bool can_enter(const State& state, u32 stop) const {
    const FlatTile& meaning = level_.meaning(place_of(stop));
    return is_used(state, stop) ? meaning.role != Role::collapsing : meets(state, meaning, false);
  }

  void enter(State& state, u32 stop) {
    state[0] = stop;
    const FlatTile& meaning = level_.meaning(place_of(stop));
    if (stop == 0 || is_used(state, stop) || (meaning.role == Role::door && meets(state, meaning, true)))
      return;
    use(state, stop);
    if (meaning.spent) state[slot_[meaning.key]] -= meaning.count;
    if (meaning.role != Role::key || (state[slot_[meaning.key]] += meaning.count) < enough_[meaning.key])
      return;
    // More of this kind would open nothing, so it no longer matters which ones were taken.
    state[slot_[meaning.key]] = enough_[meaning.key];
    for (u32 other = 1; other < stops_.size(); ++other) {
      if (level_.meaning(place_of(other)).like == meaning.key) use(state, other);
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
    State state(first_flag_ + ceil_div(stops_.size(), 64), 0);
    for (u32 kind = code::first_key; kind < level_.legend.first_extra; ++kind) {
      if (enough_[kind] == ~u64{0}) state[slot_[kind]] = level_.legend.tiles[kind].held;
    }
    while (!queue.empty()) {
      const Candidate next = queue.top();
      queue.pop();
      if (level_.role(place_of(next.stop)) == Role::goal) return next;
      if (next.stop != 0) state = *visits_[next.parent].state;
      enter(state, next.stop);
      const auto [known, is_new] = fewest_steps_.try_emplace(state, next.steps);
      if (!is_new && known->second <= next.steps) continue;
      known->second = next.steps;
      work_ += state_work / discount_ + state.size() * 16;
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
        work_ += leg_work / discount_;
      }
    }
    work_ = 0;  // Settled, whatever the last expansion cost.
    return std::nullopt;
  }

  std::vector<u32> walk_out(const Candidate& win) {
    std::vector<u32> stops = {win.stop};
    for (u32 visit = win.parent; visit != 0; visit = visits_[visit].parent)
      stops.push_back(static_cast<u32>(visits_[visit].state->front()));
    std::vector<u32> way = {start_};
    for (u32 here = start_; !stops.empty(); stops.pop_back()) {
      here = wave_.spread(here, [&](u32 place, u32) {
        const u32 stop = stop_on(place);
        return stop == 0 ? Onward::pass : stop == stops.back() ? Onward::finish : Onward::halt;
      });
      work_ += wave_.effort();
      std::ranges::copy(wave_.way_to(here), std::back_inserter(way));
    }
    return way;
  }

  bool stop_at_reused_bridges(const std::vector<u32>& way) {
    std::unordered_map<u32, u32> entries;  // By thing.
    for (const u32 place : way) {
      if (level_.code(place) == code::collapsing) ++entries[things_[index_in(features_, place)]];
    }
    const size_t before = stops_.size();
    for (u32 i = 0; i < features_.size() && !entries.empty(); ++i) {
      const auto found = entries.find(things_[i]);
      if (found != entries.end() && found->second > 1 && stop_at_[i] == 0) add_stop(i);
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
  std::vector<u32> things_;             ///< By feature: the first spot of its thing.
  std::unordered_map<u32, u32> flags_;  ///< By thing.
  KeyTally supply_;
  Estimate estimate_;
  u64 discount_;
  KeyTally slot_{};    ///< Where a state counts each kind of key, or 0 if no lock here names it.
  KeyTally enough_{};  ///< The most of each kind that can be of use.
  u32 first_flag_ = 1;
  std::vector<Stop> stops_;   ///< The start is stop 0.
  std::vector<u32> stop_at_;  ///< By feature: its stop, or 0 for none.
  std::unordered_map<State, u32, Hash> fewest_steps_;
  std::vector<Visit> visits_;
};

}  // namespace

Shortest find_shortest_win(const Level& level, Wave& wave, u32 start, u32 budget, u32 limit) {
  return ShortestWin(level, wave, start, budget, std::min<u32>(limit, INT32_MAX)).run();
}

}  // namespace softlock::detail
