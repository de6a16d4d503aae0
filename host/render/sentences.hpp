// Puts faults into words.
#pragma once

#include "host/analysis/explain/fault.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

class RoomWords;

/// In a room graph, `rooms` names the places.
Cause tell(const Fault& fault, Rules rule, const Level& level, const Legend& legend, const Caption& caption,
           RoomWords* rooms = nullptr);

}  // namespace softlock::detail
