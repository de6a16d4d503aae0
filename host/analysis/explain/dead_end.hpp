// Plays as users read them, and the step at which one is lost.
#pragma once

#include "host/analysis/explain/fault.hpp"
#include "host/analysis/explain/search_trace.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

inline Place position_of(const Level& level, u32 spot) {
  spot = level.grounded(spot);
  return spot < level.area() ? Place{spot / level.grid.width, spot % level.grid.width} : Place{0, spot};
}

/// The tiles, or rooms, that a wave entered.
std::vector<Place> list_entered(const Level& level, const Wave& wave);

struct Play {
  std::string moves;
  std::vector<Place> path;
};

/// The way begins with the start. In a room graph, the path has all of its points.
Play play_along(const Level& level, std::span<const u32> way);

/// The trace must have found a dead end. Fills in `witness`, unless that is null.
fault::PointOfNoReturn trace_dead_end(Chart& chart, Wave& wave, const SearchTrace& trace, bool thorough,
                                      DeadEnd* witness);

}  // namespace softlock::detail
