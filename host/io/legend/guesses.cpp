// Which roles a starter legend fills in. A wrong guess that makes a level harder shows up as a failure, but
// one that makes it easier hides a fault. So anything with a name or a field that is not understood is a
// question.

#include "host/io/legend/entries.hpp"
#include "host/io/legend/names.hpp"
#include "host/io/maps/roles.hpp"
#include "kernels/model/joining.hpp"

namespace softlock::io {
namespace {

using Found = Inventory::Found;

/// Of the deciding field. It is empty if there is none.
std::string value_of(const Entry& entry) {
  const auto found = entry.conditions.find(entry.deciding);
  return entry.deciding.empty() || found == entry.conditions.end() ? "" : found->second;
}

template <class Test>
bool any_field(const Entry& entry, Test test) {
  return std::ranges::any_of(entry.members, [&](const Found* found) {
    return std::ranges::any_of(found->thing.fields,
                               [&](const auto& field) { return test(field.first, field.second); });
  });
}

bool is_ground(const Entry& entry) {
  return entry.is(Role::floor) || maps::is_special_floor(entry.tile.role);
}

/// Whether a field other than the deciding one may change what the things do, as "cost = 2" would on a door.
bool has_unknown_field(const Entry& entry) {
  const auto is_list = [&](const Found* found) { return found->thing.fields.count(entry.deciding) > 1; };
  if (std::ranges::any_of(entry.members, is_list)) return true;
  return any_field(entry, [&](const std::string& field, const std::string& value) {
    if (field == entry.deciding || value == entry.name || is_idle(field, value)) return false;
    // A collision shape is normal on a key or door. On floor, it may mean that the tile is in the way.
    if (is_about_blocking(field)) return is_ground(entry);
    if (field == "name") return words_of(value) != words_of(entry.name);
    if (entry.is(Role::start))
      return !is_unset(value) && has_word(field, {"item", "loot", "content", "enemy", "npc", "chest"});
    if (is_about_looks(field)) return value == "false";
    if (is_about_destinations(field)) return !entry.is(Role::goal) || is_flag(value);
    return !entry.is(Role::door) || lowered(field) != "locked" || value != "true";
  });
}

/// A layer's name may contradict that of a thing on it.
void heed_layers(Entry& entry) {
  const auto in_the_way = [](const Found* found) { return found->on_barrier; };
  const auto for_show = [](const Found* found) { return is_tile(found) && is_decoration(found->layer); };
  if (!entry.filled || entry.is(Role::wall)) return;
  if ((is_ground(entry) || entry.is(Role::key)) && std::ranges::any_of(entry.members, in_the_way)) {
    entry.ask("It is on a layer whose name or properties say that it is in the way.");
  } else if (!is_ground(entry) && std::ranges::any_of(entry.members, for_show)) {
    entry.ask("It is on a layer whose name says that it is decoration.");
  }
}

/// Things of one colour are taken to belong together, and so are those with none.
void name_link_or_colour(Entry& entry, const std::string& value) {
  const Role role = entry.tile.role;
  if (role == Role::key || !detail::has_trait(role, detail::trait::named)) return;
  entry.tile.kind = colour_of(entry.name + " " + value);
  if (!entry.tile.kind.empty()) return;
  entry.tile.kind = role == Role::stairs                           ? "stairs"
                    : detail::has_trait(role, detail::trait::link) ? "portal"
                                                                   : "plain";
}

/// A field that may tell one link from another is suggested as its name, since to join them all could open a
/// way that the game lacks.
void name_link_by_field(Entry& entry) {
  if (!detail::has_trait(entry.tile.role, detail::trait::link)) return;
  std::map<std::string, std::set<std::string>> fields;
  for (const Found* found : entry.members) {
    for (const auto& [field, value] : found->thing.fields) {
      const bool says_nothing = value.empty() || value == "null" || value == "true" || value == "false";
      if (!says_nothing && value != found->thing.name && can_select(field, "") &&
          !found->thing.references.contains(field))
        fields[field].insert(value);
    }
  }
  const bool has_colour = !colour_of(entry.tile.kind).empty();
  const auto merit = [&](const auto& candidate) {
    const std::string& field = candidate.first;
    if (is_about_looks(field) || is_about_locks(field) || is_about_blocking(field) || is_about_kinds(field))
      return 0;
    if (has_word(field, {"flight", "channel", "link", "pair", "group", "network", "connection"})) return 5;
    if (is_about_destinations(field) || has_word(field, {"to", "dest"}))
      return entry.is(Role::arrival) ? 1 : 4;
    if (has_word(field, {"id", "tag"})) return 3;
    if (has_colour) return 0;
    return field == "name" ? 2 : candidate.second.size() > 1 ? 1 : 0;
  };
  const auto best = std::ranges::max_element(fields, {}, merit);
  if (best != fields.end() && merit(*best) != 0) entry.tile.kind = "{" + best->first + "}";
}

/// Where nothing is an arrival, portals that share a name can only lead to each other.
void join_portals_without_arrivals(std::vector<Entry>& entries) {
  if (std::ranges::any_of(entries, [](const Entry& entry) { return entry.is(Role::arrival); })) return;
  for (Entry& entry : entries) {
    const std::string field(detail::link_field(entry.tile));
    const auto refers = [&](const Found* found) { return found->thing.references.contains(field); };
    if (entry.is(Role::teleport) && !field.empty() && std::ranges::none_of(entry.members, refers))
      entry.tile.role = Role::stairs;
  }
}

/// A link, or a door, that refers to another object most likely leads there. Which way is for the user to
/// say.
void follow_reference(Entry& entry) {
  const bool is_link = detail::has_trait(entry.tile.role, detail::trait::link) && !entry.is(Role::arrival);
  for (const Found* found : entry.members) {
    for (const std::string& field : found->thing.references) {
      const bool leads = is_about_destinations(field) || has_word(field, {"link", "to", "exit"});
      if (!is_link && !(entry.is(Role::door) && leads)) continue;
      entry.tile = {is_link ? entry.tile.role : Role::stairs, "{" + field + "}"};
      entry.filled = false;
      if (leads) return;
    }
  }
}

void guess_alone(Entry& entry) {
  const std::string value = value_of(entry);
  const bool has_value = !value.empty() && value != "null";
  std::optional<Hint> hint = hint_of(entry.name);
  const std::optional<Hint> by_value = hint_of(value);
  const bool is_lock = hint && (hint->role == Role::door || hint->role == Role::goal);
  if (hint && hint->role == Role::key) {
    hint->sure = hint->sure && value != "true" && value != "false" &&
                 !has_word(entry.deciding, {"need", "require", "required"});
    entry.tile.kind = has_value ? value : entry.name;
  } else if (by_value && by_value->role == Role::key && !is_lock) {
    const bool lies_about =
        is_about_kinds(entry.deciding) && has_word(entry.name, {"item", "pickup", "loot", "collectible"});
    hint = {Role::key, by_value->sure && lies_about && words_of(entry.name).size() == 1};
    entry.tile.kind = value;
  } else if (hint && hint->role != Role::wall && hint->role != Role::door &&
             !is_idle(entry.deciding, value)) {
    hint->sure = false;
  }

  const auto blocks = [](const auto& field) { return says_blocked(field.first, field.second); };
  if ((!hint || hint->role == Role::floor) && std::ranges::any_of(entry.conditions, blocks)) {
    const auto only_blocks = [](const auto& field) { return is_about_blocking(field.first); };
    hint = {Role::wall, entry.name.empty() && std::ranges::all_of(entry.conditions, only_blocks)};
  }
  for (const auto& [field, text] : entry.conditions) {
    if (!hint && is_about_blocking(field) && text != "part" && text != "null") hint = Hint{Role::floor};
    if (const auto named = hint_of(text); !hint && named && named->role != Role::key)
      hint = Hint{named->role};
  }
  entry.tile.role = hint ? hint->role : Role::wall;
  entry.filled = hint && hint->sure && (entry.is(Role::wall) || !has_unknown_field(entry));
  const auto is_decor = [](const Found* found) {
    return is_decoration(found->layer) || is_decoration(found->thing.name);
  };
  if (!hint && std::ranges::all_of(entry.members, is_decor)) entry.manner = Entry::Manner::ignore;
  name_link_or_colour(entry, has_value ? value : "");
  name_link_by_field(entry);
  follow_reference(entry);
  heed_layers(entry);
}

/// All that tells one key or door from another, other than its class and its deciding field.
struct Looks {
  std::set<std::pair<std::string, std::int64_t>> tiles{};
  std::set<maps::Fields> marks{};

  void add(const Entry& entry) {
    for (const Found* found : entry.members) {
      const maps::Thing& thing = found->thing;
      if (!thing.tileset.empty()) {
        tiles.emplace(thing.tileset, thing.id_in_tileset);
      } else if (thing.id) {
        tiles.emplace(found->layer, *thing.id);
      }
      maps::Fields own;
      for (const auto& [field, value] : thing.fields) {
        const bool is_numbered = field == "name" && value.find_first_of("0123456789") != std::string::npos;
        if ((is_about_looks(field) || is_numbered) && value != thing.name && !is_idle(field, value))
          own.emplace(field, value);
      }
      marks.insert(std::move(own));
    }
  }
};

/// Asks about keys, or doors, that would be of one kind although they differ. `is_named` says that a door's
/// field names its key, so that keys and doors need not look alike.
void ask_if_unlike(const std::vector<Entry*>& keys, const std::vector<Entry*>& doors, bool is_named) {
  Looks both;
  for (const auto* group : {&keys, &doors}) {
    for (const Entry* entry : *group) both.add(*entry);
  }
  for (const auto* group : {&keys, &doors}) {
    Looks looks;
    std::set<std::string> names;
    for (const Entry* entry : *group) {
      looks.add(*entry);
      names.insert(entry->name);
    }
    for (Entry* entry : *group) {
      if (!entry->filled) continue;
      if (looks.tiles.size() > 1) {
        entry->ask(
            "Its tiles differ, so they may be several kinds. If so, give each its own role by its id.");
      } else if ((is_named ? looks : both).marks.size() > 1) {
        entry->ask(
            "Keys or doors differ in a field, so they may be several kinds. If so, write a line with "
            "[field=value] for each.");
      } else if (!is_named && names.size() > 1) {
        entry->ask("There are several classes of door, and the key may not open them all.");
      }
    }
  }
}

void ask_about_unlike_kinds(std::vector<Entry>& entries) {
  struct Kind {
    std::vector<Entry*> keys{};
    std::vector<Entry*> doors{};
  };
  std::map<std::string, Kind> kinds;
  for (Entry& entry : entries) {
    if (entry.is(Role::key)) kinds[entry.tile.kind].keys.push_back(&entry);
    if (entry.is(Role::door) && entry.filled)
      kinds[entry.tile.lock.front().begin()->first].doors.push_back(&entry);
  }
  for (const auto& [name, kind] : kinds) {
    const auto names_it = [&wanted = name](const Entry* door) { return value_of(*door) == wanted; };
    ask_if_unlike(kind.keys, kind.doors, std::ranges::all_of(kind.doors, names_it));
    // A door may not be filled in without its key, or the legend would not load.
    if (std::ranges::any_of(kind.keys, &Entry::filled)) continue;
    for (Entry* door : kind.doors) door->filled = false;
  }
}

/// Whether each kind of key is filled in.
using Kinds = std::map<std::string, bool>;

/// A small key and a boss key that are both red are not one kind.
Kinds settle_keys(std::vector<Entry>& entries) {
  std::map<std::string, std::set<std::string>> classes;
  for (const Entry& entry : entries) {
    if (entry.is(Role::key)) classes[entry.tile.kind].insert(entry.name);
  }
  Kinds kinds;
  for (Entry& entry : entries) {
    if (!entry.is(Role::key)) continue;
    if (classes[entry.tile.kind].size() > 1) {
      entry.filled = false;
      entry.tile.kind = entry.name + " " + entry.tile.kind;
    }
    kinds[entry.tile.kind] |= entry.filled;
  }
  return kinds;
}

/// The kind that a door's name or value has a word in common with, or else the only one.
std::string likely_kind(const Entry& door, const Kinds& kinds) {
  constexpr std::size_t most_tried = 100;
  const std::string text = door.name + " " + value_of(door);
  if (kinds.size() > most_tried) return {};
  for (const auto& [kind, filled] : kinds) {
    for (const std::string& word : words_of(kind)) {
      if (word != "key" && has_word(text, {word})) return kind;
    }
  }
  return kinds.size() == 1 ? kinds.begin()->first : "";
}

void settle_door(Entry& door, const Kinds& kinds) {
  const std::string value = value_of(door);
  if (!door.deciding.empty() && is_unset(value)) {
    door.tile = {Role::floor};
    door.ask("It has no lock here, but a switch or a script may keep it shut.");
    return;
  }
  const bool by_value = kinds.contains(value);
  const std::string kind = by_value ? value : likely_kind(door, kinds);
  const bool the_only_key =
      kinds.size() == 1 && (door.deciding.empty() || (value == "true" && lowered(door.deciding) == "locked"));
  door.filled = door.filled && (by_value || the_only_key) && kinds.at(kind);
  door.tile = kind.empty() ? Tile{} : Tile::door({{{kind, 1}}}, std::ranges::any_of(door.members, is_tile));
}

/// A button or a trigger that refers to a door may be what opens it.
void ask_if_referred_to(Entry& door) {
  const auto found =
      std::ranges::find_if(door.members, [](const Found* one) { return !one->referred_to.empty(); });
  if (found == door.members.end()) return;
  door.ask(
      std::string("Another object refers to it, and may be what opens it. If so, make that object a key, and "
                  "give each such door a line with [") +
      ((*found)->thing.kind == maps::Thing::Kind::entity ? "iid" : "id") +
      "=...]: " + join((*found)->referred_to, ", "));
}

/// One of two starts or goals is something else, and a key with no door is for the goal.
void settle_ends(std::vector<Entry>& entries, const Kinds& kinds) {
  const bool has_door = std::ranges::any_of(entries, [](const Entry& entry) { return entry.is(Role::door); });
  std::map<Role, std::set<std::string>> sure_names;
  for (const Entry& entry : entries) {
    if (entry.filled) sure_names[entry.tile.role].insert(entry.name);
  }
  for (Entry& entry : entries) {
    if (!entry.is(Role::start) && !entry.is(Role::goal)) continue;
    const std::size_t sure = sure_names[entry.tile.role].size();
    // A "spawn" with an item is a chest, but a player with one is still the player.
    const bool spawns_a_thing = has_unknown_field(entry) && !has_word(entry.name, {"player", "hero"});
    if (entry.is(Role::start) && !entry.filled && (sure != 0 || spawns_a_thing)) entry.tile = {Role::floor};
    entry.filled = entry.filled && sure == 1;
    if (!entry.is(Role::goal) || kinds.empty()) continue;
    const std::string value = value_of(entry);
    if (has_door && !kinds.contains(value) && (is_unset(value) || !is_about_locks(entry.deciding))) continue;
    entry.filled = false;
    entry.tile.lock = {{{kinds.contains(value) ? value : kinds.begin()->first, 1}}};
  }
}

/// An entry with no name would take in the things of a question that has its fields, and so answer it.
void spare_questions(std::vector<Entry>& entries) {
  std::set<std::pair<std::string, std::string>> asked;
  for (const Entry& entry : entries) {
    if (!entry.filled && !entry.is(Role::wall))
      asked.insert(entry.conditions.begin(), entry.conditions.end());
  }
  for (Entry& entry : entries) {
    const auto is_asked = [&](const auto& field) { return asked.contains(field); };
    if (entry.name.empty() && std::ranges::all_of(entry.conditions, is_asked)) entry.filled = false;
  }
}

}  // namespace

bool can_select(std::string_view field, std::string_view value) {
  constexpr std::size_t longest = 80;
  return field.find_first_of("[]=") == std::string_view::npos &&
         value.find_first_of("[]") == std::string_view::npos && field.size() <= longest &&
         value.size() <= longest && valid_utf8(field) == field && valid_utf8(value) == value;
}

std::string deciding_field(const std::vector<const Found*>& members, const std::set<std::string>& keys) {
  std::map<std::string, std::set<std::string>> fields;
  for (const Found* found : members) {
    for (const auto& [field, value] : found->thing.fields) {
      if (value != found->thing.name) fields[field].insert(value);
    }
  }
  // A field that names a key beats one that is only true or false, whatever the two are called.
  const auto merit = [&](const auto& entry) {
    const std::string& field = entry.first;
    const std::set<std::string>& values = entry.second;
    const auto fits = [&](const std::string& value) { return can_select(field, value); };
    const auto is_key = [&](const std::string& value) { return !is_flag(value) && keys.contains(value); };
    if (values.size() > most_values_of_a_field || !std::ranges::all_of(values, fits)) return 0;
    const bool about_locks = is_about_locks(field);
    if (!about_locks && !is_about_kinds(field)) return 0;
    if (std::ranges::any_of(values, is_key)) return about_locks ? 6 : 5;
    if (about_locks)
      return std::ranges::all_of(values, is_unset) ? 2 : std::ranges::all_of(values, is_flag) ? 3 : 4;
    return 1;
  };
  const auto best = std::ranges::max_element(fields, {}, merit);
  return best == fields.end() || merit(*best) == 0 ? "" : best->first;
}

void guess_roles(std::vector<Entry>& entries) {
  for (Entry& entry : entries) guess_alone(entry);
  join_portals_without_arrivals(entries);
  const Kinds kinds = settle_keys(entries);
  for (Entry& entry : entries) {
    if (!entry.is(Role::door)) continue;
    settle_door(entry, kinds);
    ask_if_referred_to(entry);
  }
  ask_about_unlike_kinds(entries);
  settle_ends(entries, kinds);
  spare_questions(entries);
}

}  // namespace softlock::io
