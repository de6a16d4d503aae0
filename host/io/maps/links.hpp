// Gives codes to the links whose names come from a map: from a field's value, or from a reference to another
// object.
#pragma once

#include "host/io/formats/floors.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::maps {

/// Something that is such a link, or that a reference may make one.
struct LinkEnd {
  std::string what{};  ///< As describe() has it.
  Ink ink{};
  std::size_t sheet = 0;
  std::vector<std::size_t> cells{};   ///< It has none if it lies outside the level.
  std::string id{};                   ///< What references call it.
  bool local = false;                 ///< Whether ids mean something only within one file.
  std::vector<std::string> values{};  ///< Of the field that the legend names.
  bool refers = false;                ///< Whether those are ids.
};

/// Rewrites the ends' cells, and returns what to call each code that it used. Throws a Fault for a link that
/// the rules cannot model, and when the codes run out.
LinkNames connect_links(std::span<const LinkEnd> ends, std::span<io::Sheet> sheets, const Legend& legend);

}  // namespace softlock::maps
