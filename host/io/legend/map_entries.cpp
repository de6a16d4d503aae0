// Sorts what was found in maps into the entries of a legend, so that like things are asked about once.

#include "host/io/legend/map_entry_list.hpp"
#include "host/io/legend/names.hpp"
#include "host/io/legend/overlaps.hpp"

namespace softlock::io {
namespace {

using Kind = maps::Thing::Kind;
using Table = Entry::Table;

/// More bare tiles than this, on a layer or in a tileset, are one question.
constexpr std::size_t most_asked_singly = 12;

/// The numbers that some tiles have, the commonest first.
std::vector<std::string> numbers_of(const Members& members, bool in_tileset) {
  std::map<std::int64_t, std::uint64_t> counts;
  for (const Found* found : members) {
    if (in_tileset || found->thing.id)
      counts[in_tileset ? found->thing.id_in_tileset : found->thing.id.value_or(0)] += found->count;
  }
  std::vector<std::pair<std::int64_t, std::uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> numbers(sorted.size());
  std::ranges::transform(sorted, numbers.begin(),
                         [](const auto& entry) { return std::to_string(entry.first); });
  return numbers;
}

class MapEntries {
 public:
  explicit MapEntries(const Inventory& inventory) {
    for (const Found& found : inventory.found) {
      if (!found.thing.name.empty()) continue;
      for (const auto& [field, value] : found.thing.fields) nameless_values_[field].insert(value);
    }
    for (const Found& found : inventory.found) sort(found);
  }

  std::vector<Entry> list() {
    for (const auto& [name, members] : classes_) add_class(name, members);
    for (const auto& [fields, members] : by_fields_) add_selector("", fields, members);
    for (const Found* value : values_) {
      add_entry(entries_, Table::layers, layer_key(*value), {value},
                value->thing.name.empty() ? "" : excerpt(value->thing.name))
          .name = value->thing.name;
    }
    guess_roles(entries_);
    add_bare_things();
    Overlaps overlaps(entries_, on_layer_, ids_differ_);
    overlaps.ask_about_covers();
    overlaps.ask_about_breaches();
    add_empty_cells();
    if (std::ranges::none_of(entries_, &Entry::filled)) {  // A legend must define something.
      entries_.push_back(
          {.key = toml_string("wall"), .note = "for what you give this class in the editor", .filled = true});
    }
    return std::move(entries_);
  }

 private:
  void sort(const Found& found) {
    const maps::Thing& thing = found.thing;
    on_layer_[found.layer].push_back(&found);
    if (is_tile(&found)) tile_layers_.insert(found.layer);
    note_number(thing);
    const bool is_key = has_word(thing.name, {"key"});
    if (is_key) keys_.insert(thing.name);
    maps::Fields fields;
    for (const auto& [field, value] : thing.fields) {
      if (is_key || (is_about_kinds(field) && has_word(value, {"key"}))) keys_.insert(value);
      const bool sorts_things =
          thing.name.empty() && nameless_values_[field].size() <= most_values_of_a_field;
      if (sorts_things && can_select(field, value) && thing.fields.count(field) == 1)
        fields.emplace(field, value);
    }
    if (thing.kind == Kind::value) {
      values_.push_back(&found);
    } else if (!thing.name.empty()) {
      classes_[thing.name].push_back(&found);
    } else if (!fields.empty()) {
      for (const auto& [field, value] : fields) nameless_fields_.insert(field);
      by_fields_[fields].push_back(&found);
    } else {
      bare_[found.layer].push_back(&found);
    }
  }

  void note_number(const maps::Thing& thing) {
    if (thing.tileset.empty()) return;
    const std::pair tile(thing.tileset, thing.id_in_tileset);
    ids_differ_ = ids_differ_ || !thing.id || tile_of_id_.emplace(*thing.id, tile).first->second != tile ||
                  id_of_tile_.emplace(tile, *thing.id).first->second != *thing.id;
  }

  Entry& add_selector(const std::string& name, const maps::Fields& conditions, const Members& members) {
    std::string key = name;
    for (const auto& [field, value] : conditions)
      key.append("[").append(field).append("=").append(value).append("]");
    const std::vector<std::string> ids = numbers_of(members, false);
    Entry& entry = add_entry(entries_, Table::classes, toml_string(key), members,
                             ids.empty() ? "" : (ids.size() == 1 ? "id " : "ids ") + first_few(ids, 6));
    entry.name = name;
    entry.conditions = conditions;
    std::map<std::string, std::set<std::string>> others;
    for (const Found* found : members) {
      for (const auto& [field, value] : found->thing.fields) {
        if (!conditions.contains(field) && value != name) others[field].insert(excerpt(value));
      }
    }
    for (const auto& [field, values] : others)
      entry.remarks.push_back("with " + excerpt(field) + ": " + first_few({values.begin(), values.end()}, 6));
    return entry;
  }

  /// Gives a class an entry for each combination of the fields that matter. Fields that entries with no class
  /// select by always matter, since the entry with more fields wins.
  void add_class(const std::string& name, const Members& members) {
    const std::string deciding = deciding_field(members, keys_);
    std::set<std::string> telling;
    for (const Found* found : members) {
      for (const auto& [field, value] : found->thing.fields) {
        if (field != deciding && can_select(field, value) &&
            (nameless_fields_.contains(field) || is_about_blocking(field)))
          telling.insert(field);
      }
    }
    std::map<maps::Fields, Members> choices;
    for (const Found* found : members) {
      const maps::Fields& has = found->thing.fields;
      maps::Fields conditions;
      for (const std::string& field : telling) {
        const auto value = has.lower_bound(field);
        if (!has.contains(field) || can_select(field, value->second))
          conditions.emplace(field, has.contains(field) ? value->second : "null");
      }
      std::set<std::string> values;
      for (auto [item, end] = has.equal_range(deciding); item != end; ++item) values.insert(item->second);
      if (values.empty()) values.insert("null");
      for (const std::string& value : values) {
        maps::Fields choice = conditions;
        if (!deciding.empty()) choice.emplace(deciding, value);
        choices[choice].push_back(found);
      }
    }
    for (const auto& [conditions, chosen] : choices)
      add_selector(name, conditions, chosen).deciding = deciding;
  }

  /// For things that have no name of their own, the layer's is the only clue.
  void suggest_by_layer(Entry& entry) const {
    const std::string& layer = std::ranges::max(entry.members, {}, &Found::count)->layer;
    const std::optional<Hint> hint = hint_of(layer);
    if (hint && hint->role == Role::floor && tile_layers_.size() > 1) entry.tile = {Role::floor};
    if (hint && (hint->role == Role::ice || hint->role == Role::deadly)) entry.tile = {hint->role};
    if (is_decoration(layer)) entry.manner = Entry::Manner::ignore;
  }

  /// Tiles and objects with no class and no field.
  void add_bare_things() {
    std::map<std::string, Members> by_tileset;
    for (const auto& [layer, members] : bare_) {
      Members shapes;
      for (const Found* found : members) {
        if (!found->thing.id && found->thing.tileset.empty()) shapes.push_back(found);
      }
      const bool alone = members.size() == on_layer_[layer].size();
      const bool as_one = alone && members.size() > most_asked_singly && tile_layers_.size() > 1;
      if (as_one || !shapes.empty()) add_layer(layer, as_one ? members : shapes);
      for (const Found* found : members) {
        if (!as_one && (found->thing.id || !found->thing.tileset.empty()))
          by_tileset[found->thing.tileset].push_back(found);
      }
    }
    for (const auto& [tileset, members] : by_tileset) add_tileset(tileset, members);
  }

  void add_layer(const std::string& layer, const Members& members) {
    const std::vector<std::string> ids = numbers_of(members, false);
    Entry& entry = add_entry(
        entries_, Table::layers, toml_string(layer), members,
        ids.empty() ? "objects with no class, name or tile" : counted(ids.size(), "tile") + " with no class");
    suggest_by_layer(entry);
    const std::optional<Hint> hint = hint_of(layer);
    const bool whole = members.size() == on_layer_[layer].size();
    entry.filled = whole && hint && hint->role == Role::wall && hint->sure;
    if (!whole)
      entry.remarks.emplace_back(
          "This would replace the roles of all else on the layer. Better, give them a class.");
    if (!ids.empty()) {
      entry.remarks.push_back("If they differ, give each its role in [ids] instead. The commonest first: " +
                              first_few(ids, most_listed));
    }
  }

  void add_tileset(const std::string& tileset, const Members& members) {
    const std::vector<std::string> numbers = numbers_of(members, true);
    const bool shapes_tell = nameless_fields_.contains(maps::collision_field);
    if (!tileset.empty() && numbers.size() > most_asked_singly) {
      Entry& entry = add_entry(entries_, Table::tilesets, toml_string(tileset), members,
                               counted(numbers.size(), "tile") + " with no class");
      if (shapes_tell) entry.tile = {Role::floor};
      suggest_by_layer(entry);
      entry.remarks.push_back(
          ids_differ_ ? "If they differ, write a line such as " + entry.key +
                            ".0 for each instead. The commonest first: " + first_few(numbers, most_listed)
                      : "Give those that differ their own roles in [ids]. The commonest first: " +
                            first_few(numbers_of(members, false), most_listed));
      return;
    }
    std::map<std::int64_t, Members> tiles;
    for (const Found* found : members)
      tiles[tileset.empty() ? found->thing.id.value_or(0) : found->thing.id_in_tileset].push_back(found);
    for (const auto& [number, uses] : tiles) {
      const std::string about =
          tileset.empty() ? "" : "tile " + std::to_string(number) + " of " + excerpt(tileset);
      Entry& entry = ids_differ_ && !tileset.empty()
                         ? add_entry(entries_, Table::tilesets,
                                     toml_string(tileset) + "." + std::to_string(number), uses, about)
                         : add_entry(entries_, Table::ids, std::to_string(uses.front()->thing.id.value_or(0)),
                                     uses, about);
      if (shapes_tell) entry.tile = {Role::floor};
      suggest_by_layer(entry);
    }
  }

  /// Where all that is painted is known not to be floor, the floor can only be the empty cells.
  void add_empty_cells() {
    const auto may_be_floor = [](const Entry& entry) {
      const bool painted = std::ranges::any_of(entry.members, is_tile);
      return painted ? !entry.filled || entry.is(Role::floor)
                     : has_word(entry.name, {"floor", "ground", "room", "platform"});
    };
    const auto is_floor = [&](const Entry& entry) { return may_be_floor(entry) && entry.is(Role::floor); };
    const bool has_floor = std::ranges::any_of(entries_, is_floor);
    Entry empty{.table = Table::ids, .key = "0", .note = "a cell that is empty on every layer"};
    empty.tile = {has_floor ? Role::wall : Role::floor};
    empty.filled = std::ranges::none_of(entries_, may_be_floor);
    entries_.insert(entries_.begin(), std::move(empty));
  }

  static constexpr std::size_t most_listed = 400;

  std::map<std::string, Members> on_layer_;
  std::map<std::string, Members> classes_;
  std::map<maps::Fields, Members> by_fields_;  ///< Those with fields but no class.
  std::map<std::string, Members> bare_;        ///< By layer: those with neither.
  Members values_;
  std::set<std::string> tile_layers_;
  std::set<std::string> nameless_fields_;
  std::map<std::string, std::set<std::string>> nameless_values_;  ///< By field, whether it is used or not.
  std::set<std::string> keys_;
  std::map<std::int64_t, std::pair<std::string, std::int64_t>> tile_of_id_;
  std::map<std::pair<std::string, std::int64_t>, std::int64_t> id_of_tile_;
  bool ids_differ_ = false;  ///< Whether some global id is different tiles in different maps, or the reverse.
  std::vector<Entry> entries_;
};

}  // namespace

std::vector<Entry> map_entries(const Inventory& inventory) { return MapEntries(inventory).list(); }

}  // namespace softlock::io
