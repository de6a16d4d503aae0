// Sorts a zone's tiles by what they would cut off from what, if they were filled or had something put on
// them.
#pragma once

#include "host/analysis/repair/sketch.hpp"

namespace softlock::detail {

/// Hashes a number, so that the sum of several hashes stands for their set.
inline u64 stirred(u64 value) {
  value = (value ^ value >> 30) * 0xBF58'476D'1CE4'E5B9;
  value = (value ^ value >> 27) * 0x94D0'49BB'1331'11EB;
  return value ^ value >> 31;
}

/// A hash of one contact between a tile and a node. The direction matters only to a one-way or collapsing
/// tile.
inline u64 contact(const Sketch& sketch, u32 node, u32 direction) {
  const TileCode code = sketch.nodes()[node].code;
  return stirred(u64{node} << 4 | (is_one_way(code) || code == code::collapsing ? direction : 8));
}

class Cuts {
 public:
  struct Sort {
    u32 tile;      ///< One of its free tiles.
    u64 parting;   ///< It stands for the sites beside the tile, and how it parts the rest. 0 if there are
                   ///< none.
    bool cuts;     ///< Whether it parts any two.
    bool shields;  ///< Whether it parts the root from every step to a `fatal` site.
  };

  /// Two tiles of one sort give the same graph, whatever is done to them. `root` is a tile of the zone. The
  /// draft must have no ice.
  std::span<const Sort> sort_zone(const Draft& draft, const Sketch& sketch, u32 root);

 private:
  /// A tile, by the order in which a depth-first search found it.
  struct Visit {
    u32 tile;
    u32 parent;
    u32 low;   ///< The earliest that its subtree touches.
    u32 sums;  ///< Its place in `sums_`, or 0 if no contact lies in its subtree.
  };

  struct Sums {
    u32 tile;
    u32 fatal_below;   ///< The steps to `fatal` sites in its subtree.
    u32 fatal_behind;  ///< Those that it has itself, or cuts off.
    u64 own;           ///< Its contacts.
    u64 below;         ///< Those of its subtree.
    u64 cut_off;       ///< Those of the subtrees that it cuts off.
    u64 parts;         ///< The same, each stirred.
  };

  struct Pending {
    u32 tile;
    u32 parent;
  };

  void make_room(size_t area);
  void find_open_floor(const Draft& draft);

  std::vector<u32> order_;  ///< By tile. It is all 0 between calls.
  std::vector<u8> open_;    ///< By tile: whether it and the eight around it are plain floor.
  std::unique_ptr<Visit[]> visits_;
  std::unique_ptr<Pending[]> todo_;
  std::vector<Sums> sums_;
  std::vector<Sort> sorts_;
};

}  // namespace softlock::detail
