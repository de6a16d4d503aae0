#pragma once

#include "softlock/error.hpp"
#include "softlock/legend.hpp"

namespace softlock::detail {

/// Throws bad_legend for a metric that is misnamed or cannot be worked out, or for too many.
void check_own_metrics(const LegendSpec& spec);

/// Throws `code` if a metric names a tile that the legend lacks, or one that it could never come to.
void check_own_tiles(const LegendSpec& spec, const OwnMetric& own, const std::string& subject,
                     ErrorCode code);

/// A rule about the same tiles, for the functions that look those up.
inline HouseRule as_rule(const TileNames& named) { return {"", named.tiles, named.ids, named.names}; }

/// A legend for packing alone, in one alphabet. Tiles become wall, floor or code::source and its like.
/// Unknown ones stay so.
Legend marking_legend(const Legend& legend, Alphabet alphabet, const std::set<std::int64_t>& sources,
                      const std::set<std::int64_t>& targets, const std::set<std::int64_t>& walls);

}  // namespace softlock::detail
