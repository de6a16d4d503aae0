#include "host/analysis/zones.hpp"

#include "host/graph/places/regions.hpp"

namespace softlock::detail {
namespace {

ZoneLabels label(const Places& places, const TileSet& tiles, bool linked) {
  Regions regions;
  regions.find(places, tiles, linked);
  std::vector<u32> labels(linked ? places.codes.size() - places.take_offs.size() : places.grid().area());
  tiles.for_each([&](u32 tile) { labels[tile] = regions.label(tile) + 1; });
  for (u32 spot = places.area(); spot < labels.size(); ++spot) labels[spot] = regions.label(spot) + 1;
  return numbered(std::move(labels));
}

/// Gives each tile that is in no zone its node. Touching tiles are one node if they are one door or goal, one
/// sheet of ice or one row of blocks.
void add_gates(const Level& level, std::vector<u32>& nodes, ZoneGraph& graph) {
  const Grid& grid = level.grid;
  std::vector<u32> todo;
  for (u32 first = 0; first < level.area(); ++first) {
    const TileCode code = level.codes[first];
    const Role role = level.legend.tiles[code].role;
    if (nodes[first] != no_place || has_trait(role, trait::solid)) continue;
    nodes[first] = static_cast<u32>(graph.nodes.size());
    graph.nodes.push_back({code, first / grid.width, first % grid.width});
    if (joins_like_tiles(level.legend, code) || has_trait(role, trait::stateful)) todo.push_back(first);
    while (!todo.empty()) {
      const u32 tile = todo.back();
      todo.pop_back();
      for_each_bit(grid.edge_directions(), [&](u32 direction) {
        const u32 next = grid.neighbour(tile, direction);
        if (next == no_tile || level.codes[next] != code || nodes[next] != no_place) return;
        nodes[next] = nodes[first];
        todo.push_back(next);
      });
    }
  }
}

void add_links(const Level& level, const std::vector<u32>& nodes, ZoneGraph& graph) {
  const auto link = [&](u32 from, u32 to) {
    const ZoneGraph::Link step = {nodes[level.spot_of(from)], nodes[level.spot_of(to)]};
    if (step.from != step.to) graph.links.push_back(step);
  };
  const u32 end = level.steps ? level.steps->places.first_point() : level.area();
  std::set<std::pair<u32, u32>> through;  // A node, and a point or a place in the sky that it leads to.
  std::vector<u32> todo;
  for (u32 place = 0; place < end; ++place) {
    if (level.spot_of(place) >= level.area()) continue;
    for (todo.assign(1, place); !todo.empty();) {
      const u32 from = todo.back();
      todo.pop_back();
      level.for_each_step(from, [&](u32 next, u32) {
        if (level.spot_of(next) < level.area()) return link(place, next);
        if (through.emplace(nodes[level.spot_of(place)], next).second) todo.push_back(next);
      });
    }
  }
  std::ranges::sort(graph.links, [](const auto& a, const auto& b) { return a < b; });
  graph.links.erase(std::unique(graph.links.begin(), graph.links.end()), graph.links.end());
}

}  // namespace

ZoneLabels numbered(std::vector<u32> labels) {
  ZoneLabels zones{0, std::move(labels)};
  if (zones.labels.empty()) return zones;
  std::vector<u32> numbers(std::ranges::max(zones.labels) + 1);
  for (u32& label : zones.labels) {
    if (label != 0 && numbers[label] == 0) numbers[label] = ++zones.count;
    label = numbers[label];
  }
  return zones;
}

ZoneLabels label_zones(const Level& level) {
  return label(level.steps->places, level.steps->places.zone_tiles(), false);
}

ZoneLabels label_regions(const Level& level) {
  return label(level.steps->places, *level.steps->places.open, true);
}

ZoneGraph zone_graph(const Level& level, const ZoneLabels& zones) {
  const u32 width = level.grid.width;
  ZoneGraph graph;
  std::vector<u32> nodes(level.area());
  for (u32 tile = 0; tile < level.area(); ++tile) {
    const u32 zone = zones.labels[tile];
    nodes[tile] = zone - 1;
    if (zone > graph.nodes.size()) graph.nodes.push_back({code::floor, tile / width, tile % width});
    if (zone != 0 && level.codes[tile] != code::floor)
      graph.items.push_back({level.codes[tile], tile / width, tile % width, zone - 1});
  }
  add_gates(level, nodes, graph);
  add_links(level, nodes, graph);
  return graph;
}

}  // namespace softlock::detail
