// The peer of the wave kernel: breadth-first search with a queue, for levels in the built-in legend.
#pragma once

#include <cstdint>
#include <vector>

#include "softlock/batch.hpp"

namespace softlock::bench {

/// The grid has a border of wall, and no step branches on whether a tile is new.
class QueueSearch {
 public:
  explicit QueueSearch(Shape shape);

  /// The shortest win over (tile, keys held), or -1. Collapsing tiles count as floor, which spares it work.
  /// Throws if the kinds of kept key, the small keys and the small doors are more than six in all.
  std::int32_t steps(const std::uint8_t* tiles);

  /// As metric::path: the longer distance that two sweeps of a region find.
  std::int32_t path(const std::uint8_t* tiles);

 private:
  struct Sweep {
    std::int32_t steps;
    std::uint32_t farthest;
  };

  Sweep sweep(std::uint32_t from, std::uint8_t unseen);

  std::size_t height_;
  std::size_t width_;
  std::uint32_t stride_;
  std::vector<std::uint8_t> grid_;
  std::vector<std::uint8_t> bits_;     ///< The bit that a key or door stands for in a set of keys.
  std::vector<std::uint64_t> unseen_;  ///< For each tile, a bit for each set of keys.
  std::vector<std::uint32_t> queue_;
};

}  // namespace softlock::bench
