#include "host/render/words.hpp"

#include "host/io/formats/floors.hpp"

namespace softlock::detail {

std::string noun(const Legend& legend, TileCode code, const LinkNames& link_names) {
  const Tile& tile = legend.tiles()[code];
  std::string plain = traits_of(tile.role).noun;
  if (!has_trait(tile.role, trait::named)) return plain;
  return plain + " " + io::in_quotes(link_names.contains(code) ? link_names.at(code) : tile.kind);
}

std::string describe(Place place, const Caption& caption) {
  if (const Floor* floor = io::floor_at(caption.floors, place.row, place.column))
    return io::describe(*floor, io::position_in(*floor, place.row, place.column));
  const auto [row, column] = coordinates(place, caption.origin);
  return io::describe({.as_editor = caption.as_editor}, {column, row});
}

std::string describe(const Lock& lock) {
  std::vector<std::string> alternatives;
  for (const KeyCounts& counts : lock) {
    std::vector<std::string> terms;
    for (const auto& [kind, count] : counts) {
      const std::string name = io::in_quotes(kind);
      terms.push_back(count == 1          ? "the key " + name
                      : count == all_keys ? "every " + name + " key"
                                          : io::with_commas(count) + " " + name + " keys");
    }
    alternatives.push_back(io::join(terms, " and "));
  }
  return io::join(alternatives, " or ");
}

std::string describe(const Legend& legend, TileCode code, const LinkNames& link_names) {
  if (code == unknown_tile) return "not in the legend";
  const Tile& tile = legend.tiles()[code];
  std::string text = noun(legend, code, link_names);
  if (is_one_way(code)) text.append(", ").append(compass_names[code - code::one_way]);
  if (tile.count != 1) text += ", " + io::with_commas(tile.count) + " of them";
  if (tile.role == Role::key && legend.spec().spent.contains(tile.kind)) text += ", spent";
  if (tile.lock.empty()) return text;
  return text + (legend.compiled().flat.tiles[code].spent ? " that uses up " : " that needs ") +
         describe(tile.lock);
}

}  // namespace softlock::detail
