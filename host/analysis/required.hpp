// Whether a play can win without entering some tiles.
#pragma once

#include "host/analysis/level.hpp"

namespace softlock::detail {

struct Avoidance {
  std::vector<u32> tiles{};  ///< A group that some play wins without, or none.
  bool undecided = false;    ///< No such group was found, but a search ran out of budget.
};

/// Tiles that touch and mean the same are one group, as those of a wide door are. The level is valid, and is
/// not yet laid out. `tiles` are in rising order.
Avoidance find_avoidable(Validator& validator, const Level& level, const std::vector<u32>& tiles);

}  // namespace softlock::detail
