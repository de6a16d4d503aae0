// A jump that needs keys begins with a *take-off*: a door that is on no tile. The last codes of a legend are
// its take-offs, in the order of their jumps.
#pragma once

#include <algorithm>

#include "kernels/model/compiled_legend.hpp"

namespace softlock::detail {

inline u32 count_take_offs(const Movement& movement) {
  const auto needs_keys = [](const Movement::Jump& jump) { return !jump.needs.empty(); };
  return static_cast<u32>(std::ranges::count_if(movement.jumps, needs_keys));
}

inline u32 first_take_off(const CompiledLegend& legend) {
  return static_cast<u32>(legend.tiles.size()) - count_take_offs(legend.spec.movement);
}

}  // namespace softlock::detail
