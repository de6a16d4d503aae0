// The shortest winning play.
#pragma once

#include "host/analysis/wave.hpp"

namespace softlock::detail {

struct Shortest {
  bool decided = true;
  std::vector<u32> way{};  ///< Its places, from the start. It is empty if no play was found.
};

/// Looks for the shortest win, if it has fewer than `limit` steps.
Shortest find_shortest_win(const Level& level, Wave& wave, u32 start, u32 budget, u32 limit = ~u32{0});

}  // namespace softlock::detail
