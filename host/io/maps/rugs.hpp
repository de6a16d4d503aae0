// A rug is a tile of floor on anything else, or of special floor on a wall. It may be decoration, or it may
// replace what it lies on, as a bridge does. So it is left unpainted, and is refused unless a later tile or
// object makes the question moot.
#pragma once

#include "host/io/maps/cells.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::maps {

class Rugs {
 public:
  Rugs(const Cells& cells, const Roles& roles) : cells_(cells), roles_(roles) {}

  void add(std::size_t at, const Layer& layer, std::uint32_t value, Role role) {
    rugs_.resize(cells_.codes.size());
    rugs_[at] = {&layer, value, cells_.codes[at], role};
  }

  /// To be called before a cell is painted. Throws a Fault if it has a rug that would still matter.
  void cover(std::size_t at, const Ink& ink) {
    if (rugs_.empty()) return;
    const bool on_wall = cells_.is(at, Role::wall);
    const bool matters = on_wall ? needs_a_niche(ink) : cells_.codes[at] != ink.code;
    if (!is_terrain(ink.role) && (matters || rugs_[at].role != Role::floor)) check(at);
    rugs_[at] = {};
  }

  /// Throws a Fault for the first rug that nothing has covered.
  void check() const {
    for (std::size_t at = 0; at < rugs_.size(); ++at) check(at);
  }

 private:
  struct Rug {
    const Layer* layer = nullptr;  ///< Null for no rug.
    std::uint32_t value = 0;
    TileCode beneath = 0;
    Role role = Role::floor;
  };

  void check(std::size_t at) const {
    const Rug& rug = rugs_[at];
    if (rug.layer == nullptr) return;
    const Thing thing = rug.layer->thing_of(rug.value & ~flip::all);
    throw CellFault(cells_.bounds.position_of(at),
                    describe(thing, *rug.layer) + " " + roles_.why_undecided(thing, *rug.layer, rug.beneath));
  }

  const Cells& cells_;
  const Roles& roles_;
  std::vector<Rug> rugs_;  ///< By cell, once there is any.
};

}  // namespace softlock::maps
