#include "host/analysis/estimate.hpp"

#include <bitset>
#include <utility>

namespace softlock::detail {
namespace {

constexpr size_t most_musts = 64;
constexpr size_t least_musts = 3;  // With fewer, trying every order is quicker than making the table.
constexpr size_t most_toured = 12;
constexpr u64 most_work = u64{1} << 23;

/// Finds the keys that every win collects, as far as floods that ignore most locks can tell.
class Necessities {
 public:
  Necessities(const Level& level, Wave& wave, u32 start, const KeyTally& supply, u64& work)
      : level_(level), wave_(wave), start_(start), supply_(supply), work_(work) {}

  /// Returns indices into Wave::features(). Keys of the kinds that a lock wants all at once come first.
  std::vector<u32> find() {
    for (u32 kind = code::first_key; kind < level_.legend.first_extra; ++kind) {
      if (supply_[kind] != 0 && is_needed_at_once(kind)) add_keys(kind);
    }
    if (keys_.size() < least_musts) return {};
    for (u32 kind = code::first_key; kind < level_.legend.first_extra; ++kind) {
      if (supply_[kind] != 0 && !added_[kind] && is_used_up(kind)) add_keys(kind);
    }
    return keys_;
  }

 private:
  void add_keys(u32 kind) {
    added_.set(kind);
    const std::vector<u32>& features = wave_.features();
    for (u32 i = 0; i < features.size() && keys_.size() < most_musts; ++i) {
      if (level_.meaning(features[i]).like == kind) keys_.push_back(i);
    }
  }

  /// Whether a player who never enters what is `shut` surely misses every goal, or a key that is needed.
  template <class Shut>
  bool cannot_avoid(Shut shut) {
    if (work_ >= most_work) return false;
    bool wins = false;
    wave_.spread(start_, [&](u32 place, u32) {
      if (shut(place)) return Onward::refuse;
      wins |= level_.role(place) == Role::goal;
      return level_.role(place) == Role::goal ? Onward::halt : Onward::pass;
    });
    work_ += wave_.effort();
    const auto is_entered = [&](u32 key) { return wave_.entered(level_.spot_of(wave_.features()[key])); };
    return !wins || !std::ranges::all_of(keys_, is_entered);
  }

  bool is_needed_at_once(u32 kind) {
    const auto spares_one = [&](const LockTerm& term) {
      return term.key != kind || keys_needed(term, supply_[kind]) < supply_[kind];
    };
    return cannot_avoid(
        [&](u32 place) { return !is_met(level_.legend.terms, level_.meaning(place), false, spares_one); });
  }

  /// Whether the doors that cannot be avoided cost every small key of a kind.
  bool is_used_up(u32 kind) {
    const std::vector<u32>& features = wave_.features();
    const std::vector<u32> things = level_.things_at(features);
    u64 cost = 0;
    for (size_t i = 0; i < features.size(); ++i) {
      const FlatTile& door = level_.meaning(features[i]);
      if (!door.spent || door.master || door.key != kind || things[i] != level_.spot_of(features[i]))
        continue;
      const auto is_it = [&](u32 place) {
        return level_.is_locked(place) && things[index_in(features, place)] == things[i];
      };
      if (cannot_avoid(is_it)) cost += door.count;
    }
    return cost >= supply_[kind] + level_.legend.tiles[kind].held;
  }

  const Level& level_;
  Wave& wave_;
  u32 start_;
  const KeyTally& supply_;
  u64& work_;
  std::bitset<256> added_;
  std::vector<u32> keys_;
};

}  // namespace

Estimate::Estimate(const Level& level, Wave& wave, u32 start, const KeyTally& supply, u64& work) {
  const std::vector<u32>& features = wave.features();
  const auto distances_to = [&](std::span<const u32> seeds) {
    std::vector<u32> distances(features.size(), too_far);
    for (const u32 seed : seeds) distances[index_in(features, seed)] = 0;
    wave.spread<true>(seeds, [&](u32 place, u32 steps) {
      if (level.role(place) == Role::goal) return Onward::refuse;
      // Going backward, the wave counts a step for leaving the seed, and none for leaving the place.
      const u32 excess = level.is_passing(place) && !level.is_passing(seeds.front()) ? 1 : 0;
      if (is_thing(level.meaning(place))) distances[index_in(features, place)] = steps - excess;
      return Onward::pass;
    });
    work += wave.effort() + features.size() / 8;
    return distances;
  };
  std::vector<u32> goals;
  std::ranges::copy_if(features, std::back_inserter(goals),
                       [&](u32 place) { return level.role(place) == Role::goal; });
  to_goal_ = distances_to(goals);

  if (level.steps && level.steps->places.planes.size() != 1) return;  // A key may stand at several places.
  const auto is_key = [&](u32 place) { return level.role(place) == Role::key; };
  if (std::cmp_less(std::ranges::count_if(features, is_key), least_musts)) return;
  musts_ = Necessities(level, wave, start, supply, work).find();
  while (to_must_.size() < musts_.size() && work < most_work) {
    to_must_.push_back(distances_to(std::span(&features[musts_[to_must_.size()]], 1)));
  }
  musts_.resize(to_must_.size());
  plan_tours(work);
}

// Held and Karp's table, for the travelling salesman.
void Estimate::plan_tours(u64& work) {
  toured_ = static_cast<u32>(std::min(musts_.size(), most_toured));
  tours_.assign(toured_ << toured_, too_far);
  for (u32 set = 1; set < 1U << toured_; ++set) {
    for_each_bit(set, [&](u32 first) {
      const u32 rest = set ^ 1U << first;
      u32& best = tours_[set * toured_ + first];
      if (rest == 0) best = to_goal_[musts_[first]];
      for_each_bit(rest, [&](u32 next) {
        best = std::min(best, to_must_[next][musts_[first]] + tours_[rest * toured_ + next]);
      });
    });
  }
  work += tours_.size();
}

// A way through all the owed keys is a spanning tree of them, so it is no shorter than the least one (Prim's
// algorithm), and a step from one of them to a goal follows.
void Estimate::owe(u64 musts) {
  if (std::exchange(owed_, musts) == musts || musts == 0) return;
  std::array<u32, most_musts> gap{};
  gap.fill(too_far);
  u64 tree = 0;
  u32 last_leg = too_far;
  for (u32 joined = lowest_bit(musts);; tree += gap[joined]) {
    last_leg = std::min(last_leg, to_goal_[musts_[joined]]);
    musts ^= bit(joined);
    if (musts == 0) break;
    u32 nearest = lowest_bit(musts);
    for (u64 rest = musts; rest != 0; rest &= rest - 1) {
      const u32 i = lowest_bit(rest);
      gap[i] = std::min({gap[i], to_must_[i][musts_[joined]], to_must_[joined][musts_[i]]});
      if (gap[i] < gap[nearest]) nearest = i;
    }
    joined = nearest;
  }
  after_first_ = static_cast<u32>(std::min<u64>(tree + last_leg, too_far));
}

u32 Estimate::from(u32 feature) const {
  if (owed_ == 0) return to_goal_[feature];
  u32 nearest = too_far;
  u32 longest = 0;
  for (u64 rest = owed_; rest != 0; rest &= rest - 1) {
    const u32 i = lowest_bit(rest);
    nearest = std::min(nearest, to_must_[i][feature]);
    longest = std::max(longest, to_must_[i][feature] + to_goal_[musts_[i]]);
  }
  const u64 set = owed_ & low_bits(toured_);
  u32 tour = set == 0 ? 0 : too_far;
  for_each_bit(set, [&](u32 i) { tour = std::min(tour, to_must_[i][feature] + tours_[set * toured_ + i]); });
  return std::max({longest, nearest + after_first_, tour});
}

}  // namespace softlock::detail
