// Breadth-first search on bitboards. A word is a block of 8x8 tiles, and a step touches only the blocks that
// the front is in, so a wave costs what it covers, however large the level. wave.hpp describes its calls.
#pragma once

#include <utility>
#include <vector>

#include "host/analysis/level.hpp"
#include "host/analysis/onward.hpp"

namespace softlock::detail {

class BlockWave {
 public:
  explicit BlockWave(const Level& level);

  [[nodiscard]] const std::vector<u32>& features() const { return features_; }

  template <bool Backward, class Arrive>
  u32 spread(std::span<const u32> seeds, Arrive arrive) {
    begin(seeds);
    for (u32 steps = 1;; ++steps) {
      const std::span<const u32> active = advance<Backward>();
      if (active.empty()) return no_tile;
      u32 last = no_tile;
      for (const u32 index : active) {
        Block& block = blocks_[index];
        if (block.seen == block.next) touched_.push_back(index);
        u64 front = std::exchange(block.next, 0);
        for (u64 rest = front & block.features; rest != 0 && last == no_tile; rest &= rest - 1) {
          const u64 one = rest & (0 - rest);
          const u32 tile = tile_at(block, lowest_bit(rest));
          const Onward onward = arrive(tile, steps);
          if (onward != Onward::pass) front ^= one;
          if (onward == Onward::refuse) block.refused |= one;
          if (onward == Onward::finish) last = tile;
        }
        if (front != 0) trail_.push_back({front, index});
      }
      if (last != no_tile) return last;
    }
  }

  void toggle_entrance(u32 tile, u32 side) {
    const Front place = locate(tile);
    blocks_[place.block].enter[side ^ 2] ^= place.tiles;
  }

  [[nodiscard]] std::vector<u32> way_to(u32 tile) const;

  [[nodiscard]] bool entered(u32 tile) const;
  [[nodiscard]] u32 entered_count() const;

  [[nodiscard]] u32 walkable_count() const { return walkable_; }

  [[nodiscard]] size_t effort() const { return trail_.size(); }

 private:
  struct Block {
    u64 leave[4];  ///< The tiles that can be left in each direction.
    u64 enter[4];  ///< Those that can be entered by a step in it.
    u64 features;
    u64 seen;
    u64 refused;
    u64 next;
    u32 first_tile;
  };

  struct Front {
    u64 tiles;
    u32 block;
  };

  [[nodiscard]] u32 tile_at(const Block& block, u32 index) const {
    return block.first_tile + index / 8 * level_.grid.width + index % 8;
  }
  [[nodiscard]] Front locate(u32 row, u32 column) const {
    return {bit(row % 8 * 8 + column % 8), (row / 8 + 1) * stride_ + column / 8};
  }
  [[nodiscard]] Front locate(u32 tile) const {
    return locate(tile / level_.grid.width, tile % level_.grid.width);
  }

  void begin(std::span<const u32> seeds);

  /// Moves the front one step, into Block::next of the blocks that it returns.
  template <bool Backward>
  std::span<const u32> advance();

  const Level& level_;
  u32 stride_;  ///< Blocks of wall surround the level, so that no step needs a bounds check.
  u32 walkable_ = 0;
  std::vector<Block> blocks_;
  std::vector<u32> active_;
  std::vector<u32> features_;
  std::vector<Front> trail_;    ///< Every front so far.
  std::vector<size_t> layers_;  ///< Where each step's fronts begin in the trail.
  std::vector<u32> touched_;
};

}  // namespace softlock::detail
