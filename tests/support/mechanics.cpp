#include "tests/support/mechanics.hpp"

#include <algorithm>
#include <array>

#include "tests/reference/judge.hpp"
#include "tests/support/legends.hpp"

namespace softlock::test {
namespace {

using Values = std::vector<std::int64_t>;

/// The characters of the legend's tiles for which `fits` holds.
Values find(const LegendSpec& legend, const std::function<bool(const Tile&)>& fits) {
  Values found;
  for (const auto& [character, tile] : legend.tiles) {
    if (fits(tile)) found.push_back(character);
  }
  return found;
}

void add_master_keys(Random& random, LegendSpec& legend) {
  const Values kept = find(
      legend, [&](const Tile& tile) { return tile.role == Role::key && !legend.spent.contains(tile.kind); });
  legend.tiles['m'] = Tile::key("master");
  for (auto [character, tile] : std::map(legend.tiles)) {
    if (tile.lock.empty() || !legend.spent.contains(tile.lock[0].begin()->first)) continue;
    tile.lock.push_back({{"master", 1}});
    if (!kept.empty() && random.percent(30)) {
      tile.lock.push_back({{legend.tiles.at(random.pick(kept)).kind, random.percent(70) ? 1 : all_keys}});
    }
    random.shuffle(tile.lock);
    add_tile(legend, 'M', tile);
  }
}

void add_keys(Random& random, LegendSpec& legend, Mechanics mechanics) {
  for (const std::int64_t key : find(legend, [](const Tile& tile) { return tile.role == Role::key; })) {
    const std::string kind = legend.tiles.at(key).kind;
    if ((mechanics & mechanic::key_counts) != 0) add_tile(legend, 'd', Tile::key(kind, random.between(2, 3)));
    if ((mechanics & mechanic::held_keys) != 0 && random.percent(legend.spent.contains(kind) ? 70 : 30)) {
      legend.holds[kind] = random.percent(70) ? 1 : 2;
    }
  }
  if ((mechanics & mechanic::master_keys) != 0) add_master_keys(random, legend);
}

void turn_arrows(LegendSpec& legend) {
  if (legend.movement.grid <= Movement::Grid::hex_even_rows) {
    legend.tiles['^'] = {Role::one_way_west};
    legend.tiles['v'] = {Role::one_way_east};
  } else {
    legend.tiles['<'] = {Role::one_way_north};
    legend.tiles['>'] = {Role::one_way_south};
  }
}

/// Few random levels are `missable`. This finds one, and then changes a tile or two at a time, going on from
/// each change that is `missable` too. It returns all the changes, or none if it found no level to begin
/// with.
Grids near_missable(Random& random, const LegendSpec& legend, int count) {
  const auto is_missable = [&](const Grid& level) {
    return (reference::judge(legend, level, 2000).broken & rule::missable) != 0;
  };
  const Size size = {random.between(2, 5), random.between(4, 7)};
  const Values moving = find(legend, [](const Tile& tile) { return tile.role > Role::door; });
  const Values any = find(legend, [](const Tile& tile) { return tile.role != Role::start; });
  for (int tries = 0; tries < 200; ++tries) {
    Grid level = rooms(random, legend, size);
    if (!is_missable(level)) continue;
    Grids changes(count);
    for (Grid& changed : changes) {
      changed = level;
      for (int left = random.between(1, 2); left > 0; --left) {
        std::int64_t& value = changed.values[random.below(level.area())];
        if (value == 'S' || random.percent(20)) {
          std::swap(value, changed.values[random.below(level.area())]);
        } else {
          value = random.percent(20) ? '.' : random.pick(moving.empty() || random.percent(50) ? any : moving);
        }
      }
      if (is_missable(changed)) level = changed;
    }
    return changes;
  }
  return {};
}

}  // namespace

const std::vector<Movement>& all_grids() {
  static const std::vector<Movement> all = [] {
    std::vector<Movement> grids;
    for (int grid = 0; grid <= static_cast<int>(Movement::Grid::hex_even_columns); ++grid) {
      for (int wrap = 0; wrap <= static_cast<int>(Movement::Wrap::both); ++wrap) {
        const Movement movement{static_cast<Movement::Grid>(grid), static_cast<Movement::Wrap>(wrap)};
        if (wrap == 0 || !movement.is_hex()) grids.push_back(movement);
      }
    }
    return grids;
  }();
  return all;
}

LegendSpec with_mechanics(Random& random, LegendSpec legend, Mechanics mechanics, const Movement& grid) {
  legend.movement = grid;
  if (grid.is_hex()) turn_arrows(legend);
  const auto add = [&](Mechanics mechanic, Role role, std::string_view characters) {
    if ((mechanics & mechanic) == 0) return;
    constexpr std::array names = {"one", "two", "three", "four"};
    const bool named = role != Role::ice && role != Role::deadly;
    for (std::size_t i = 0; i < characters.size(); ++i)
      legend.tiles[characters[i]] = {role, named ? names.at(i) : ""};
  };
  add(mechanic::stairs, Role::stairs, "123");
  add(mechanic::teleports, Role::teleport, "ty");
  add(mechanic::teleports, Role::arrival, "rz");
  add(mechanic::deadly, Role::deadly, "x");
  add(mechanic::ice, Role::ice, "_");
  const int colours = random.pick(std::array{1, 1, 2, 2, 4});
  add(mechanic::switches, Role::block_switch, std::string_view("!?&$").substr(0, colours));
  add(mechanic::switches, Role::raised, std::string_view("([{/").substr(0, colours));
  add(mechanic::switches, Role::lowered, std::string_view(")]}|").substr(0, colours));
  add_keys(random, legend, mechanics);
  return legend;
}

void strew(Random& random, const LegendSpec& legend, Grid& level, int thinning) {
  const auto drop = [&](std::int64_t value, int count) {
    for (int tries = 10 * count; tries > 0 && count > 0; --tries) {
      std::int64_t& place = level.values[random.below(level.area())];
      if (place != '.') continue;
      place = value;
      --count;
    }
  };
  const auto replace = [&](std::string_view old, const Values& values, int percent) {
    if (values.empty()) return;
    for (std::int64_t& value : level.values) {
      const bool fits = std::ranges::count(old, value) != 0;
      if (fits && random.below(100 * thinning) < percent) value = random.pick(values);
    }
  };
  const auto with_role = [&](Role role, Role other = Role::platform) {
    return find(legend, [&](const Tile& tile) { return tile.role == role || tile.role == other; });
  };

  for (std::int64_t& value : level.values) {
    const Tile& old = legend.tiles.at(value);
    if ((old.role != Role::key && old.lock.empty()) || !random.percent(50)) continue;
    value = random.pick(find(legend, [&](const Tile& tile) {
      return tile.role == old.role && tile.kind == old.kind &&
             (old.lock.empty() || std::ranges::count(tile.lock, old.lock[0]) != 0);
    }));
  }
  if (legend.tiles.contains('m')) drop('m', random.below(2));

  const int most = random.percent(90) ? 2 : 3 + std::min(level.area() / 30, 8);
  for (const std::int64_t stairs : with_role(Role::stairs)) {
    if (random.percent(50)) drop(stairs, random.between(1, most) + random.below(2));
  }
  for (const std::int64_t end : with_role(Role::teleport, Role::arrival)) {
    if (random.percent(end == 't' || end == 'r' ? 85 : 30)) drop(end, random.between(1, most));
  }
  for (const std::int64_t flip : with_role(Role::block_switch))
    drop(flip, random.pick(std::array{0, 1, 1, 1, 2, 3}));
  replace(".^>v<", with_role(Role::raised, Role::lowered), random.pick(std::array{5, 10, 20, 30}));
  replace("#", with_role(Role::raised, Role::lowered), random.pick(std::array{0, 20}));
  replace(".", with_role(Role::deadly), random.pick(std::array{0, 3, 12}));
  replace("#", with_role(Role::deadly), random.pick(std::array{5, 30, 100}));
  replace(".", with_role(Role::ice), random.pick(std::array{10, 33, 60, 85, 100}));
}

Grids make_strewn(Maker maker, Random& random, const LegendSpec& legend, Size size, int count, int thinning) {
  Grids levels = make(maker, random, legend, size, count);
  for (Grid& level : levels) strew(random, legend, level, thinning);
  return levels;
}

void add_ballast(LegendSpec& legend, Grids& levels, bool joined) {
  constexpr int doors = 70;
  legend.tiles[';'] = Tile::key("absent");
  legend.tiles['%'] = Tile::door({{{"absent", all_keys}}}, true);
  for (Grid& level : levels) {
    const int rows = (doors + level.width - 1) / level.width;
    level.values.insert(level.values.end(), level.width, '#');
    if (joined) level.values.end()[-level.width] = '.';
    level.values.insert(level.values.end(), rows * level.width, '%');
    level.height += rows + 1;
  }
}

void for_levels_with(Random& random, Mechanics mechanics, const Movement& grid, int scale,
                     const std::function<void(const LegendSpec&, const Grids&)>& visit) {
  const LegendSpec legend = with_mechanics(
      random, random.percent(70) ? usual_legend() : random_legend(random, random.between(1, 3)), mechanics,
      grid);
  const auto some = [&](Maker maker, Size size, int count, int thinning = 1) {
    visit(legend, make_strewn(maker, random, legend, size, std::max(count, 1), thinning));
  };
  some(tangle, {random.between(1, 2), random.between(1, 10)}, scale);
  some(tangle, {random.between(1, 10), random.between(1, 2)}, scale);
  some(tangle, {random.between(3, 5), random.between(3, 6)}, 3 * scale);
  some(any_level, {random.between(4, 8), random.between(4, 9)}, 2 * scale);
  some(rooms, {random.between(5, 12), random.between(7, 17)}, scale / 2, random.between(1, 3));
  some(cells, {random.between(9, 17), random.between(13, 19)}, scale / 8, random.between(1, 6));
  if (const Grids levels = near_missable(random, legend, 3 * scale); !levels.empty()) visit(legend, levels);
  Size wide = {random.between(1, 7), random.pick(std::array{31, 32, 33, 63, 64, 65, 66, 128, 129})};
  if (random.percent(30)) std::swap(wide.height, wide.width);
  some(any_level, wide, scale / 8, random.between(1, 6));
}

}  // namespace softlock::test
