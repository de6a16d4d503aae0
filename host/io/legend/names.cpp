#include "host/io/legend/names.hpp"

#include "host/io/formats/strings.hpp"
#include "host/io/maps/scene.hpp"

namespace softlock::io {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_one_of(const std::string& word, Vocabulary choices) {
  return std::ranges::any_of(
      choices, [&](std::string_view choice) { return word == choice || word == std::string(choice) + "s"; });
}

/// Whether words_of() leaves nothing out but numbers.
bool is_all_words(std::string_view name) {
  return std::ranges::all_of(name, [](char c) {
    return is_upper(c) || is_lower(c) || is_digit(c) || c == ' ' || c == '_' || c == '-';
  });
}

std::optional<Role> way_of(std::string_view name) {
  if (has_word(name, {"up", "north"})) return Role::one_way_north;
  if (has_word(name, {"right", "east"})) return Role::one_way_east;
  if (has_word(name, {"down", "south"})) return Role::one_way_south;
  if (has_word(name, {"left", "west"})) return Role::one_way_west;
  return std::nullopt;
}

std::optional<Role> plain_role_of(std::string_view name) {
  const Words words = words_of(name);
  const std::string whole = join(words, "");
  if (is_one_of(whole, {"wall", "solid", "collision", "obstacle"})) return Role::wall;
  if (is_one_of(whole, {"lava", "deadly"})) return Role::deadly;
  if (is_one_of(whole, {"floor"})) return Role::floor;
  if (is_one_of(whole, {"crumble", "crumbling", "collapsing"})) return Role::collapsing;
  if (words.size() == 2 && is_one_of(words[0], {"conveyor", "conveyer", "oneway", "ledge"}))
    return way_of(name);
  if (std::ranges::any_of(name, is_digit)) return std::nullopt;  // The second exit may not be the way out.
  if (is_one_of(whole, {"start", "player", "hero", "playerstart", "playerspawn"})) return Role::start;
  if (is_one_of(whole, {"goal", "exit", "finish"})) return Role::goal;
  if (is_one_of(whole, {"door", "gate", "lockeddoor"})) return Role::door;
  return std::nullopt;
}

/// "DoorLever" is a switch, and "SwitchBlock" is what one moves.
std::optional<Role> switch_role_of(std::string_view name) {
  const Words words = words_of(name);
  if (has_word(name, {"block", "peg", "wall"})) {
    if (has_word(name, {"lowered"})) return Role::lowered;
    if (!has_word(name, {"raised", "switch", "toggle"})) return std::nullopt;
    return has_word(name, {"down", "off"}) ? Role::lowered : Role::raised;
  }
  const auto is_switch = [](const std::string& word) {
    return is_one_of(word, {"switch", "switches", "lever"});
  };
  if (std::ranges::none_of(words, is_switch)) return std::nullopt;
  if (has_word(name, {"door", "gate"}) && !is_switch(words.back())) return std::nullopt;
  return Role::block_switch;
}

std::optional<Role> link_role_of(std::string_view name) {
  if (has_word(name, {"arrival"})) return Role::arrival;
  if (has_word(name, {"portal", "teleport", "teleporter", "warp"})) {
    return has_word(name, {"destination", "dest", "target", "out", "end"}) ? Role::arrival : Role::teleport;
  }
  if (has_word(name, {"stair", "staircase", "stairway", "elevator"})) return Role::stairs;
  return std::nullopt;
}

}  // namespace

Words words_of(std::string_view name) {
  Words words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool letter = is_upper(name[i]) || is_lower(name[i]);
    if (!words.back().empty() && (!letter || (is_upper(name[i]) && is_lower(name[i - 1]))))
      words.emplace_back();
    if (letter) words.back() += lowered({name[i]});
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool has_word(std::string_view name, Vocabulary choices) {
  return std::ranges::any_of(words_of(name),
                             [&](const std::string& word) { return is_one_of(word, choices); });
}

std::optional<Hint> hint_of(std::string_view name) {
  if (const auto role = plain_role_of(name)) return Hint{*role, is_all_words(name)};
  if (const auto role = switch_role_of(name)) return Hint{*role};
  if (has_word(name, {"door", "gate", "lock"})) return Hint{Role::door};
  if (has_word(name, {"wall", "solid", "collision", "obstacle", "block", "fence", "chest"})) return Hint{};
  if (has_word(name, {"key"})) {
    // "Key", "RedKey", "KeyA" and "key_red" are keys. "KeyHole" and "FakeKey" may not be.
    const auto fits = [](const std::string& word) {
      return word.size() == 1 || !colour_of(word).empty() ||
             is_one_of(word, {"key", "small", "big", "boss", "master", "iron"});
    };
    return Hint{Role::key, is_all_words(name) && std::ranges::all_of(words_of(name), fits)};
  }
  if (has_word(name, {"arrow", "conveyor", "conveyer", "ledge", "way", "oneway"})) {
    if (const auto way = way_of(name)) return Hint{*way};
  }
  if (has_word(name, {"crumble", "crumbling", "collapsing"})) return Hint{Role::collapsing};
  if (has_word(name, {"ladder"})) return Hint{Role::ladder};
  if (const auto role = link_role_of(name)) return Hint{*role};
  if (has_word(name, {"lava", "spike", "acid", "pit", "chasm", "deadly", "hazard"}))
    return Hint{Role::deadly};
  if (has_word(name, {"goal", "exit", "finish"})) return Hint{Role::goal};
  if (has_word(name, {"ice", "icy", "slippery"}) && !has_word(name, {"enemy", "mob", "monster", "item"}))
    return Hint{Role::ice};
  if (has_word(name, {"floor",  "ground", "path",  "grass",  "sand",   "road",    "rug",
                      "carpet", "bridge", "enemy", "enemie", "mob",    "monster", "item",
                      "coin",   "gem",    "loot",  "pickup", "potion", "button"}))
    return Hint{Role::floor};
  if (words_of(name) == Words{"tile"}) return Hint{Role::floor};
  if (has_word(name, {"start", "player", "hero", "spawn"})) return Hint{Role::start};
  return std::nullopt;
}

std::string colour_of(std::string_view name) {
  for (std::string& word : words_of(name)) {
    if (is_one_of(word, {"red", "green", "blue", "yellow", "purple", "orange", "white", "black", "gold",
                         "golden", "silver", "bronze"}))
      return std::move(word);
  }
  return {};
}

bool is_decoration(std::string_view name) {
  return has_word(name, {"decor", "deco", "decoration", "detail", "shadow", "overlay", "foreground", "light",
                         "trigger", "message", "camera", "rug", "art"});
}

bool is_about_locks(std::string_view field) {
  return has_word(field,
                  {"lock", "locked", "unlock", "key", "require", "required", "need", "needed", "opens"});
}

bool is_about_kinds(std::string_view field) {
  return has_word(field, {"type", "kind", "color", "colour", "direction", "dir"});
}

bool is_about_blocking(std::string_view field) {
  return says_blocked(field, "true") || says_blocked(field, "false") || field == maps::collision_field;
}

bool says_blocked(std::string_view field, std::string_view value) {
  if (field == maps::collision_field) return value == "full";
  const std::string whole = join(words_of(field), "");
  const std::string word = whole.starts_with("is") ? whole.substr(2) : whole;
  if (is_one_of(word, {"walkable", "passable"})) return value == "false";
  return value == "true" && is_one_of(word, {"solid", "collide", "collidable", "collision", "block",
                                             "blocked", "blocking", "impassable", "wall"});
}

bool is_barrier(std::string_view name) {
  return has_word(name, {"wall", "solid", "collision", "collide", "collider", "collidable", "obstacle",
                         "block", "blocked", "blocker", "blocking", "barrier", "fence", "impassable",
                         "unwalkable", "water", "lava", "pit", "hazard"});
}

bool is_idle(std::string_view field, std::string_view value) {
  if (value.empty() || value == "null") return true;
  if (says_blocked(field, "false")) return value == "true";
  if (!is_unset(value) || has_word(field, {"no", "not", "non", "un", "met", "unlock"})) return false;
  return says_blocked(field, "true") ||
         has_word(field, {"lock", "locked", "require", "required", "need", "needed", "cost", "damage"});
}

bool is_about_looks(std::string_view field) {
  return !is_about_locks(field) &&
         has_word(field, {"sprite", "image", "sound", "animation", "label", "text", "comment"});
}

bool is_about_destinations(std::string_view field) {
  return !is_about_locks(field) && has_word(field, {"destination", "next", "target", "map"});
}

bool is_flag(std::string_view value) { return value == "true" || is_unset(value); }

bool is_unset(std::string_view value) {
  return value.empty() || value == "null" || value == "false" || value == "0" ||
         lowered(std::string(value)) == "none";
}

}  // namespace softlock::io
