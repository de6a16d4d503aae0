#include "host/graph/places/places.hpp"

#include <algorithm>

namespace softlock::detail {

void Places::reset(const Grid& grid, const FlatLegend& flat, Air air) {
  planes.clear();
  moves.clear();
  points.clear();
  links.clear();
  take_offs.clear();
  joints.clear();
  sites.clear();
  things_.clear();
  footholds.reset();
  open.reset();
  special.reset();
  if (!shifts_ || shifts_->grid() != grid || shifts_->air() != air) shifts_.emplace(grid, air);
  legend = flat;
  codes.resize(grid.area());
  codes.resize(area(), code::floor);
  open = shifts_->none();
  special = shifts_->none();
}

bool Places::scan() {
  TileSet& passable = *open;
  for (u32 first = 0, end = grid().area(); first < end; first += 8) {
    u64 bytes = 0;
    if (end - first >= 8) {
      bytes = load_as<u64>(&codes[first]);
    } else {
      std::memcpy(&bytes, &codes[first], end - first);
    }
    passable[first / 64] |= nonzero_bytes(bytes) << first % 64;
    if (const u64 others = bytes & ~each_byte(code::floor); others != 0)
      for_each_bit(nonzero_bytes(others), [&](u32 index) { sites.push_back(first + index); });
  }
  for (const u32 tile : sites) {
    if (codes[tile] == unknown_tile) return false;
    const FlatTile& meaning = legend.tiles[codes[tile]];
    if (has_trait(meaning.role, trait::solid)) passable.remove(tile);
    if (!is_thing(meaning) && meaning.role != Role::start) continue;
    special->add(tile);
    things_.add(grid(), legend, codes, tile);
  }
  return true;
}

Census Places::census() const {
  Census census = {};
  const auto add = [&](TileCode code) {
    census.starts += code == code::start ? 1 : 0;
    census.roles |= legend.tiles[code].census;
  };
  for (const u32 tile : sites) add(codes[tile]);
  std::for_each(codes.begin() + area(), codes.end(), add);
  return census;
}

TileSet Places::zone_tiles() const {
  TileSet tiles = *open;
  for (const u32 tile : sites) {
    if (!has_trait(legend.tiles[codes[tile]].role, trait::zone)) tiles.remove(tile);
  }
  return tiles;
}

u32 Places::add_point(TileCode code, bool passing) {
  const auto place = static_cast<u32>(count());
  codes.push_back(code);
  points.push_back({place, no_place, passing});
  return place;
}

// All the steps of one name pass through one point, so that many stairs do not take a link for each pair.
void Places::add_tile_links(u32 plane) {
  if ((legend.census & census_link) == 0) return;
  std::array<u32, 256> counts{};
  std::array<u32, 256> hubs{};  // By the code of the tiles that they lead to.
  for (const u32 tile : sites) ++counts[codes[tile]];
  for (const u32 tile : sites) {
    const FlatTile& meaning = legend.tiles[codes[tile]];
    if (meaning.role != Role::stairs && meaning.role != Role::teleport) continue;
    const TileCode target = meaning.role == Role::stairs ? codes[tile] : meaning.key;
    if (counts[target] == 0) continue;
    if (hubs[target] == 0) {
      hubs[target] = add_point(code::floor, true);
      points.back().fork = meaning.role == Role::teleport && counts[codes[tile]] > 1 && counts[target] > 1;
    }
    links.push_back({plane * area() + tile, hubs[target]});
  }
  for (const u32 tile : sites) {
    if (hubs[codes[tile]] != 0) links.push_back({hubs[codes[tile]], plane * area() + tile});
  }
}

}  // namespace softlock::detail
