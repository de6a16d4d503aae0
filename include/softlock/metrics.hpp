#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "softlock/legend.hpp"

namespace softlock {

/// A set of metrics, one bit each. docs/metrics.md defines them.
using MetricSet = std::uint32_t;

namespace metric {
inline constexpr MetricSet steps = 1U << 0;
inline constexpr MetricSet progress = 1U << 1;
inline constexpr MetricSet regions = 1U << 2;
inline constexpr MetricSet zones = 1U << 3;
inline constexpr MetricSet path = 1U << 4;
inline constexpr MetricSet diameter = 1U << 5;
inline constexpr MetricSet edits = 1U << 6;

inline constexpr MetricSet defaults = regions | zones | steps | progress;
inline constexpr MetricSet built_in = defaults | path | diameter | edits;

/// The bits of a legend's own metrics, in its order. As a whole, it stands for as many as the legend has.
inline constexpr unsigned first_own_bit = 8;
inline constexpr MetricSet own = ~MetricSet{0} << first_own_bit;
}  // namespace metric

/// The name of the built-in metric at each bit.
inline constexpr std::array<std::string_view, 7> metric_names = {"steps", "progress", "regions", "zones",
                                                                 "path",  "diameter", "edits"};

inline constexpr std::size_t max_own_metrics = 32 - metric::first_own_bit;

inline constexpr std::int32_t no_steps = -1;

/// One level's scores. Those that were not asked for, and all of an invalid level's, have the values here.
struct Metrics {
  std::uint32_t regions = 0;      ///< The regions of all tiles but wall and deadly ones.
  std::uint32_t zones = 0;        ///< The regions of floor, with the keys and the like on it.
  std::int32_t steps = no_steps;  ///< Of the shortest winning play. no_steps if there is none, or undecided.
  MetricSet undecided = 0;        ///< The metrics that outran the budget.
  /// The share of the tiles other than wall and deadly ones that some play enters. NaN if undecided.
  double progress = std::numeric_limits<double>::quiet_NaN();
  std::int32_t path = -1;      ///< The longest path that a double sweep of each region finds.
  std::int32_t diameter = -1;  ///< The greatest distance between two tiles of one region. -1 if undecided.
  std::int32_t edits = -1;     ///< How many edits Validator::repair makes. -1 if it finds no repair.
  std::array<std::int32_t, max_own_metrics> own{};  ///< In the order of LegendSpec::metrics.
};

/// Reads a comma-separated list of metric names. "default", "own" and "all" stand for metric::defaults, the
/// legend's own metrics and every metric. Throws bad_option for an unknown name.
MetricSet parse_metrics(std::string_view names, const Legend& legend = {});

struct NamedMetric {
  MetricSet bit = 0;
  std::string_view name{};  ///< It lasts as long as the legend.
};

/// Each metric of a set, in the order of the fields of a record.
std::vector<NamedMetric> each_metric(MetricSet metrics, const Legend& legend);

/// The value of one metric of a valid level. It is NaN where a record has null.
double value_of(const Metrics& metrics, MetricSet bit);

/// The names of the metrics that are undecided.
std::vector<std::string_view> names_of_undecided(const Metrics& metrics);

}  // namespace softlock
