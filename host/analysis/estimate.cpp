#include "host/analysis/estimate.hpp"

#include <bitset>

namespace softlock::detail {
namespace {

constexpr size_t most_musts = 64;
constexpr size_t least_musts = 3;  // Fewer can be tried in every order sooner than they can be measured.
constexpr u64 most_work = u64{1} << 23;

/// The kinds of which every goal needs every key.
std::bitset<256> kinds_needed_in_full(const Level& level, std::span<const u32> goals,
                                      const KeyTally& supply) {
  std::bitset<256> locks;
  for (const u32 goal : goals) locks.set(level.code(goal));
  std::bitset<256> kinds;
  for (u32 kind = code::first_key; kind < level.legend.first_extra; ++kind) {
    const auto spares_one = [&](const LockTerm& term) {
      return term.key != kind || keys_needed(term, supply[kind]) < supply[kind];
    };
    kinds[kind] = supply[kind] != 0;
    for (u32 lock = 0; lock < level.legend.tile_count && kinds[kind]; ++lock) {
      kinds[kind] = !locks[lock] || !is_met(level.legend.terms, level.legend.tiles[lock], false, spares_one);
    }
  }
  return kinds;
}

}  // namespace

Estimate::Estimate(const Level& level, Wave& wave, const KeyTally& supply, u64& work) {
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
  const std::bitset<256> kinds = kinds_needed_in_full(level, goals, supply);
  for (u32 i = 0; i < features.size() && musts_.size() < most_musts; ++i) {
    if (kinds[level.meaning(features[i]).like]) musts_.push_back(i);
  }
  if (musts_.size() < least_musts) musts_.clear();
  while (to_must_.size() < musts_.size() && work < most_work) {
    to_must_.push_back(distances_to(std::span(&features[musts_[to_must_.size()]], 1)));
  }
  musts_.resize(to_must_.size());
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
  return std::max(longest, nearest + after_first_);
}

}  // namespace softlock::detail
