#pragma once

#include <cstdint>
#include <vector>

#include "softlock/batch.hpp"

namespace softlock {

/// Packed levels, laid out as LayerBatch describes.
struct Layers {
  Shape shape{};
  std::size_t layers = 0;
  std::vector<std::uint64_t> words{};

  [[nodiscard]] LayerBatch view() const { return {words.data(), shape, layers}; }
};

/// One level's zones: the 4-connected components of its floor, keys and starts. Walls and gates (one-way
/// and collapsing tiles, doors and goals) lie between them.
struct ZoneLabels {
  std::uint32_t count = 0;
  /// Row-major. Zones are numbered from 1 in the order of their first tiles; other tiles have 0.
  std::vector<std::uint32_t> labels{};
};

/// One level's zones and gates, and the steps between them.
struct ZoneGraph {
  /// A zone (whose tile code is that of floor) or a gate. A door or goal of several tiles is one node.
  struct Node {
    TileCode tile = 0;
    std::uint32_t row = 0;  ///< Of its first tile.
    std::uint32_t column = 0;
  };

  /// A step that walls and arrows allow.
  struct Link {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    friend auto operator<=>(const Link&, const Link&) = default;
  };

  /// A key or a start, and the zone that it lies in.
  struct Item {
    TileCode tile = 0;
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    std::uint32_t node = 0;
  };

  std::vector<Node> nodes{};  ///< Node `i` is the zone labelled `i + 1`. Gates follow, in row-major order.
  std::vector<Link> links{};  ///< Sorted, each once.
  std::vector<Item> items{};  ///< In row-major order.
};

}  // namespace softlock
