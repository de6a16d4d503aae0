#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace softlock {

/// The metrics that take a search, one bit each.
namespace metric {
inline constexpr std::uint32_t steps = 1U << 0;
inline constexpr std::uint32_t progress = 1U << 1;
}  // namespace metric

/// The name of the metric at each bit.
inline constexpr std::array<std::string_view, 2> searched_metric_names = {"steps", "progress"};

inline constexpr std::int32_t no_steps = -1;

/// One level's scores. docs/metrics.md defines them. An invalid level has the values given here.
struct Metrics {
  std::uint32_t regions = 0;      ///< The 4-connected regions of all tiles but wall.
  std::uint32_t zones = 0;        ///< The 4-connected regions of floor, keys and starts.
  std::int32_t steps = no_steps;  ///< Of the shortest winning play. no_steps if there is none, or undecided.
  std::uint32_t undecided = 0;    ///< The metrics that outran the budget.
  /// The share of the tiles other than wall that some play enters. NaN if undecided.
  double progress = std::numeric_limits<double>::quiet_NaN();
};

/// The names of the metrics that are undecided.
std::vector<std::string_view> names_of_undecided(const Metrics& metrics);

}  // namespace softlock
