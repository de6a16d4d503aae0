// Legends for tests. Unless renumbered, each gives `# . S G ^ > v < ~` their built-in roles.
#pragma once

#include <span>
#include <string>

#include "softlock/legend.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/random.hpp"

namespace softlock::test {

/// Keys `a b c`, small keys `k`, gems `*`; doors `A B C K`, `X` (a and b), `Y` (a or b), `T` (two gems) and
/// `L` (two small keys); goals `H` (a), `J` (a small key) and `Z` (every gem).
const LegendSpec& usual_legend();

/// Kept and spent kinds, counts, "all", AND and OR locks on doors and goals, `each`, and tiles that mean the
/// same.
LegendSpec random_legend(Random& random, int kinds);

/// Puts a tile on the first unused character from `first` on.
void add_tile(LegendSpec& legend, char32_t first, Tile tile);

/// Gives each of a legend's characters one of `ids` at random, and rewrites the levels to match.
LegendSpec renumber(Random& random, const LegendSpec& legend, std::vector<std::int64_t> ids, Grids& levels);

/// A line for each tile that the level uses and that is not a plain built-in one, and for the held keys and
/// the grid.
std::string describe(const LegendSpec& legend, const Grid& level);

}  // namespace softlock::test
