// A lower bound on the steps that a win still takes, from distances along routes, which ignore locks.
#pragma once

#include "host/analysis/wave.hpp"

namespace softlock::detail {

inline constexpr u32 too_far = 1U << 29;

class Estimate {
 public:
  /// Adds the waves' effort to `work`.
  Estimate(const Level& level, Wave& wave, u32 start, const KeyTally& supply, u64& work);

  /// The keys that every win collects, or as many of them as are worth the time.
  [[nodiscard]] const std::vector<u32>& musts() const { return musts_; }

  /// Sets which of those are still to be fetched, a bit each.
  void owe(u64 musts);

  /// For a player on a feature: see Wave::features().
  [[nodiscard]] u32 from(u32 feature) const;

 private:
  void plan_tours(u64& work);

  std::vector<u32> to_goal_;  ///< By feature.
  std::vector<u32> musts_;    ///< As features.
  std::vector<std::vector<u32>> to_must_;
  /// The first `toured_` of the musts have an exact table. For each set of them and each one in it, it has
  /// the fewest steps from that one, through the rest, to a goal.
  u32 toured_ = 0;
  std::vector<u32> tours_;
  u64 owed_ = 0;
  u32 after_first_ = 0;  ///< The steps left once the first owed key is reached.
};

}  // namespace softlock::detail
