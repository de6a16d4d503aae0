// A level's zones, regions and zone graph, in the forms that users read.
#pragma once

#include "host/analysis/level.hpp"

namespace softlock::detail {

/// For a level that is no plain walk. Labels are in the order of their first tiles.
ZoneLabels label_zones(const Level& level);

/// The same for its regions. Its labels are by spot.
ZoneLabels label_regions(const Level& level);

/// Numbers labels from 1, in order of first appearance. 0 stays.
ZoneLabels numbered(std::vector<u32> labels);

ZoneGraph zone_graph(const Level& level, const ZoneLabels& zones);

}  // namespace softlock::detail
