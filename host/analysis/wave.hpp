// Breadth-first search on bitboards. A word is a block of 8x8 tiles, and a step touches only the blocks that
// the front is in, so a wave costs what it covers, however large the level.
#pragma once

#include <utility>
#include <vector>

#include "host/analysis/level.hpp"

namespace softlock::detail {

/// What a wave does at a tile that is neither floor nor start.
enum class Onward : u8 {
  pass,    ///< Enters it and goes on.
  halt,    ///< Enters it and goes no further that way.
  refuse,  ///< Does not enter it.
  finish,  ///< Enters it, and the wave ends.
};

class Wave {
 public:
  /// The level must outlive the wave.
  explicit Wave(const Level& level);

  /// The tiles that are neither wall, floor nor start, in row-major order.
  [[nodiscard]] const std::vector<u32>& features() const { return features_; }

  /// Spreads from the seeds as walls and arrows allow, or against them if `Backward`. Asks
  /// `arrive(tile, steps)` about each feature, once, in order of distance. Returns the tile at which it was
  /// told to finish, or no_tile.
  template <bool Backward = false, class Arrive>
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

  template <class Arrive>
  u32 spread(u32 seed, Arrive arrive) {
    return spread(std::span(&seed, 1), arrive);
  }

  /// Bars a tile's side to forward waves that would enter by it, or opens it again. Not for one-way tiles.
  void toggle_entrance(u32 tile, u32 side) {
    const Front place = locate(tile);
    blocks_[place.block].enter[side ^ 2] ^= place.tiles;
  }

  /// A shortest way to the tile at which a forward wave finished: the tiles after the seed.
  [[nodiscard]] std::vector<u32> way_to(u32 tile) const;

  /// What the last wave entered, seeds included.
  [[nodiscard]] bool entered(u32 tile) const;
  [[nodiscard]] u32 entered_count() const;

  [[nodiscard]] u32 walkable_count() const { return walkable_; }

  /// How many times the last wave moved a block's front.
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
    return block.first_tile + index / 8 * level_.width + index % 8;
  }
  [[nodiscard]] Front locate(u32 row, u32 column) const {
    return {bit(row % 8 * 8 + column % 8), (row / 8 + 1) * stride_ + column / 8};
  }
  [[nodiscard]] Front locate(u32 tile) const { return locate(tile / level_.width, tile % level_.width); }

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
