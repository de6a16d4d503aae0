// Breadth-first search over any places, one at a time. wave.hpp describes its calls.
#pragma once

#include "host/analysis/level.hpp"
#include "host/analysis/onward.hpp"

namespace softlock::detail {

class PlaceWave {
 public:
  explicit PlaceWave(const Level& level);

  [[nodiscard]] const std::vector<u32>& features() const { return features_; }

  template <bool Backward, class Arrive>
  u32 spread(std::span<const u32> seeds, Arrive arrive) {
    begin(seeds);
    u32 last = no_place;
    for (size_t done = 0; last == no_place && (!passing_.empty() || done < queue_.size());) {
      const u32 index = passing_.empty() ? queue_[done++] : passing_.back();
      const u32 steps = visits_[index].steps + (passing_.empty() ? 1 : 0);
      if (!passing_.empty()) passing_.pop_back();
      level_.steps->for_each<Backward>(visits_[index].place, [&](u32 next, u32 direction) {
        if (last != no_place || seen_[next]) return;
        if (next == barred_place_ && (barred_sides_ >> (direction ^ 2) & 1) != 0) return;
        const Onward onward = arrive(next, steps);
        add({next, index, steps}, onward);
        if (onward == Onward::finish) last = next;
      });
    }
    return last;
  }

  void toggle_entrance(u32 place, u32 side) {
    barred_place_ = place;
    barred_sides_ ^= 1U << side;
  }

  [[nodiscard]] std::vector<u32> way_to(u32 place) const;
  [[nodiscard]] bool entered(u32 spot) const { return entered_[spot]; }
  [[nodiscard]] u32 entered_count() const { return entered_count_; }
  [[nodiscard]] u32 walkable_count() const { return walkable_; }
  [[nodiscard]] size_t effort() const { return visits_.size() / 2; }

 private:
  struct Visit {
    u32 place;
    u32 parent;  ///< Its index in `visits_`, or no_place for a seed.
    u32 steps;
  };

  void begin(std::span<const u32> seeds);
  void add(Visit visit, Onward onward);

  const Level& level_;
  std::vector<u32> features_;
  std::vector<Visit> visits_;
  std::vector<u32> queue_;     ///< The visits to go on from.
  std::vector<u32> passing_;   ///< Those that take no step to leave, and so go first.
  std::vector<bool> seen_;     ///< By place.
  std::vector<bool> entered_;  ///< By spot.
  u32 entered_count_ = 0;
  u32 walkable_ = 0;
  u32 barred_place_ = no_place;
  u32 barred_sides_ = 0;
};

}  // namespace softlock::detail
