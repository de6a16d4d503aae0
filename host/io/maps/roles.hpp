// Looks things up in a legend.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "host/io/maps/scene.hpp"
#include "kernels/model/traits.hpp"

namespace softlock::maps {

/// What a thing puts in a cell.
struct Ink {
  std::int64_t id = 0;
  TileCode code = unknown_tile;
  Role role = Role::wall;
  bool ignored = false;
  bool opening = false;
  bool counted = false;   ///< A house rule or a metric is about it.
  bool each = false;      ///< A door whose every cell is a door.
  bool spends = false;    ///< Its lock uses up keys.
  bool by_field = false;  ///< A link whose name comes from the map.
};

/// An object that the legend gives a role.
struct Placed {
  const Object* object;
  const Layer* layer;
  Ink ink;
};

/// "tile 12 'trap' on layer 'Objects'".
std::string describe(const Thing& thing, const Layer& layer);

inline std::string describe(const Placed& placed) { return describe(placed.object->thing, *placed.layer); }

/// What is wrong with one cell.
struct CellFault : Fault {
  CellFault(Position at, const std::string& why)
      : Fault(io::describe(at) + ": " + why), cell(at), cause(why) {}

  Position cell;
  Fault cause;
};

/// Throws a Fault that names the cell and the object, and goes on with `cause`.
[[noreturn]] inline void refuse(Position cell, const Placed& placed, const std::string& cause) {
  throw CellFault(cell, describe(placed) + " " + cause);
}

inline bool is_solid(Role role) { return detail::has_trait(role, detail::trait::solid); }

class Roles {
 public:
  explicit Roles(Legend legend);

  [[nodiscard]] const Legend& legend() const { return legend_; }

  /// Whether any link takes its name from the map.
  [[nodiscard]] bool has_link_fields() const { return has_link_fields_; }

  [[nodiscard]] bool ignores(const Layer& layer) const;

  /// Whether [layers] gives a role to the cells that are empty on this one.
  [[nodiscard]] bool names_zero(const Layer& layer) const;

  /// Throws a Fault if the legend gives the thing no role, or two.
  [[nodiscard]] Ink ink_of(const Thing& thing, const Layer& layer) const;

  /// Of a cell with nothing in it. Its code is unknown_tile if the legend does not say.
  [[nodiscard]] Ink empty() const;

  /// An arrow, after its tile is flipped and then turned clockwise. Throws a Fault unless it is square to the
  /// grid, or if it is `counted` and changes direction.
  [[nodiscard]] Ink turned(Ink ink, std::uint32_t flips, double degrees) const;

  /// A door's ink, and then others with the same meaning and different codes.
  [[nodiscard]] std::vector<Ink> aliases_of(const Ink& door) const;

  [[nodiscard]] Role role_of(TileCode code) const { return legend_.tiles()[code].role; }

  [[nodiscard]] bool is_solid(TileCode code) const {
    return code != unknown_tile && maps::is_solid(role_of(code));
  }

  /// "a key", "a one-way tile".
  [[nodiscard]] std::string name_of(TileCode code) const;

  /// The end of a message about floor of any sort that lies on what it may or may not replace.
  [[nodiscard]] std::string why_undecided(const Thing& thing, const Layer& layer, TileCode beneath) const;

 private:
  using Scope = NamedTile::Scope;
  using Key = std::tuple<Scope, std::string, std::optional<std::int64_t>>;

  [[nodiscard]] Ink plain(std::int64_t id) const;
  [[nodiscard]] Ink named(std::size_t index) const;
  [[nodiscard]] std::optional<Ink> find(Scope scope, const std::string& name,
                                        std::optional<std::int64_t> number) const;
  [[nodiscard]] std::optional<Ink> by_layer(const Thing& thing, const Layer& layer) const;
  [[nodiscard]] std::optional<Ink> by_number(const Thing& thing) const;
  [[nodiscard]] std::optional<Ink> by_class(const Thing& thing) const;

  Legend legend_;
  bool has_link_fields_;
  std::multimap<Key, std::size_t> entries_;
};

inline bool is_arrow(Role role) { return role >= Role::one_way_north && role <= Role::one_way_west; }

/// A link or a switch. Like a key, it may be set into a wall.
inline bool is_fitting(Role role) {
  using namespace detail;
  return has_trait(role, trait::link) || (has_trait(role, trait::coloured) && has_trait(role, trait::zone));
}

/// Floor with a rule of its own, which would open a wall that it replaced.
inline bool is_special_floor(Role role) {
  using namespace detail;
  return !is_fitting(role) && has_trait(role, trait::irreversible | trait::stateful | trait::side_view);
}

/// Whether an object of this role is meant to stand in the way, always or for a time.
inline bool is_barrier(Role role) {
  return is_solid(role) || role == Role::door ||
         (detail::has_trait(role, detail::trait::coloured) && !is_fitting(role));
}

/// What an object may be laid on, and what is laid first.
inline bool is_terrain(Role role) { return is_solid(role) || role == Role::floor; }

/// A start or a key takes one cell whatever its size, since two cells would be two starts or two keys.
inline bool is_single(Role role) { return role == Role::start || role == Role::key; }

/// Floor, such as an enemy or a rug, which does not replace what it lies on.
inline bool is_marker(const Ink& ink) { return ink.role == Role::floor && !ink.opening; }

/// Whether an object takes all the cells that it covers.
inline bool spreads(const Ink& ink) {
  return !is_single(ink.role) && !is_marker(ink) && ink.role != Role::arrival;
}

/// Whether it may sit in a wall, like a button, as long as that opens no way through it.
inline bool needs_a_niche(const Ink& ink) {
  return is_single(ink.role) || (is_fitting(ink.role) && !ink.opening);
}

/// Whether painting it on `below` would open a wall or deadly tile unasked. Doors and goals are set into
/// walls on purpose, and what sits in a niche is checked later.
inline bool breaches(const Ink& ink, Role below) {
  return !ink.opening && is_solid(below) &&
         (is_special_floor(ink.role) || (is_fitting(ink.role) && below != Role::wall));
}

/// What a legend must write for a tile to replace a wall: { opening = "collapsing" }.
std::string opening_of(const Tile& tile);

}  // namespace softlock::maps
