#pragma once

#include "host/render/svg.hpp"
#include "softlock/rooms.hpp"

namespace softlock::draw {

/// A picture of the graph alone, or of the part around the fault, whose size does not grow with the graph's.
Thumbnail thumbnail(const RoomExplanation& explanation, Contents& contents);

}  // namespace softlock::draw
