// Makes each door object one door. The rules join touching tiles of one code, so objects that touch get
// different codes for the same lock.
#pragma once

#include <unordered_map>

#include "host/io/maps/cells.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::maps {

/// Where the codes run out, a door that uses up keys is refused with a Fault. Any other is left joined to its
/// neighbour, since it opens when that does.
class DoorObjects {
 public:
  DoorObjects(Cells& cells, const Roles& roles) : cells_(cells), roles_(roles) {}

  /// To be called before the cell is painted. An object's cells come together, and may come twice.
  void add(const Placed& door, std::size_t at);

  /// Gives the doors their codes, once everything is painted.
  void separate();

 private:
  struct Door {
    const Placed* placed;
    std::vector<std::size_t> cells{};
    bool on_tiles = false;  ///< Whether it lies on tiles that are the same door.
  };

  void require_one_piece(const Door& door) const;
  void choose_code(const Door& door);
  void refuse_if_spent(const Door& door, std::size_t at, const std::string& cause) const;

  Cells& cells_;
  const Roles& roles_;
  std::vector<Door> doors_;
  std::unordered_map<std::size_t, const Placed*> owners_;  ///< By cell.
};

}  // namespace softlock::maps
