#include "softlock/legend_file.hpp"

#include <algorithm>
#include <filesystem>

#include "host/io/formats/input.hpp"
#include "host/io/formats/paths.hpp"
#include "host/io/formats/strings.hpp"
#include "host/io/legend/house_rules_file.hpp"
#include "host/io/legend/metrics_reader.hpp"
#include "host/io/legend/movement_reader.hpp"
#include "host/io/legend/repair_reader.hpp"
#include "host/io/legend/role_reader.hpp"
#include "host/io/maps/roles.hpp"
#include "kernels/model/legend_checks.hpp"
#include "kernels/model/selector.hpp"

namespace softlock {
namespace {

using io::in_quotes;
using io::is_opening;
using io::is_word;
using Scope = NamedTile::Scope;

constexpr std::size_t max_legend_bytes = std::size_t{16} << 20;

/// Legend's constructor finds what is wrong with a spec, but cannot say on which line. So once it has refused
/// a file, the file is read again, and each part is checked alone, beside what it needs of the whole.
class PartChecker {
 public:
  explicit PartChecker(const LegendSpec& whole) : whole_(whole), supplied_(whole.holds) {
    detail::for_each_tile(whole, [&](const std::string&, const Tile& tile) {
      if (tile.role == Role::key) supplied_.emplace(tile.kind, 1);
    });
    supplied_.erase("");
  }

  void check_setting(LegendSpec part) const {
    part.holds.insert(supplied_.begin(), supplied_.end());
    check(std::move(part));
  }

  void check_movement() const {
    LegendSpec part{.movement = whole_.movement};
    for (const std::string& kind : whole_.spent) {
      if (supplied_.contains(kind)) part.spent.insert(kind);
    }
    check_setting(std::move(part));
  }

  /// `part` has only `tile`.
  void check_tile(LegendSpec part, const Tile& tile) {
    part.movement.grid = whole_.movement.grid;
    part.movement.view = whole_.movement.view;
    for (const KeyCounts& counts : tile.lock) {
      for (const auto& [kind, count] : counts) {
        if (!supplied_.contains(kind)) continue;
        part.holds[kind] = 1;
        if (whole_.spent.contains(kind)) part.spent.insert(kind);
      }
    }
    if (detail::has_trait(tile.role, detail::trait::coloured)) {
      for (const std::string& colour : colours_) part.named.push_back({.tile = Tile{tile.role, colour}});
      colours_.insert(tile.kind);
    }
    check(std::move(part));
  }

 private:
  static void check(LegendSpec part) {
    part.tiles.try_emplace(U'\0');  // So that it is never refused as empty.
    detail::check_spec(part);
  }

  const LegendSpec& whole_;
  KeyCounts supplied_;
  std::set<std::string> colours_;
};

class LegendParser : io::RoleReader {
 public:
  explicit LegendParser(std::string name, PartChecker* checker = nullptr)
      : RoleReader(std::move(name)), checker_(checker) {}

  Legend parse(std::string_view text) {
    require_shallow(text);
    toml::table root;
    try {
      root = toml::parse(text);
    } catch (const toml::parse_error& error) {
      refuse(error.source(), "not valid TOML: " + std::string(error.description()));
    }
    read_settings(root);
    const auto refusal = [&](const auto& place, const std::string& cause) { refuse(place, cause); };
    if (const toml::node* rules = root.get("rules")) io::HouseRuleReader(spec_, refusal).read(*rules);
    if (const toml::node* metrics = root.get("metrics")) io::MetricsReader(spec_, refusal).read(*metrics);
    if (const toml::node* repair = root.get("repair")) io::read_repair_settings(*this, *repair, spec_);
    try {
      return Legend(spec_);
    } catch (const Error& error) {
      PartChecker checker(spec_);
      LegendParser(file(), &checker).read_settings(root);
      throw Error(ErrorCode::bad_legend, file() + ": " + error.what());
    }
  }

 private:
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

  /// The movement comes first, since a mistake in it can make a good tile look wrong.
  void read_settings(const toml::table& root) {
    if (const auto movement = root.find("movement"); movement != root.end()) {
      spec_.movement = io::MovementReader(*this).read(table_of(movement->first, movement->second));
      blame(movement->second, [&] { checker_->check_movement(); });
    }
    for (const auto& [key, node] : root) read_setting(key, node);
  }

  template <class Check>
  void blame(const toml::node& part, Check check) const {
    if (checker_ == nullptr) return;
    try {
      check();
    } catch (const Error& error) {
      refuse(part.source(), error.what());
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
    } else if (key == "rooms" || key == "passages") {
      const auto names = key == "rooms" ? &LegendSpec::rooms : &LegendSpec::passages;
      for (const auto& [name, role] : table_of(key, node)) {
        define(role, [names, text = std::string(name.str())](LegendSpec& spec) -> Tile& {
          return (spec.*names)[text];
        });
      }
    } else if (key == "holds") {
      read_holds(node);
    } else if (key == "pad") {
      define(node, [](LegendSpec& spec) -> Tile& { return spec.pad.emplace(); });
    } else if (key == "other" && is_word(node, "ignore")) {
      spec_.ignore_other = true;
    } else if (key == "other") {
      define(node, [](LegendSpec& spec) -> Tile& { return spec.other.emplace(); });
    } else if (key == "spent") {
      read_spent(node);
    } else if (key != "rules" && key != "movement" && key != "repair" && key != "metrics") {
      refuse(key.source(), "unknown name " + in_quotes(key.str()) +
                               "; a legend has [tiles], [ids], [classes], [entities], [layers], [tilesets], "
                               "[rooms], [passages], [movement], [rules], [metrics], [repair], 'spent', "
                               "'holds', 'other' and 'pad'");
    }
  }

  /// `entry` finds the tile's place in a spec.
  template <class Entry>
  void define(const toml::node& role, Entry entry) {
    const Tile tile = tile_of(role);
    entry(spec_) = tile;
    blame(role, [&] {
      LegendSpec part;
      entry(part) = tile;
      checker_->check_tile(std::move(part), tile);
    });
  }

  /// A role for a whole layer or tileset, or a table of roles by number.
  void read_numbered(const toml::key& name, const toml::node& roles, Scope scope) {
    NamedTile named{scope, std::string(name.str())};
    const toml::table* table = roles.as_table();
    if (table == nullptr || io::is_role(*table)) return define_named(name, roles, named);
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
    const toml::node& inner = *table->get("opening");
    const bool is_role = inner.is_table() ? io::is_role(*inner.as_table()) && !is_opening(inner)
                                          : io::role_called(inner.value_or(std::string_view())).has_value();
    Tile tile = is_role ? tile_of(inner) : Tile{};
    if (table->size() != 1 ||
        (tile.role != Role::floor && !maps::is_special_floor(tile.role) && !maps::is_fitting(tile.role))) {
      refuse(role.source(),
             R"(an opening is floor, collapsing or one-way, or ice, a link, a switch or a block, )"
             R"(as in { opening = "collapsing" } or { opening = { stairs = "cellar" } })");
    }
    return tile;
  }

  void read_spent(const toml::node& node) {
    const std::string expected = R"('spent' is a list of kinds of key, such as ["small"])";
    if (!node.is_array()) refuse(node.source(), expected);
    for (const toml::node& kind : *node.as_array()) {
      if (!kind.is_string()) refuse(kind.source(), expected);
      spec_.spent.insert(kind.as_string()->get());
    }
    blame(node, [&] { checker_->check_setting({.spent = spec_.spent}); });
  }

  void read_holds(const toml::node& node) {
    if (!node.is_table()) refuse(node.source(), "'holds' counts keys by kind, as in holds = { bomb = 1 }");
    for (const auto& [kind, count] : *node.as_table())
      spec_.holds[std::string(kind.str())] = count_of(kind.str(), count);
    blame(node, [&] { checker_->check_setting({.holds = spec_.holds}); });
  }

  [[nodiscard]] const toml::table& table_of(const toml::key& key, const toml::node& node) const {
    if (!node.is_table()) {
      refuse(key.source(), in_quotes(key.str()) + " is a table: write [" + std::string(key.str()) + "]");
    }
    for (const auto& [name, value] : *node.as_table()) {
      const bool any_name = key != "tiles" && key != "ids" && key != "movement";  // Such as a class "pad".
      if (name == "spent" || name == "other" || (!any_name && (name == "pad" || name == "holds"))) {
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

  PartChecker* checker_;
  LegendSpec spec_;
  std::set<std::tuple<Scope, std::string, std::optional<std::int64_t>, std::map<std::string, std::string>>>
      named_;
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
  if (!std::filesystem::exists(io::path_of(preset_or_path), unreadable) && !unreadable) {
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
