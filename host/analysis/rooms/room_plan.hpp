// A room graph with the roles of its names, and with each pair of edges that is one passage joined.
#pragma once

#include <algorithm>

#include "host/graph/places/places.hpp"
#include "softlock/rooms.hpp"

namespace softlock::detail {

/// Calls `visit(name)` for each name in a label, without the blanks around it.
template <class Visit>
void for_each_name(std::string_view label, Visit visit) {
  constexpr std::string_view blanks = " \t\r\n";
  while (!label.empty()) {
    std::string_view name = label.substr(0, label.find(','));
    label.remove_prefix(std::min(name.size() + 1, label.size()));
    name.remove_prefix(std::min(name.find_first_not_of(blanks), name.size()));
    if (!name.empty()) visit(name.substr(0, name.find_last_not_of(blanks) + 1));
  }
}

/// The code of each name in a legend's [rooms] and [passages].
struct NameCodes {
  using Table = std::map<std::string, TileCode, std::less<>>;

  explicit NameCodes(const Legend& legend);

  Table rooms;
  Table passages;
  bool side_view;
};

struct RoomPlan {
  struct Passage {
    u32 from;
    u32 to;
    u32 edge;                     ///< Its index in RoomGraph::passages.
    u32 edge_back;                ///< That of the way back, which may be the same, or no_place.
    std::vector<TileCode> parts;  ///< Its doors and collapsing parts, as written.

    [[nodiscard]] bool two_way() const { return edge_back != no_place; }
    [[nodiscard]] bool plain() const { return two_way() && parts.empty(); }
    [[nodiscard]] u32 beyond(u32 room) const { return room == from ? to : from; }
    [[nodiscard]] u32 edge_from(u32 room) const { return room == from ? edge : edge_back; }
  };

  RoomPlan(const RoomGraph& graph, const NameCodes& names);

  /// Rooms are one zone if passages with nothing in them lead both ways between them.
  [[nodiscard]] u32 count_zones() const;

  std::vector<std::vector<TileCode>> rooms;  ///< What each holds. A name with no role gives unknown_tile.
  std::vector<Passage> passages;
  std::string fault;  ///< What makes the graph invalid, if anything does.
};

}  // namespace softlock::detail
