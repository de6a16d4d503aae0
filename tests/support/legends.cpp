#include "tests/support/legends.hpp"

#include <algorithm>
#include <array>

namespace softlock::test {
namespace {

constexpr std::u32string_view plain_characters = U"#.SG^>v<~";

LegendSpec plain_legend() {
  LegendSpec legend;
  for (std::size_t i = 0; i < plain_characters.size(); ++i) {
    legend.tiles[plain_characters[i]] = {static_cast<Role>(i)};
  }
  return legend;
}

std::uint32_t random_count(Random& random) { return random.percent(70) ? 1 : random.between(2, 3); }

Lock random_kept_lock(Random& random, const std::vector<std::string>& kept, const std::string& first) {
  Lock lock(random.percent(65) ? 1 : random.between(2, 3));
  for (KeyCounts& needs : lock) {
    for (int terms = random.percent(65) ? 1 : random.between(2, 3); terms > 0; --terms) {
      const std::string kind = lock[0].empty() ? first : random.pick(kept);
      needs[kind] = random.percent(20) ? all_keys : random_count(random);
    }
  }
  return lock;
}

std::string describe(const Tile& tile, const LegendSpec& legend) {
  constexpr std::array roles = {
      "wall",          "floor",        "start",      "goal",    "one-way-north", "one-way-east",
      "one-way-south", "one-way-west", "collapsing", "key",     "door",          "stairs",
      "teleport",      "arrival",      "ice",        "switch",  "raised",        "lowered",
      "deadly",        "ladder",       "rope",       "platform"};
  std::string text = roles.at(static_cast<std::size_t>(tile.role));
  const auto add_kind = [&](const std::string& kind) {
    text.append(" ").append(kind).append(legend.spent.contains(kind) ? "(spent)" : "");
  };
  if (!tile.kind.empty()) add_kind(tile.kind);
  if (tile.count != 1) text.append(" x").append(std::to_string(tile.count));
  for (const KeyCounts& needs : tile.lock) {
    if (&needs != tile.lock.data()) text += " or";
    for (const auto& [kind, count] : needs) {
      add_kind(kind);
      text.append("=").append(count == all_keys ? "all" : std::to_string(count));
    }
  }
  return tile.each ? text + " each" : text;
}

}  // namespace

void add_tile(LegendSpec& legend, char32_t first, Tile tile) {
  while (legend.tiles.contains(first)) ++first;
  legend.tiles[first] = std::move(tile);
}

const LegendSpec& usual_legend() {
  static const LegendSpec usual = [] {
    LegendSpec legend = plain_legend();
    for (const char letter : std::string_view("abck")) {
      const std::string kind(1, letter);
      legend.tiles[letter] = Tile::key(kind);
      legend.tiles[letter - 'a' + 'A'] = Tile::door({{{kind, 1}}});
    }
    legend.tiles['*'] = Tile::key("gem");
    legend.tiles['X'] = Tile::door({{{"a", 1}, {"b", 1}}});
    legend.tiles['Y'] = Tile::door({{{"a", 1}}, {{"b", 1}}});
    legend.tiles['T'] = Tile::door({{{"gem", 2}}});
    legend.tiles['L'] = Tile::door({{{"k", 2}}});
    legend.tiles['H'] = Tile::locked_goal({{{"a", 1}}});
    legend.tiles['J'] = Tile::locked_goal({{{"k", 1}}});
    legend.tiles['Z'] = Tile::locked_goal({{{"gem", all_keys}}});
    legend.spent = {"k"};
    return legend;
  }();
  return usual;
}

LegendSpec random_legend(Random& random, int kinds) {
  LegendSpec legend = plain_legend();
  std::vector<std::string> names;
  std::vector<std::string> kept;
  for (int kind = 0; kind < kinds; ++kind) {
    names.push_back(std::to_string(kind).insert(0, 1, 'k'));
    add_tile(legend, 'a', Tile::key(names.back()));
    if (random.percent(35)) {
      legend.spent.insert(names.back());
    } else {
      kept.push_back(names.back());
    }
  }
  const int locks = kinds + random.between(1, 4);
  for (int i = 0; i < locks; ++i) {
    const std::string& kind = names[i % kinds];
    Lock lock = legend.spent.contains(kind) ? Lock{{{kind, random_count(random)}}}
                                            : random_kept_lock(random, kept, kind);
    const Role role = random.percent(i < kinds ? 10 : 50) ? Role::goal : Role::door;
    const auto each = [&] { return role == Role::door && random.percent(30); };
    add_tile(legend, 'A', {role, {}, lock, each()});
    if (random.percent(15)) {  // The same lock again, its alternatives in another order.
      std::ranges::reverse(lock);
      add_tile(legend, 'A', {role, {}, lock, each()});
    }
  }
  if (random.percent(20)) add_tile(legend, 'a', Tile::key(random.pick(names)));
  return legend;
}

LegendSpec renumber(Random& random, const LegendSpec& legend, std::vector<std::int64_t> ids, Grids& levels) {
  random.shuffle(ids);
  LegendSpec renumbered{.spent = legend.spent, .other = legend.other};
  std::map<std::int64_t, std::int64_t> id_of;
  for (const auto& [character, tile] : legend.tiles) {
    const std::int64_t id = ids.at(id_of.size());
    id_of[character] = id;
    renumbered.ids[id] = tile;
  }
  for (Grid& level : levels) {
    for (std::int64_t& value : level.values) value = id_of.at(value);
  }
  return renumbered;
}

std::string describe(const LegendSpec& legend, const Grid& level) {
  const LegendSpec plain = plain_legend();
  std::string text;
  for (const std::int64_t value : std::set(level.values.begin(), level.values.end())) {
    const Tile* tile = reference::meaning(legend, value);
    const Tile* usual = reference::meaning(plain, value);
    if (tile != nullptr && usual != nullptr && *tile == *usual) continue;
    if (value > ' ' && value <= '~') text.append(1, static_cast<char>(value)).append(" ");
    text.append(std::to_string(value))
        .append(": ")
        .append(tile != nullptr ? describe(*tile, legend) : "unknown");
    text += '\n';
  }
  for (const auto& [kind, count] : legend.holds) {
    text.append("holds ").append(kind).append("=").append(std::to_string(count)).append("\n");
  }
  constexpr std::array grids = {
      "", "diagonal\n", "hex-odd-rows\n", "hex-even-rows\n", "hex-odd-columns\n", "hex-even-columns\n"};
  constexpr std::array wraps = {"", "wrap x\n", "wrap y\n", "wrap both\n"};
  return text + grids.at(static_cast<std::size_t>(legend.movement.grid)) +
         wraps.at(static_cast<std::size_t>(legend.movement.wrap));
}

}  // namespace softlock::test
