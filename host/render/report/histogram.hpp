// The spread of each metric over a run, in memory that does not grow with it.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "softlock/metrics.hpp"
#include "softlock/verdict.hpp"

namespace softlock::report {

/// Bins begin at 0, and double in width whenever a value lies beyond the last.
struct Histogram {
  static constexpr std::size_t bin_count = 32;

  std::string name{};
  MetricSet bit = 0;
  bool is_share = false;  ///< Its values run from 0 to 1, in bins of 5%, with one more for exactly 1.
  unsigned log_width = 0;
  std::array<std::uint64_t, bin_count> bins{};
  std::uint64_t count = 0;
  std::uint64_t undecided = 0;
  double sum = 0;
  double least = 0;
  double most = 0;

  void add(double value);

  /// "7", "8-11", "35-40%".
  [[nodiscard]] std::string bin_name(std::size_t bin) const;
  [[nodiscard]] std::string value_name(double value) const;
};

struct MetricTally {
  MetricSet asked;
  std::vector<Histogram> metrics;

  MetricTally(MetricSet set, const Legend& legend);

  void add(std::span<const Verdict> verdicts, std::span<const Metrics> measured);

  /// A table for people, after a blank line.
  [[nodiscard]] std::string summarise() const;
};

}  // namespace softlock::report
