// What makes a legend one that can be judged.
#pragma once

#include "kernels/model/house_rules.hpp"
#include "softlock/legend.hpp"

namespace softlock::detail {

inline constexpr std::size_t most_colours = 4;

/// Throws bad_legend, with the tile at fault and the cause.
void check_spec(const LegendSpec& spec);

/// Calls `visit(place, tile)` for every tile that the spec defines.
template <class Visit>
void for_each_tile(const LegendSpec& spec, Visit visit) {
  for (const auto& [character, tile] : spec.tiles) visit(describe_tile(character), tile);
  for (const auto& [id, tile] : spec.ids) visit("id " + std::to_string(id), tile);
  for (const NamedTile& named : spec.named) {
    if (named.tile) visit("'" + named.name + "'", *named.tile);
  }
  for (const auto& [name, tile] : spec.rooms) visit("the room name '" + name + "'", tile);
  for (const auto& [name, tile] : spec.passages) visit("the passage name '" + name + "'", tile);
  if (spec.other) visit("'other'", *spec.other);
  if (spec.pad) visit("'pad'", *spec.pad);
}

}  // namespace softlock::detail
