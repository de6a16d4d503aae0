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

/// Adds one map's ends to a list.
class LinkEndWriter {
 public:
  LinkEndWriter(std::vector<LinkEnd>& ends, const Legend& legend) : ends_(ends), legend_(legend) {}

  /// Returns the new end's index. `id` is what references call it, if anything.
  std::size_t add(const Thing& thing, const Layer& layer, const Ink& ink, const std::string& id);

  /// Throws a Fault if the map's ends have too many cells.
  void add_cell(std::size_t end, std::size_t at);

 private:
  std::vector<LinkEnd>& ends_;
  const Legend& legend_;
  std::size_t cells_ = 0;
};

/// Rewrites the ends' cells, and returns what to call each code that it used. Throws a Fault for a link that
/// the rules cannot model, and when the codes run out.
LinkNames connect_links(std::span<const LinkEnd> ends, std::span<io::Sheet> sheets, const Legend& legend);

}  // namespace softlock::maps
