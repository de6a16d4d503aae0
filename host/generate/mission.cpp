#include "host/generate/mission.hpp"

#include <algorithm>

namespace softlock::generators {
namespace {

/// Puts an item on a random floor tile, or failing that on a wall. A tiny level may have room for neither.
void drop(Random& random, Tiles level, std::uint8_t item) {
  constexpr int tries = 16;
  std::size_t at = random.below(level.size());
  for (int i = 0; i < tries && level[at] != tile::floor; ++i) at = random.below(level.size());
  for (const std::uint8_t ground : {tile::floor, tile::wall}) {
    for (const Tiles part : {level.subspan(at), level.first(at)}) {
      const auto found = std::ranges::find(part, ground);
      if (found == part.end()) continue;
      *found = item;
      return;
    }
  }
}

}  // namespace

void scatter_mission(Random& random, Tiles level, std::span<const Pass> passes) {
  drop(random, level, tile::start);
  drop(random, level, tile::goal);
  Gates gates(level.size(), random);
  for (const std::uint8_t gate : gates.tiles()) {
    while (!passes.empty() && level[passes.front().tile] != tile::floor) passes = passes.subspan(1);
    if (passes.empty()) {
      const std::uint8_t placed = gate == Gates::one_way ? tile::arrow(random.below(4)) : gate;
      drop(random, level, placed);
    } else {
      level[passes.front().tile] = gate == Gates::one_way ? tile::arrow(passes.front().direction) : gate;
    }
    if (tile::is_door(gate)) drop(random, level, tile::key_of(gate));
  }
}

}  // namespace softlock::generators
