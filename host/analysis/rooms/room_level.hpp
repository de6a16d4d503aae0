// A room graph as a Level, for metrics, house rules and explanations.
#pragma once

#include "host/analysis/level.hpp"
#include "host/analysis/rooms/room_places.hpp"

namespace softlock::detail {

struct RoomLevel {
  /// The plan must have no fault.
  RoomLevel(const RoomPlan& plan, const Legend& legend, RoomLayout layout) {
    const CompiledLegend& compiled = legend.compiled();
    auto steps = std::make_shared<Steps>();
    owners = lay_out_rooms(plan, compiled.flat, layout, steps->places);
    steps->index();
    level = {&compiled, compiled.flat, {}, steps->places.codes, steps};
  }

  Level level;
  std::vector<RoomOwner> owners;  ///< By spot, which here is the same as by place.
};

}  // namespace softlock::detail
