// Drops a mission's tiles on finished terrain, with no care for whether it works.
#pragma once

#include "host/generate/generator.hpp"

namespace softlock::generators {

/// A place where a gate could stand, and the direction of the way through it.
struct Pass {
  std::size_t tile = 0;
  std::size_t direction = 0;
};

/// Gates take the `passes` in order, and after those any floor.
void scatter_mission(Random& random, Tiles level, std::span<const Pass> passes = {});

}  // namespace softlock::generators
