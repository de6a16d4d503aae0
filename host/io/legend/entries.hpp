// The lines of a starter legend.
#pragma once

#include "host/io/legend/inventory.hpp"
#include "kernels/model/traits.hpp"

namespace softlock::io {

/// A field with more values than this labels things, rather than sorting them into kinds.
inline constexpr std::size_t most_values_of_a_field = 32;

/// A role for some things. Unless it is `filled` in, it is a question, and the role is a suggestion.
struct Entry {
  enum class Table : std::uint8_t { tiles, ids, tilesets, classes, layers, rooms, passages };
  enum class Manner : std::uint8_t { as_role, ignore };

  Table table = Table::classes;
  std::string key{};  ///< As TOML.
  std::string note{};
  Tile tile{};
  Manner manner = Manner::as_role;
  bool filled = false;
  std::vector<std::string> remarks{};  ///< Lines of comment to go under it.

  std::string name{};         ///< The class, or the name of an IntGrid value.
  maps::Fields conditions{};  ///< The fields that `key` asks for.
  std::string deciding{};     ///< The one of those that says which key, door or item it is.
  std::vector<const Inventory::Found*> members{};

  [[nodiscard]] bool is(Role role) const { return manner == Manner::as_role && tile.role == role; }

  /// Whether it is a wall or deadly.
  [[nodiscard]] bool is_solid() const {
    return manner == Manner::as_role && detail::has_trait(tile.role, detail::trait::solid);
  }

  /// Makes it a question, and says why.
  void ask(std::string reason) {
    filled = false;
    remarks.push_back(std::move(reason));
  }
};

/// Whether it is painted on a layer, rather than placed as an object or entity.
inline bool is_tile(const Inventory::Found* found) { return found->thing.kind <= maps::Thing::Kind::value; }

std::string toml_string(std::string_view text);

/// Entries that between them cover all that was found in maps.
std::vector<Entry> map_entries(const Inventory& inventory);

/// An entry for each name in the room graphs that were found.
std::vector<Entry> room_entries(const Inventory& inventory);

/// Chooses the role of each entry that has members, and fills in those that are safe.
void guess_roles(std::vector<Entry>& entries);

/// The field that most likely decides the role of a class's things, if there is one. `keys` holds the names
/// and values in all the maps that speak of a key.
std::string deciding_field(const std::vector<const Inventory::Found*>& members,
                           const std::set<std::string>& keys);

/// Whether `[field=value]` can be written in a legend.
bool can_select(std::string_view field, std::string_view value);

}  // namespace softlock::io
