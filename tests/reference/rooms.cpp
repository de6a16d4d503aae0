// A room graph as tiles.
#include <algorithm>

#include "tests/reference/level.hpp"

namespace softlock::reference {
namespace {

using Edge = RoomGraph::Edge;

bool is_wall(const Edge& edge) { return std::ranges::count(edge.tiles, Role::wall, &Tile::role) != 0; }

/// An edge's doors and collapsing parts.
std::vector<const Tile*> gates_of(const Edge& edge) {
  std::vector<const Tile*> gates;
  for (const Tile& tile : edge.tiles) {
    if (tile.role != Role::floor) gates.push_back(&tile);
  }
  return gates;
}

/// Whether two edges are the two ways through one passage. Neither floor nor the order of the names counts.
bool are_one_passage(const Edge& a, const Edge& b) {
  const auto same = [](const Tile* x, const Tile* y) { return same_role_and_lock(*x, *y); };
  return a.from == b.to && a.to == b.from && std::ranges::is_permutation(gates_of(a), gates_of(b), same);
}

}  // namespace

Level Level::of_rooms(const LegendSpec& legend, const RoomGraph& graph) {
  Level level(legend);
  const int rooms = static_cast<int>(graph.rooms.size());
  for (int room = 0; room < rooms; ++room) level.add(floor);

  // To a route, whatever is in a room is a tile off it.
  Pairs links;
  Pairs contents;
  for (int room = 0; room < rooms; ++room) {
    for (const Tile& tile : graph.rooms[room]) {
      if (tile.role == Role::floor) continue;
      const int at = level.add(tile);
      links.insert(links.end(), {{room, at}, {at, room}});
      if (tile.role == Role::goal) {
        level.passages_.push_back({room, at});
      } else {
        contents.emplace_back(room, at);
      }
    }
  }

  const auto add_passage = [&](const Passage& passage) {
    int at = passage.from;
    for (const int part : passage.parts) links.emplace_back(std::exchange(at, part), part);
    links.emplace_back(at, passage.to);
    level.passages_.push_back(passage);
  };
  std::vector<char> paired(graph.edges.size());
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    const Edge& edge = graph.edges[i];
    if (paired[i] != 0 || is_wall(edge)) continue;
    std::vector<int> parts;
    for (const Tile* gate : gates_of(edge)) parts.push_back(level.add(*gate));
    add_passage({edge.from, edge.to, parts});
    bool both_ways = !graph.directed;
    for (std::size_t back = i + 1; back < graph.edges.size() && !both_ways; ++back) {
      both_ways = paired[back] == 0 && are_one_passage(edge, graph.edges[back]);
      if (both_ways) paired[back] = 1;
    }
    if (both_ways) add_passage({edge.to, edge.from, {parts.rbegin(), parts.rend()}});
  }
  level.links_ = Lists(level.area(), links);
  level.contents_ = Lists(rooms, contents);
  return level;
}

}  // namespace softlock::reference
