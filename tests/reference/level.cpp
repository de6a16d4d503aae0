#include "tests/reference/level.hpp"

#include <algorithm>
#include <set>

namespace softlock::reference {
namespace {

using Kind = Movement::Grid;

std::optional<Direction> arrow(Role role) {
  switch (role) {
    case Role::one_way_north: return north;
    case Role::one_way_east: return east;
    case Role::one_way_south: return south;
    case Role::one_way_west: return west;
    default: return std::nullopt;
  }
}

/// Wholly, or in part.
bool goes_against(Direction step, Direction arrow) {
  return compass[step].x * compass[arrow].x + compass[step].y * compass[arrow].y < 0;
}

std::vector<Direction> ways_of(Kind grid) {
  switch (grid) {
    case Kind::square: return {north, east, south, west};
    case Kind::diagonal: return {north, east, south, west, north_east, south_east, south_west, north_west};
    case Kind::hex_odd_rows:
    case Kind::hex_even_rows: return {east, west, north_east, south_east, south_west, north_west};
    default: return {north, south, north_east, south_east, south_west, north_west};
  }
}

std::uint32_t count_of(const KeyCounts& keys, const std::string& kind) {
  const auto found = keys.find(kind);
  return found == keys.end() ? 0 : found->second;
}

}  // namespace

const Tile Level::floor = {Role::floor};

const Tile* meaning(const LegendSpec& legend, std::int64_t value) {
  if (const auto id = legend.ids.find(value); id != legend.ids.end()) return &id->second;
  if (legend.ids.empty() && value == static_cast<char32_t>(value)) {
    const auto character = legend.tiles.find(static_cast<char32_t>(value));
    if (character != legend.tiles.end()) return &character->second;
  }
  return legend.other ? &*legend.other : nullptr;
}

bool same_role_and_lock(const Tile& a, const Tile& b) {
  return a.role == b.role && std::set(a.lock.begin(), a.lock.end()) == std::set(b.lock.begin(), b.lock.end());
}

std::optional<Level> Level::read(const LegendSpec& legend, const Grid& grid) {
  Level level(legend);
  level.height_ = grid.height;
  level.width_ = grid.width;
  level.ways_ = ways_of(legend.movement.grid);
  for (const std::int64_t value : grid.values) {
    const Tile* tile = meaning(legend, value);
    if (tile == nullptr) return std::nullopt;
    level.add(*tile);
  }
  level.find_links();
  level.join_doors_and_goals();
  return level;
}

int Level::add(const Tile& tile) {
  if (tile.role == Role::key) keys_[tile.kind] += tile.count;
  wholes_.push_back(area());
  tiles_.push_back(&tile);
  return area() - 1;
}

void Level::find_links() {
  Pairs links;
  for (const auto& [source, target] :
       {std::pair{Role::stairs, Role::stairs}, std::pair{Role::teleport, Role::arrival}}) {
    const std::vector<int> targets = find(target);
    for (const int from : find(source)) {
      for (const int to : targets) {
        if (from != to && tile(from).kind == tile(to).kind) links.emplace_back(from, to);
      }
    }
  }
  links_ = Lists(area(), links);
}

void Level::join_doors_and_goals() {
  Pairs joints;
  for (int at = 0; at < area(); ++at) {
    if ((role(at) != Role::door && role(at) != Role::goal) || tile(at).each) continue;
    for (const Direction side : ways_) {
      const int to = neighbour(at, side);
      const bool corner = legend_->movement.grid == Kind::diagonal && side >= north_east;
      if (to == nowhere || corner || tile(to).each) continue;
      if (same_role_and_lock(tile(at), tile(to))) joints.emplace_back(at, to);
    }
  }
  const Lists joined(area(), joints);
  std::vector<char> seen(area());
  for (const auto& joint : joints) {
    if (seen[joint.first] != 0) continue;
    for (const int part : flood(joined, {joint.first}, seen)) wholes_[part] = joint.first;
  }
}

std::vector<int> Level::find(Role role) const {
  std::vector<int> found;
  for (int at = 0; at < area(); ++at) {
    if (tiles_[at]->role == role) found.push_back(at);
  }
  return found;
}

int Level::beside(int at, Direction side) const {
  const Movement& movement = legend_->movement;
  int row = at >= 0 ? at / width_ : (at + 1) / width_ - 1;
  int column = at - row * width_;
  auto [x, y] = compass[side];
  if (movement.is_hex() && side >= north_east) {
    // A slanting step goes half a tile along the rows, or the columns: into the next tile, or not at all.
    const bool odd = movement.grid == Kind::hex_odd_rows || movement.grid == Kind::hex_odd_columns;
    const bool rows = movement.grid == Kind::hex_odd_rows || movement.grid == Kind::hex_even_rows;
    const bool shifted = ((rows ? row : column) % 2 != 0) == odd;
    int& half = rows ? x : y;
    half = shifted ? std::max(half, 0) : std::min(half, 0);
  }
  column = movement.wraps_x() ? (column + x + width_) % width_ : column + x;
  row = movement.wraps_y() ? (row + y + height_) % height_ : row + y;
  const bool outside = column < 0 || column >= width_ || row >= height_ || (row < 0 && !movement.open_top);
  return outside ? nowhere : row * width_ + column;
}

int Level::neighbour(int at, Direction side) const {
  const int to = beside(at, side);
  return to < 0 || to == at ? nowhere : to;
}

int Level::route_step(int from, Direction direction) const {
  if (!is_open(role(from)) || role(from) == Role::teleport) return nowhere;
  const int to = neighbour(from, direction);
  if (to == nowhere || !is_open(role(to))) return nowhere;
  const std::optional<Direction> out = arrow(role(from));
  const std::optional<Direction> in = arrow(role(to));
  return (out && *out != direction) || (in && goes_against(direction, *in)) ? nowhere : to;
}

bool Level::meets(const KeyCounts& keys, const KeyCounts& needs) const {
  return std::ranges::all_of(needs, [&](const auto& need) {
    return count_of(keys, need.first) >=
           (need.second == all_keys ? count_of(keys_, need.first) : need.second);
  });
}

bool Level::meets(const KeyCounts& keys, const Lock& lock) const {
  return lock.empty() ||
         std::ranges::any_of(lock, [&](const KeyCounts& needs) { return meets(keys, needs); });
}

bool Level::spends(const KeyCounts& needs) const { return legend_->spent.contains(needs.begin()->first); }

}  // namespace softlock::reference
