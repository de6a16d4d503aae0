// What a legend keeps for the readers of maps and of joined files.
#pragma once

#include "kernels/model/legend_checks.hpp"
#include "kernels/model/traits.hpp"

namespace softlock::detail {

/// The field that gives a link its name, for a link that is called "{field}". It is empty for any other tile.
inline std::string_view link_field(const Tile& tile) {
  const std::string_view name = tile.kind;
  const bool in_braces = name.size() > 2 && name.front() == '{' && name.back() == '}';
  return in_braces && has_trait(tile.role, trait::link) ? name.substr(1, name.size() - 2) : "";
}

/// The links that a legend's author wrote. All others in Legend::tiles() are spare.
inline std::vector<Tile> written_links(const LegendSpec& spec) {
  std::vector<Tile> links;
  for_each_tile(spec, [&](const std::string&, const Tile& tile) {
    if (has_trait(tile.role, trait::link)) links.push_back(tile);
  });
  return links;
}

inline constexpr std::int64_t character_ids = 0x110000;

/// A character's id, in a legend that has ids too. With it, a floor of text can be joined to one of numbers.
constexpr std::int64_t character_id(std::int64_t character) { return pad_id - character_ids + character; }

}  // namespace softlock::detail
