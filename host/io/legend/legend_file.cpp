#include "softlock/legend_file.hpp"

#include <algorithm>
#include <filesystem>
#include <span>

#include "host/io/formats/input.hpp"
#include "host/io/formats/strings.hpp"
#include "host/io/legend/house_rules_file.hpp"
#include "host/io/legend/toml.hpp"
#include "host/io/maps/roles.hpp"
#include "kernels/model/selector.hpp"

namespace softlock {
namespace {

using io::in_quotes;
using Scope = NamedTile::Scope;

constexpr std::size_t max_legend_bytes = std::size_t{16} << 20;

constexpr auto plain_roles = std::span(role_names).first<static_cast<std::size_t>(Role::key)>();

constexpr std::string_view keyed_roles =
    R"({ key = "red" }, { door = { red = 1 } } or { goal = { red = 1 } })";

bool is_word(const toml::node& node, std::string_view word) {
  return node.value_exact<std::string_view>() == word;
}

/// "opening", or { opening = ROLE }.
bool is_opening(const toml::node& node) {
  return is_word(node, "opening") || (node.is_table() && node.as_table()->contains("opening"));
}

class LegendParser {
 public:
  explicit LegendParser(std::string name) : name_(std::move(name)) {}

  Legend parse(std::string_view text) {
    require_shallow(text);
    toml::table root;
    try {
      root = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), "not valid TOML: " + std::string(error.description()));
    }
    for (const auto& [key, node] : root) read_setting(key, node);
    if (const toml::node* rules = root.get("rules")) {
      io::HouseRuleReader(spec_, [&](const auto& place, const std::string& cause) {
        refuse(place, cause);
      }).read(*rules);
    }
    try {
      return Legend(spec_);
    } catch (const Error& error) {
      blame_a_line();
      throw Error(ErrorCode::bad_legend, name_ + ": " + error.what());
    }
  }

 private:
  /// A tile with a lock, as a legend of its own.
  struct Locked {
    toml::source_region place;
    LegendSpec alone;
  };

  [[noreturn]] void refuse(const toml::source_region& place, const std::string& cause) const {
    throw Error(ErrorCode::bad_legend, name_ + ", line " + std::to_string(place.begin.line) + ": " + cause);
  }

  /// toml++ limits the depth of brackets but not of dotted names, and walks its tables by recursion.
  void require_shallow(std::string_view text) const {
    constexpr std::size_t most_dots = 64;
    for (toml::source_index line = 1; !text.empty(); ++line) {
      const std::string_view content = io::trimmed(io::take_until(text, '\n'));
      if (!content.starts_with('#') && std::ranges::count(content, '.') > std::ptrdiff_t{most_dots}) {
        refuse({{line, 1}, {line, 1}, {}},
               "the line has over " + std::to_string(most_dots) + " dots, which is the limit on nesting");
      }
    }
  }

  void read_setting(const toml::key& key, const toml::node& node) {
    if (key == "tiles") {
      for (const auto& [tile, role] : table_of(key, node)) {
        define(role, [value = character_of(tile)](LegendSpec& spec) -> Tile& { return spec.tiles[value]; });
      }
    } else if (key == "ids") {
      for (const auto& [id, role] : table_of(key, node)) {
        if (is_word(role, "ignore") || is_opening(role)) {
          define_named(id, role, {Scope::id, "", id_of(id)});
        } else {
          define(role, [value = id_of(id)](LegendSpec& spec) -> Tile& { return spec.ids[value]; });
        }
      }
    } else if (key == "classes" || key == "entities") {
      for (const auto& [name, role] : table_of(key, node))
        define_named(name, role, detail::class_selector(name.str()));
    } else if (key == "layers" || key == "tilesets") {
      for (const auto& [name, roles] : table_of(key, node)) {
        read_numbered(name, roles, key == "layers" ? Scope::layer : Scope::tileset);
      }
    } else if (key == "pad") {
      define(node, [](LegendSpec& spec) -> Tile& { return spec.pad.emplace(); });
    } else if (key == "other" && is_word(node, "ignore")) {
      spec_.ignore_other = true;
    } else if (key == "other") {
      define(node, [](LegendSpec& spec) -> Tile& { return spec.other.emplace(); });
    } else if (key == "spent") {
      read_spent(node);
    } else if (key != "rules") {
      refuse(key.source(), "unknown name " + in_quotes(key.str()) +
                               "; a legend has [tiles], [ids], [classes], [entities], [layers], [tilesets], "
                               "[rules], 'spent', 'other' and 'pad'");
    }
  }

  /// `entry` finds the tile's place in a spec.
  template <class Entry>
  void define(const toml::node& role, Entry entry) {
    const Tile tile = tile_of(role);
    entry(spec_) = tile;
    if (tile.role == Role::key) entry(keys_) = tile;
    if (!tile.lock.empty()) entry(locked_.emplace_back(Locked{role.source(), {}}).alone) = tile;
  }

  /// A role for a whole layer or tileset, or a table of roles by number.
  void read_numbered(const toml::key& name, const toml::node& roles, Scope scope) {
    NamedTile named{scope, std::string(name.str())};
    const toml::table* table = roles.as_table();
    if (table == nullptr || is_opening(roles) || table->contains("key") || table->contains("door") ||
        table->contains("goal")) {
      return define_named(name, roles, named);
    }
    for (const auto& [number, role] : *table) {
      named.number = number_of(number);
      define_named(number, role, named);
    }
  }

  void define_named(const toml::key& key, const toml::node& role, NamedTile named) {
    if (named.scope == Scope::class_name && named.name.empty() && named.fields.empty()) {
      refuse(key.source(), "a class needs a name; objects with none take a role from [layers]");
    }
    if (!named_.emplace(named.scope, named.name, named.number, named.fields).second) {
      refuse(key.source(), in_quotes(key.str()) + " is listed twice");
    }
    named.opening = is_opening(role);
    if (named.opening) named.tile = opening_tile(role);
    if (named.opening || is_word(role, "ignore")) return spec_.named.push_back(std::move(named));
    define(role, [&](LegendSpec& spec) -> Tile& { return spec.named.emplace_back(named).tile.emplace(); });
  }

  [[nodiscard]] Tile opening_tile(const toml::node& role) const {
    const toml::table* table = role.as_table();
    if (table == nullptr) return {Role::floor};
    const auto found = std::ranges::find(plain_roles, (*table)["opening"].value_or(std::string_view()));
    const auto inner = static_cast<Role>(found - plain_roles.begin());
    if (table->size() != 1 || (inner != Role::floor && !maps::is_special_floor(inner))) {
      refuse(role.source(),
             R"(an opening is floor, collapsing or one-way, as in { opening = "collapsing" })");
    }
    return {inner};
  }

  void read_spent(const toml::node& node) {
    const std::string expected = R"('spent' is a list of kinds of key, such as ["small"])";
    if (!node.is_array()) refuse(node.source(), expected);
    for (const toml::node& kind : *node.as_array()) {
      if (!kind.is_string()) refuse(kind.source(), expected);
      spec_.spent.insert(kind.as_string()->get());
    }
    spent_place_ = node.source();
  }

  [[nodiscard]] const toml::table& table_of(const toml::key& key, const toml::node& node) const {
    if (!node.is_table()) {
      refuse(key.source(), in_quotes(key.str()) + " is a table: write [" + std::string(key.str()) + "]");
    }
    for (const auto& [name, value] : *node.as_table()) {
      const bool may_be_pad =
          key != "tiles" && key != "ids";  // A map may have a class or layer of that name.
      if (name == "spent" || name == "other" || (name == "pad" && !may_be_pad)) {
        refuse(name.source(), in_quotes(name.str()) + " belongs at the top of the file, above every [table]");
      }
    }
    return *node.as_table();
  }

  [[nodiscard]] char32_t character_of(const toml::key& key) const {
    const std::u32string characters = io::code_points(key.str());
    if (characters.size() != 1) {
      refuse(key.source(), "a tile is one character (one Unicode code point), but " + in_quotes(key.str()) +
                               " has " + std::to_string(characters.size()));
    }
    return characters.front();
  }

  [[nodiscard]] std::int64_t number_of(const toml::key& key) const {
    const auto id = io::parse_number<std::int64_t>(key.str());
    if (!id) refuse(key.source(), "an id is a whole number of up to 64 bits, not " + in_quotes(key.str()));
    return *id;
  }

  [[nodiscard]] std::int64_t id_of(const toml::key& key) const {
    const std::int64_t id = number_of(key);
    if (spec_.ids.contains(id) || named_.contains({Scope::id, "", id, {}})) {
      refuse(key.source(), "id " + std::to_string(id) + " is listed twice");
    }
    return id;
  }

  [[nodiscard]] Tile tile_of(const toml::node& node) const {
    const auto refuse_role = [&](const std::string& cause) {
      refuse(node.source(),
             cause + "; a role is " + io::join(plain_roles, ", ") + ", " + std::string(keyed_roles));
    };
    if (is_opening(node)) refuse_role("'opening' is only for the tiles, objects and layers of maps");
    if (const auto* name = node.as_string()) {
      const auto found = std::ranges::find(plain_roles, name->get());
      if (is_word(node, "ignore"))
        refuse_role(in_quotes(name->get()) + " is only for the tiles, objects and layers of maps");
      if (found == plain_roles.end()) refuse_role("unknown role " + in_quotes(name->get()));
      return {static_cast<Role>(found - plain_roles.begin())};
    }
    if (node.is_table() && node.as_table()->contains("each")) return door_with_each(*node.as_table());
    if (!node.is_table() || node.as_table()->size() != 1) refuse_role("a tile has exactly one role");
    const auto entry = node.as_table()->cbegin();
    const std::string_view role = entry->first.str();
    const toml::node& value = entry->second;
    if (role == "door") return Tile::door(lock_of(value));
    if (role == "goal") return Tile::locked_goal(lock_of(value));
    if (role != "key") refuse_role("unknown role " + in_quotes(role));
    std::string kind = value.value_or(std::string());
    if (kind.empty()) refuse(value.source(), R"(a key names its kind, as in { key = "red" })");
    return Tile::key(std::move(kind));
  }

  [[nodiscard]] Tile door_with_each(const toml::table& role) const {
    const std::optional<bool> each = role["each"].value_exact<bool>();
    if (!each || role.size() != 2 || !role.contains("door")) {
      refuse(role.source(),
             "'each' is true or false, and goes beside a door: { door = { small = 1 }, each = true }");
    }
    return Tile::door(lock_of(*role.get("door")), *each);
  }

  [[nodiscard]] Lock lock_of(const toml::node& node) const {
    if (!node.is_array()) return {counts_of(node)};
    Lock lock;
    for (const toml::node& alternative : *node.as_array()) lock.push_back(counts_of(alternative));
    if (lock.empty()) refuse(node.source(), "an empty lock");
    return lock;
  }

  [[nodiscard]] KeyCounts counts_of(const toml::node& node) const {
    if (!node.is_table()) {
      refuse(node.source(), "a lock counts keys by kind, as in { red = 1 }, or is a list of such tables");
    }
    KeyCounts counts;
    for (const auto& [kind, count] : *node.as_table()) {
      const std::int64_t number = count.value_exact<std::int64_t>().value_or(0);
      const bool all = count.value_exact<std::string_view>() == "all";
      if (!all && (number < 1 || number >= all_keys)) {
        refuse(count.source(), "the count of " + in_quotes(kind.str()) +
                                   " must be \"all\" or a whole number " + "from 1 to " +
                                   std::to_string(all_keys - 1));
      }
      counts[std::string(kind.str())] = all ? all_keys : static_cast<std::uint32_t>(number);
    }
    return counts;
  }

  /// Legend knows the rules but not the lines, so this tries `spent` and then each lock with only the keys.
  void blame_a_line() const {
    const auto try_alone = [&](const toml::source_region& place, LegendSpec spec) {
      spec.tiles.insert(keys_.tiles.begin(), keys_.tiles.end());
      spec.ids.insert(keys_.ids.begin(), keys_.ids.end());
      spec.named.insert(spec.named.end(), keys_.named.begin(), keys_.named.end());
      if (!spec.other) spec.other = keys_.other;
      if (!spec.pad) spec.pad = keys_.pad;
      spec.tiles.try_emplace(U'\0');  // So that it is never refused as empty.
      spec.spent = spec_.spent;
      try {
        const Legend checked(std::move(spec));
      } catch (const Error& error) {
        refuse(place, error.what());
      }
    };
    if (!spec_.spent.empty()) try_alone(spent_place_, {});
    for (const Locked& locked : locked_) try_alone(locked.place, locked.alone);
  }

  std::string name_;
  LegendSpec spec_;
  LegendSpec keys_;
  std::vector<Locked> locked_;
  std::set<std::tuple<Scope, std::string, std::optional<std::int64_t>, std::map<std::string, std::string>>>
      named_;
  toml::source_region spent_place_{};
};

std::string read_legend_file(const std::string& path) {
  try {
    io::Input input(path);
    input.require_text();
    std::optional<std::string> text = input.read_all(max_legend_bytes);
    if (!text) input.refuse("it is over 16 MB, which is too large for a legend");
    return std::move(*text);
  } catch (const Error& error) {
    throw Error(ErrorCode::bad_legend, std::string("legend ") + error.what());
  }
}

}  // namespace

Legend parse_legend(std::string_view toml, const std::string& name) { return LegendParser(name).parse(toml); }

std::string legend_text(const std::string& preset_or_path) {
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) {
    if (preset.name == preset_or_path) return std::string(preset.toml);
    names.push_back(preset.name);
  }
  std::error_code unreadable;
  if (!std::filesystem::exists(preset_or_path, unreadable) && !unreadable) {
    throw Error(ErrorCode::bad_legend, "legend " + in_quotes(preset_or_path) +
                                           ": no such file or preset; the presets are " +
                                           io::join(names, ", "));
  }
  return read_legend_file(preset_or_path);
}

Legend load_legend(const std::string& preset_or_path) {
  return parse_legend(legend_text(preset_or_path), preset_or_path);
}

}  // namespace softlock
