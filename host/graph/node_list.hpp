// Any graph of a level, in the plain form from which a Board is built.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {

/// Node 0 is the wall.
struct NodeList {
  struct Node {
    TileCode code;
    u32 twin;    ///< The next in a ring of the nodes that stand for one key, door, goal or collapsing tile.
    u32 onward;  ///< The next door of a row that is passed whole or not at all, or 0.
    bool fork = false;  ///< See NodeGroup.
  };

  struct Step {
    u32 from;
    u32 to;
    u32 direction;  ///< It tells the sides of a collapsing tile apart. `direction ^ 2` is its reverse.
  };

  const Node* nodes;
  const Step* steps;
  u32 node_count;
  u32 step_count;
  u32 sides;  ///< How many directions there may be: 4 or 8.
  u32 area;   ///< The level's, in tiles.
};

}  // namespace softlock::detail
