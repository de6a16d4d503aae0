// Looks things up in a legend.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "host/io/maps/scene.hpp"

namespace softlock::maps {

/// What a thing puts in a cell.
struct Ink {
  std::int64_t id = 0;
  TileCode code = unknown_tile;
  Role role = Role::wall;
  bool ignored = false;
  bool opening = false;
  bool counted = false;  ///< A house rule is about it.
  bool each = false;     ///< A door whose every cell is a door.
  bool spends = false;   ///< Its lock uses up keys.
};

/// An object that the legend gives a role.
struct Placed {
  const Object* object;
  const Layer* layer;
  Ink ink;
};

/// "tile 12 of class 'trap' on layer 'Objects'".
std::string describe(const Thing& thing, const Layer& layer);

inline std::string describe(const Placed& placed) { return describe(placed.object->thing, *placed.layer); }

/// Throws a Fault that names the cell and the object, and goes on with `cause`.
[[noreturn]] inline void refuse(Position cell, const Placed& placed, const std::string& cause) {
  throw Fault(io::describe(cell) + ": " + describe(placed) + " " + cause);
}

class Roles {
 public:
  explicit Roles(Legend legend);

  [[nodiscard]] bool ignores(const Layer& layer) const;

  /// Whether [layers] gives a role to the cells that are empty on this one.
  [[nodiscard]] bool names_zero(const Layer& layer) const;

  /// Throws a Fault if the legend gives the thing no role, or two.
  [[nodiscard]] Ink ink_of(const Thing& thing, const Layer& layer) const;

  /// Of a cell with nothing in it. Its code is unknown_tile if the legend does not say.
  [[nodiscard]] Ink empty() const;

  /// An arrow, after its tile is flipped and then turned clockwise. Throws a Fault unless it is square to the
  /// grid.
  [[nodiscard]] Ink turned(Ink ink, std::uint32_t flips, double degrees) const;

  /// A door's ink, and then others with the same meaning and different codes.
  [[nodiscard]] std::vector<Ink> aliases_of(const Ink& door) const;

  [[nodiscard]] Role role_of(TileCode code) const { return legend_.tiles()[code].role; }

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
  std::multimap<Key, std::size_t> entries_;
};

inline bool is_arrow(Role role) { return role >= Role::one_way_north && role <= Role::one_way_west; }

/// Floor with a rule of its own, which would open a wall that it replaced.
inline bool is_special_floor(Role role) { return is_arrow(role) || role == Role::collapsing; }

/// The role that lets such floor replace a wall, as a legend has it.
std::string opening_of(Role role);

}  // namespace softlock::maps
