// A starter legend's lines for the names in room graphs.
#include "host/io/legend/entries.hpp"
#include "host/io/legend/names.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::io {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

bool lists_all(const std::map<std::string, Tile>& roles, const Counts& names) {
  return std::ranges::all_of(names, [&](const auto& name) { return roles.contains(name.first); });
}

std::string kind_in(std::string_view name) {
  const std::string colour = colour_of(name);
  return !colour.empty() ? colour : has_word(name, {"boss"}) ? "boss" : "key";
}

/// Where nothing is known, floor in a room and wall in a passage cannot make a level easier to win.
void suggest(const std::string& name, Entry& entry) {
  const Hint hint = hint_of(name).value_or(Hint{});
  if (entry.table == Entry::Table::rooms) {
    const bool is_end = hint.role == Role::start || hint.role == Role::goal;
    entry.tile = hint.role == Role::key ? Tile::key(kind_in(name)) : Tile{is_end ? hint.role : Role::floor};
    entry.filled = is_end && hint.sure;
  } else if (hint.role == Role::door || hint.role == Role::key || has_word(name, {"locked"})) {
    entry.tile = Tile::door({{{kind_in(name), 1}}});
  } else if (hint.role == Role::floor || hint.role == Role::collapsing) {
    entry.tile = {hint.role};
  }
}

}  // namespace

std::vector<Entry> room_entries(const Inventory& inventory) {
  std::vector<Entry> entries;
  if (inventory.rooms.empty() && inventory.passages.empty()) return entries;
  const Legend zelda = load_legend("vglc-zelda");
  const bool is_zelda =
      lists_all(zelda.spec().rooms, inventory.rooms) && lists_all(zelda.spec().passages, inventory.passages);
  const auto add = [&](const Counts& names, Entry::Table table, const std::map<std::string, Tile>& preset) {
    for (const auto& [name, count] : names) {
      Entry& entry = entries.emplace_back(Entry{table, toml_string(name), counted(count, "time")});
      if (is_zelda) entry.tile = preset.at(name);
      if (!is_zelda) suggest(name, entry);
    }
  };
  add(inventory.rooms, Entry::Table::rooms, zelda.spec().rooms);
  add(inventory.passages, Entry::Table::passages, zelda.spec().passages);
  if (is_zelda)
    entries.front().remarks.emplace_back(
        "The preset vglc-zelda has all these names, and gave the suggestions.");
  return entries;
}

}  // namespace softlock::io
