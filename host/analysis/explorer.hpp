// What the plays of one level can do. Each answer is worked out when it is first asked for.
#pragma once

#include "host/analysis/chart.hpp"
#include "host/analysis/shortest.hpp"
#include "softlock/metrics.hpp"

namespace softlock::detail {

class Explorer {
 public:
  /// The level must be valid.
  Explorer(Validator& validator, Level level);

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] std::optional<u32> start() const { return start_; }
  Wave& wave() { return wave_; }

  /// These need a start. Where the budget runs out, the truth lies between the two.
  const Wave& surely_entered() { return flood(false); }
  const Wave& possibly_entered() { return flood(true); }
  bool entered_is_decided();

  /// Finds the shortest win, if it has fewer than `limit` steps. If the caller is `certain` that there is
  /// one, no budget applies.
  Shortest shortest_win(u32 limit = ~u32{0}, bool certain = false);

  /// Fills in those of metric::defaults that are asked for, with their bits of `undecided`, and returns the
  /// shortest win if it looked for one. It leaves `regions` and `zones` alone if the level is a plain walk.
  std::vector<u32> measure(Metrics& metrics, MetricSet asked = metric::defaults);

  /// Sets each tile that some play enters to 1, or to -1 if that is undecided.
  void mark_entered(std::span<std::int8_t> tiles);

 private:
  const Wave& flood(bool hopeful);
  void count_regions(Metrics& metrics, MetricSet asked) const;
  bool enters_a_goal(const Wave& wave) const;

  Validator& validator_;
  Level level_;
  Wave wave_;
  std::optional<u32> start_;
  bool has_gates_;
  std::optional<Chart> chart_;
  std::optional<Tour> tour_;
};

}  // namespace softlock::detail
