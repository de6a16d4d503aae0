// Random legends and levels with the mechanics of docs/movement.md that are seen from above.
#pragma once

#include <functional>
#include <string>

#include "tests/support/makers.hpp"

namespace softlock::test {

using Mechanics = unsigned;

namespace mechanic {
inline constexpr Mechanics key_counts = 1U << 0;
inline constexpr Mechanics held_keys = 1U << 1;
inline constexpr Mechanics master_keys = 1U << 2;
inline constexpr Mechanics stairs = 1U << 3;
inline constexpr Mechanics teleports = 1U << 4;
inline constexpr Mechanics deadly = 1U << 5;
inline constexpr Mechanics ice = 1U << 6;
inline constexpr Mechanics switches = 1U << 7;

inline constexpr Mechanics keys = key_counts | held_keys | master_keys;
inline constexpr Mechanics all = (1U << 8) - 1;
}  // namespace mechanic

/// Every grid with every wrap that it allows. The plain square grid is first.
const std::vector<Movement>& all_grids();

/// Adds tiles and held keys to a legend from legends.hpp. On a hex grid, arrows that point along no step are
/// turned.
LegendSpec with_mechanics(Random& random, LegendSpec legend, Mechanics mechanics, const Movement& grid = {});

/// Strews the tiles of such a legend's mechanics over a level, and swaps some keys and doors for their like.
/// `thinning` divides the amounts of ice, blocks and deadly tiles.
void strew(Random& random, const LegendSpec& legend, Grid& level, int thinning = 1);

/// make(), and then strew().
Grids make_strewn(Maker maker, Random& random, const LegendSpec& legend, Size size, int count,
                  int thinning = 1);

/// Adds 70 doors that are always open, as `%`, below each level and to the legend. They make the graph large,
/// so that searches soon prune, steer and give way to the guided ones. With `joined` a player can walk among
/// them.
void add_ballast(LegendSpec& legend, Grids& levels, bool joined);

/// Calls `visit(legend, levels)` for a legend with these mechanics and levels of every kind: thin, small,
/// wide and crowded. A call of this makes about `11 * scale` levels.
void for_levels_with(Random& random, Mechanics mechanics, const Movement& grid, int scale,
                     const std::function<void(const LegendSpec&, const Grids&)>& visit);

}  // namespace softlock::test
