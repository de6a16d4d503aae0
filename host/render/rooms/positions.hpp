// Places a graph's nodes in the plane.
#pragma once

#include <vector>

#include "host/render/layout.hpp"

namespace softlock::draw {

using Neighbours = std::vector<std::vector<u32>>;

/// Neighbours come out about one unit apart, and the picture wider than it is high, with its corner at 0, 0.
/// Time grows with the square of the count. The result depends on the graph alone.
std::vector<Point> position_nodes(const Neighbours& graph);

}  // namespace softlock::draw
