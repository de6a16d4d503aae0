// What stops a player in a game that is seen from the side.
#pragma once

#include "host/analysis/explain/fault.hpp"
#include "host/analysis/wave.hpp"

namespace softlock::detail {

/// No step may lead from the start to any of the `targets`, which are tiles. The result names no lock.
fault::Stopped find_what_stops(const Level& level, Wave& wave, std::span<const u32> targets);

}  // namespace softlock::detail
