// The rules of docs/rules.md by brute force.
#pragma once

#include <cstddef>

#include "softlock/verdict.hpp"
#include "tests/reference/game.hpp"

namespace softlock::reference {

/// The truth about all eight rules, as far as it was found.
struct Answer {
  bool valid = true;
  Rules broken = 0;
  Rules too_big = 0;  ///< Rules that would take more positions than allowed. Nothing is known of them.
};

/// Visits every position of every play, up to about `max_positions`.
Answer judge(const LegendSpec& legend, const Grid& grid, std::size_t max_positions);

/// Numbers from 1, in row-major order, the 4-connected regions of the tiles whose role is `inside`.
/// Other tiles get 0.
std::vector<std::uint32_t> label_regions(const Level& level, bool (*inside)(Role));

}  // namespace softlock::reference
