// The start and goal that a legend gives to levels that draw none.
#pragma once

#include <span>

#include "host/graph/places/grid.hpp"
#include "kernels/model/compiled_legend.hpp"

namespace softlock::detail {

/// Writes them into one level's tiles, by the rules of docs/platformers.md.
void place_ends(const CompiledLegend& legend, u32 width, std::span<TileCode> codes);

}  // namespace softlock::detail
