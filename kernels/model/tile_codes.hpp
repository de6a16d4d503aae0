// Numbers a legend's meanings, and deals out the codes that are left to the doors and links of maps.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "kernels/model/compiled_legend.hpp"
#include "kernels/model/joining.hpp"
#include "kernels/model/legend_checks.hpp"
#include "kernels/model/take_offs.hpp"
#include "softlock/error.hpp"

namespace softlock::detail {

/// Locks that list the same alternatives are the same lock, whatever their order.
inline Tile normalised(Tile tile) {
  std::ranges::sort(tile.lock);
  tile.lock.erase(std::unique(tile.lock.begin(), tile.lock.end()), tile.lock.end());
  return tile;
}

/// The runs of codes, in the order that FlatLegend gives.
enum class CodeRun : std::uint8_t { plain, key, extra, door, locked_goal };

inline CodeRun run_of(const Tile& tile) {
  if (!tile.lock.empty()) return tile.role == Role::goal ? CodeRun::locked_goal : CodeRun::door;
  if (tile.role < Role::key) return CodeRun::plain;
  return tile.role == Role::key && tile.count == 1 ? CodeRun::key : CodeRun::extra;
}

inline bool code_order(const Tile& a, const Tile& b) {
  return std::forward_as_tuple(run_of(a), a.role, a.kind, a.count, a.lock, a.each) <
         std::forward_as_tuple(run_of(b), b.role, b.kind, b.count, b.lock, b.each);
}

using TileSet = std::set<Tile, decltype(&code_order)>;

/// Doors that touch need different codes. With its own, a door has four, which can colour any flat map.
inline constexpr std::size_t spares_a_door = 3;

/// Calls `visit(id, tile)` for each role that a map's reader can look up by an id.
template <class Visit>
void for_each_map_entry(const LegendSpec& spec, Visit visit) {
  for (const auto& [id, tile] : spec.ids) visit(id, tile);
  for (std::size_t i = 0; i < spec.named.size(); ++i) {
    if (const auto& tile = spec.named[i].tile) visit(named_id(i), *tile);
  }
}

/// Where links take their names from a map, fills the codes that doors will not need with links of made-up
/// names. Teleports that lead to each other are read as stairs, so there are always some of those.
inline void add_spare_links(const LegendSpec& spec, TileSet& tiles) {
  std::set<Role> wanted;
  for_each_map_entry(spec, [&](std::int64_t, const Tile& tile) {
    if (!link_field(tile).empty()) wanted.insert(tile.role);
  });
  if (wanted.empty()) return;
  const bool in_pairs = wanted != std::set{Role::stairs};
  const auto add_pair = [&](const std::string& name) {
    if (in_pairs) tiles.insert({{Role::teleport, name}, {Role::arrival, name}});
  };
  std::set<std::string> written;
  for (const Tile& link : written_links(spec)) {
    written.insert(link.kind);
    if (link.role != Role::stairs && link_field(link).empty()) add_pair(link.kind);
  }
  const std::size_t limit = unknown_tile - std::min<u32>(count_take_offs(spec.movement), unknown_tile);
  const std::size_t room = limit - std::min(tiles.size(), limit);
  const auto doors = static_cast<std::size_t>(std::ranges::count(tiles, Role::door, &Tile::role));
  const std::size_t most = limit - std::min(spares_a_door * doors, room / 2);
  for (int number = 100; tiles.size() + (in_pairs ? 3 : 1) <= most; ++number) {
    const std::string name = "spare " + std::to_string(number);
    if (written.contains(name)) continue;
    tiles.insert({Role::stairs, name});
    add_pair(name);
  }
}

inline std::vector<Tile> distinct_tiles(const LegendSpec& spec) {
  TileSet tiles(&code_order);
  for (TileCode code = 0; code < code::first_key; ++code) tiles.insert({static_cast<Role>(code)});
  for_each_tile(spec, [&](const std::string&, const Tile& tile) {
    tiles.insert(normalised(tile));
    if (tile.role == Role::key) tiles.insert(Tile::key(tile.kind));
  });
  for (const auto& [kind, count] : spec.holds) tiles.insert(Tile::key(kind));
  add_spare_links(spec, tiles);
  if (const std::size_t count = tiles.size() + count_take_offs(spec.movement); count > unknown_tile) {
    throw Error(ErrorCode::bad_legend, "the legend has " + std::to_string(count - code::first_key) +
                                           " different keys, doors and other special tiles; the most is " +
                                           std::to_string(unknown_tile - code::first_key));
  }
  return {tiles.begin(), tiles.end()};
}

inline TileCode code_of(const CompiledLegend& legend, const Tile& tile) {
  const auto sorted = std::span(legend.tiles).first(legend.first_spare);
  return static_cast<TileCode>(std::ranges::lower_bound(sorted, normalised(tile), code_order) -
                               sorted.begin());
}

/// In a legend for maps, gives the codes that are left to doors, so that door objects that touch stay apart.
/// Doors that use up keys come first, since only for them does that change the game.
inline void add_spare_codes(CompiledLegend& legend) {
  const LegendSpec& spec = legend.spec;
  if (spec.named.empty() && !spec.ignore_other) return;
  const std::size_t room = unknown_tile - count_take_offs(spec.movement);
  std::multimap<TileCode, TileCode> spares;
  for (const bool spends : {true, false}) {
    for (std::size_t round = 0; round < spares_a_door; ++round) {
      for (std::size_t code = 0; code < legend.first_spare && legend.tiles.size() < room; ++code) {
        const Tile tile = legend.tiles[code];
        if (tile.role != Role::door || tile.each) continue;
        const auto pays = [&](const KeyCounts& counts) { return spec.spent.contains(counts.begin()->first); };
        if (std::ranges::any_of(tile.lock, pays) != spends) continue;
        spares.emplace(static_cast<TileCode>(code), static_cast<TileCode>(legend.tiles.size()));
        legend.tiles.push_back(tile);
      }
    }
  }
  for_each_map_entry(spec, [&](std::int64_t id, const Tile& tile) {
    const auto [begin, end] = spares.equal_range(code_of(legend, tile));
    for (auto spare = begin; spare != end; ++spare) legend.aliases.push_back({id, spare->second});
  });
}

/// An entry whose links take their names from a map may become any link, and so may the floor that one refers
/// to.
inline void add_link_aliases(CompiledLegend& legend) {
  std::vector<std::int64_t> ids;
  for_each_map_entry(legend.spec, [&](std::int64_t id, const Tile& tile) {
    if (!link_field(tile).empty()) ids.push_back(id);
  });
  if (!ids.empty()) ids.push_back(role_id(Role::floor));
  for (const std::int64_t id : ids) {
    for (std::size_t code = 0; code < legend.first_spare; ++code) {
      if (has_trait(legend.tiles[code].role, trait::link))
        legend.aliases.push_back({id, static_cast<TileCode>(code)});
    }
  }
}

}  // namespace softlock::detail
