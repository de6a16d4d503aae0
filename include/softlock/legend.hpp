#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/movement.hpp"
#include "softlock/own_metric.hpp"
#include "softlock/verdict.hpp"

namespace softlock {

/// docs/rules.md and docs/movement.md say what each does.
enum class Role : std::uint8_t {
  wall,
  floor,
  start,
  goal,
  one_way_north,
  one_way_east,
  one_way_south,
  one_way_west,
  collapsing,
  key,
  door,
  stairs,
  teleport,
  arrival,
  ice,
  block_switch,
  raised,
  lowered,
  deadly,
  ladder,
  rope,
  platform,
};

/// What a tile means: `{Role::wall}`, `Tile::key("red")`, `Tile::door({{{"red", 1}}})`,
/// `{Role::stairs, "cellar"}`.
struct Tile {
  Role role = Role::wall;
  std::string kind{};       ///< A key's kind, a link's name, or the colour of a switch or block.
  Lock lock{};              ///< Of a door, or of a locked goal.
  bool each = false;        ///< Of a door: every tile is a door of its own, even where two touch.
  std::uint32_t count = 1;  ///< Of a key: how many it gives.

  static Tile key(std::string kind, std::uint32_t count = 1) {
    return {Role::key, std::move(kind), {}, false, count};
  }
  static Tile door(Lock lock, bool each = false) { return {Role::door, {}, std::move(lock), each}; }
  static Tile locked_goal(Lock lock) { return {Role::goal, {}, std::move(lock)}; }
  friend bool operator==(const Tile&, const Tile&) = default;
};

/// A role for something in an editor's map that a number alone does not identify.
struct NamedTile {
  enum class Scope : std::uint8_t { layer, tileset, class_name, id };

  Scope scope = Scope::class_name;
  std::string name{};
  std::optional<std::int64_t> number{};         ///< One tile of the layer or tileset, or else all of them.
  std::map<std::string, std::string> fields{};  ///< The values that one of the class must have.
  std::optional<Tile> tile{};                   ///< Without it, the thing is ignored.
  bool opening = false;                         ///< It replaces whatever it lies on, even a wall.
};

/// Every legend knows a few ids beside its own, which readers use: one for each role from wall to collapsing,
/// one for each entry of LegendSpec::named, and one for LegendSpec::pad. They mean the same as ids and as
/// characters, and are far from any that a game would choose.
inline constexpr std::int64_t first_reserved_id = 0x50F7'10C0'0000'0000;
inline constexpr std::int64_t pad_id = first_reserved_id - 0x100;
constexpr std::int64_t role_id(Role role) { return first_reserved_id + static_cast<std::int64_t>(role); }
constexpr std::int64_t named_id(std::size_t index) {
  return role_id(Role::key) + static_cast<std::int64_t>(index);
}

/// A constraint of the legend's own, which is broken when any of its parts is. docs/house-rules.md defines
/// them.
struct HouseRule {
  std::string name{};
  std::set<char32_t> tiles{};  ///< The tiles that it is about, in text and in arrays.
  std::set<std::int64_t> ids{};
  /// In editors' maps, it is about each entry of LegendSpec::named with the name and fields of one, as
  /// "Item[type=Wood]".
  std::set<std::string> names{};
  std::uint32_t least_count = 0;
  std::uint32_t most_count = UINT32_MAX;
  std::uint32_t least_spacing = 0;  ///< Rows plus columns between any two.
  bool reachable = false;           ///< Each must be entered by some play.
  std::uint32_t least_steps = 0;    ///< No play may win in fewer.
  bool required = false;            ///< Each must be entered by every play that wins.

  [[nodiscard]] bool names_tiles() const { return !tiles.empty() || !ids.empty() || !names.empty(); }
};

/// What one edit of a repair does. docs/repair.md says when each may be made.
enum class EditKind : std::uint8_t {
  dig,
  fill,
  turn_one_way,
  remove_one_way,
  remove_collapsing,
  move_key,
  add_key,
  add_start,
  remove_start,
  add_goal,
  remove_goal,
};

/// What legend files and records call each EditKind.
inline constexpr std::array<std::string_view, 11> edit_names = {
    "dig",     "fill",      "turn-one-way", "remove-one-way", "remove-collapsing", "move-key",
    "add-key", "add-start", "remove-start", "add-goal",       "remove-goal"};

inline constexpr std::uint32_t max_edit_weight = 1000;

/// The edits that a repair may make.
struct RepairSettings {
  /// What each EditKind costs, up to max_edit_weight. One of weight 0 is never made.
  std::array<std::uint32_t, edit_names.size()> weights = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

  // The tiles that no edit changes, named as in a HouseRule.
  std::set<char32_t> frozen_tiles{};
  std::set<std::int64_t> frozen_ids{};
  std::set<std::string> frozen_names{};
};

/// A legend as its author writes it.
struct LegendSpec {
  std::map<char32_t, Tile> tiles{};      ///< For text.
  std::map<std::int64_t, Tile> ids{};    ///< For arrays. If empty, their values are the characters' codes.
  std::set<std::string> spent{};         ///< The kinds of key that a door uses up.
  std::optional<Tile> other{};           ///< For unlisted tiles. Without it they make a level invalid.
  std::vector<NamedTile> named{};        ///< For editors' maps.
  std::vector<HouseRule> house_rules{};  ///< They take the bits of Rules from 8 up.
  std::optional<Tile> pad{};             ///< For what a short row lacks. Without it the level is invalid.
  bool ignore_other = false;             ///< In place of `other`: a map's unlisted things are not there.
  KeyCounts holds{};                     ///< The keys that the player has at the start.
  Movement movement{};
  std::map<std::string, Tile> rooms{};     ///< For the names on a room graph's nodes.
  std::map<std::string, Tile> passages{};  ///< For those on its edges.
  RepairSettings repair{};
  std::vector<OwnMetric> metrics{};  ///< They take the bits of MetricSet from 8 up.
};

/// What the values in a batch are.
enum class Alphabet : std::uint8_t {
  ids,         ///< Looked up in LegendSpec::ids, or in LegendSpec::tiles if there are none.
  characters,  ///< Unicode code points, looked up in LegendSpec::tiles.
  codes,       ///< Tile codes: indices into Legend::tiles().
};

/// The index of a meaning in Legend::tiles(). Codes 0 to 8 are the roles wall to collapsing, in the order of
/// Role, in every legend. Then comes one for each kind of key, each key with a count, each tile of a role
/// from stairs on, each door's lock and each goal's lock.
/// A legend for editors' maps ends with spare codes for its doors, which keep touching objects apart.
using TileCode = std::uint8_t;
inline constexpr TileCode unknown_tile = 255;

namespace detail {
struct CompiledLegend;
}

/// A checked, compiled legend. It is immutable, cheap to copy and safe to share between threads.
class Legend {
 public:
  /// The built-in legend: `# . S G ^ > v < ~`, keys `a` to `f` and `k`, doors `A` to `F` and `K`.
  Legend();

  /// Throws bad_legend for no tiles, an empty lock, a count of 0, a kind that no tile supplies, a spent kind
  /// that shares its alternative or has no number, a role that does not suit the movement, or more than 246
  /// different keys, links, doors and the like.
  /// It throws the same for a house rule that cannot be judged, or more than max_house_rules, and for
  /// repair settings that are out of range or name a tile that it lacks.
  explicit Legend(LegendSpec spec);

  [[nodiscard]] const LegendSpec& spec() const;

  /// The meaning of every tile code.
  [[nodiscard]] const std::vector<Tile>& tiles() const;

  /// The code of a value, or unknown_tile.
  [[nodiscard]] TileCode code(std::int64_t value, Alphabet alphabet = Alphabet::ids) const;

  /// The code of a meaning, or unknown_tile if the legend has none like it.
  [[nodiscard]] TileCode find(const Tile& tile) const;

  /// The bits of its house rules.
  [[nodiscard]] Rules house_rules() const;

  /// The names of built-in and house rules, in the order of their bits. They last as long as the legend.
  [[nodiscard]] std::vector<std::string_view> names_of(Rules rules) const;

  /// The number of layers in a packed level: see LayerBatch. Spare codes have none.
  [[nodiscard]] std::size_t layer_count() const;

  // For the library's own use.
  explicit Legend(std::shared_ptr<const detail::CompiledLegend> compiled) : compiled_(std::move(compiled)) {}
  [[nodiscard]] const detail::CompiledLegend& compiled() const { return *compiled_; }

 private:
  std::shared_ptr<const detail::CompiledLegend> compiled_;
};

}  // namespace softlock
