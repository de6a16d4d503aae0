// How explanations name places, tiles and locks.
#pragma once

#include <string>

#include "host/analysis/level.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

/// In the order of the one-way tiles' codes.
inline constexpr std::array compass_names = {"north", "east", "south", "west"};

/// A place as people are told of it: its row and column, with the origin added.
inline std::array<std::int64_t, 2> coordinates(Place place, Position origin) {
  return {origin.y + place.row, origin.x + place.column};
}

/// "row 3, column 5", or an editor's "x 5, y 3", with its floor if there are several.
std::string describe(Place place, const Caption& caption);

/// "the key 'red'", "2 'gem' keys and the key 'red' or the key 'master'".
std::string describe(const Lock& lock);

/// "door that needs the key 'red'".
std::string describe(const Legend& legend, TileCode code, const LinkNames& link_names = {});

/// "door", "key 'red'", "stairs 'cellar'".
std::string noun(const Legend& legend, TileCode code, const LinkNames& link_names);

}  // namespace softlock::detail
