// The rules of docs/rules.md and the metrics of docs/metrics.md, by brute force.
#pragma once

#include <cstddef>

#include "softlock/verdict.hpp"
#include "tests/reference/game.hpp"

namespace softlock::reference {

/// The truth about all eight rules, as far as it was found. `downstream` is never broken in the side view.
struct Answer {
  bool valid = true;
  Rules broken = 0;
  Rules too_big = 0;  ///< Rules that would take more positions than allowed. Nothing is known of them.
};

/// Visits every position of every play, up to about `max_positions`.
Answer judge(const Level& level, std::size_t max_positions);
Answer judge(const LegendSpec& legend, const Grid& grid, std::size_t max_positions);

struct Measures {
  std::uint32_t regions = 0;
  std::optional<int> steps{};
  double progress = 0;  ///< Of a room graph, the share of its rooms.
};

/// Empty if there are more than about `max_positions`.
std::optional<Measures> measure(const Level& level, std::size_t max_positions);

/// Numbers from 1, in row-major order, the regions that the grid's steps make of the tiles whose role is
/// `inside`. Other tiles get 0.
std::vector<std::uint32_t> label_regions(const Level& level, bool (*inside)(Role));

}  // namespace softlock::reference
