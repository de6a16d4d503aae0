// The stages on their own, in forms that are made for reading rather than for speed.
#include <algorithm>

#include "host/analysis/level.hpp"
#include "host/graph/nodes.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {
namespace {

using detail::u32;

[[noreturn]] void refuse(const detail::Level& level, std::size_t index, std::size_t tile, const char* what) {
  throw Error(ErrorCode::bad_batch, "level " + std::to_string(index) + " has " + what + ", at row " +
                                        std::to_string(tile / level.width) + ", column " +
                                        std::to_string(tile % level.width));
}

/// One level, whose tiles must all be known.
detail::Level known_level(Validator& validator, const Batch& batch, std::size_t index) {
  detail::Level level = detail::Level::read(validator, detail::one_level(batch, index));
  const auto unknown =
      static_cast<std::size_t>(std::ranges::find(level.codes, unknown_tile) - level.codes.begin());
  if (unknown != level.area()) refuse(level, index, unknown, "a tile that the legend does not know");
  return level;
}

/// A level's codes without the spare ones, which have no layer. That joins the doors that they keep apart, so
/// it throws if those use up keys.
std::vector<TileCode> layer_codes(detail::Level level, std::size_t index, const Legend& legend) {
  for (u32 tile = 0; tile < level.area(); ++tile) {
    const TileCode usual = legend.compiled().usual_code(level.codes[tile]);
    if (usual != level.codes[tile] && level.meaning(tile).spent) {
      refuse(level, index, tile, "door objects that touch, which layers keep apart only with 'each = true'");
    }
    level.codes[tile] = usual;
  }
  return std::move(level.codes);
}

/// A level's gates, as the kernels list them, and their tiles. `places` begins as the zone labels.
struct GateList {
  std::vector<detail::Gate<int>> gates;
  std::vector<u32> tiles;

  GateList(const detail::Level& level, std::vector<int> places) {
    for (u32 tile = 0; tile < level.area(); ++tile) {
      if (places[tile] != 0 || level.codes[tile] == detail::code::wall) continue;
      places[tile] = ~static_cast<int>(tiles.size());
      tiles.push_back(tile);
    }
    for (const u32 tile : tiles) gates.push_back(level.gate(tile, [&](u32 next) { return places[next]; }));
  }
};

void link_gates(const std::vector<detail::Gate<int>>& gates, const std::vector<u32>& node, ZoneGraph& graph) {
  for (std::size_t i = 0; i < gates.size(); ++i) {
    for (u32 direction = 0; direction < 4; ++direction) {
      const int side = gates[i].side[direction];
      const u32 other = side < 0 ? node[~side] : side - 1;
      if (side == 0 || other == node[i]) continue;
      const TileCode beyond = side < 0 ? gates[~side].code : detail::code::floor;
      if (detail::can_step(gates[i].code, beyond, direction)) graph.links.push_back({node[i], other});
      if (detail::can_step(beyond, gates[i].code, direction ^ 2)) graph.links.push_back({other, node[i]});
    }
  }
  std::sort(graph.links.begin(), graph.links.end());
  graph.links.erase(std::unique(graph.links.begin(), graph.links.end()), graph.links.end());
}

}  // namespace

Layers Validator::pack(const Batch& batch) {
  state_->inspect(batch);
  Layers packed{shape_of(batch), legend().layer_count(), {}};
  const LayerBatch layout = packed.view();
  packed.words.resize(packed.shape.count * layout.words_per_level());
  for (std::size_t level = 0; level < packed.shape.count; ++level) {
    const std::vector<TileCode> codes = layer_codes(known_level(*this, batch, level), level, legend());
    std::uint64_t* base = packed.words.data() + level * layout.words_per_level();
    for (u32 tile = 0; tile < codes.size(); ++tile) {
      if (codes[tile] == detail::code::wall) continue;
      base[tile / 64] |= detail::bit(tile % 64);
      base[(codes[tile] - 1U) * layout.words_per_layer() + tile / 64] |= detail::bit(tile % 64);
    }
  }
  return packed;
}

ZoneLabels Validator::label(const Batch& batch, std::size_t level) {
  state_->inspect(batch);
  ZoneLabels zones{0, std::vector<u32>(known_level(*this, batch, level).area())};
  state_->run(state_->pipeline->label, slice(batch, level, 1), zones.labels.size(), std::span(zones.labels));
  std::vector<u32> numbers(std::ranges::max(zones.labels) + 1);
  for (u32& label : zones.labels) {
    if (label != 0 && numbers[label] == 0) numbers[label] = ++zones.count;
    label = numbers[label];
  }
  return zones;
}

ZoneGraph Validator::graph(const Batch& batch, std::size_t level) {
  const ZoneLabels zones = label(batch, level);
  const detail::Level known = known_level(*this, batch, level);
  const std::vector<TileCode>& codes = known.codes;
  const u32 width = known.width;
  ZoneGraph graph;
  for (u32 tile = 0; tile < codes.size(); ++tile) {
    const u32 zone = zones.labels[tile];
    if (zone > graph.nodes.size()) graph.nodes.push_back({detail::code::floor, tile / width, tile % width});
    if (zone != 0 && codes[tile] != detail::code::floor)
      graph.items.push_back({codes[tile], tile / width, tile % width, zone - 1});
  }

  const GateList list(known, {zones.labels.begin(), zones.labels.end()});
  const auto count = static_cast<u32>(list.gates.size());
  std::vector<u32> leader(count);
  for (u32 i = 0; i < count; ++i) {
    leader[i] = i;
    if (joins_like_tiles(legend().compiled().flat, list.gates[i].code))
      join_door(list.gates.data(), i, leader.data());
  }
  std::vector<u32> node(count);
  for (u32 i = 0; i < count; ++i) {
    if (leader[i] != i) {
      node[i] = node[leader[i]];
      continue;
    }
    node[i] = static_cast<u32>(graph.nodes.size());
    graph.nodes.push_back({list.gates[i].code, list.tiles[i] / width, list.tiles[i] % width});
  }
  link_gates(list.gates, node, graph);
  return graph;
}

}  // namespace softlock
