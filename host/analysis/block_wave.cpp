#include "host/analysis/block_wave.hpp"

#include <bit>

namespace softlock::detail {
namespace {

constexpr u64 west_column = 0x0101010101010101;
constexpr u64 east_column = west_column << 7;

}  // namespace

BlockWave::BlockWave(const Level& level)
    : level_(level),
      stride_(static_cast<u32>(ceil_div(level.grid.width, 8)) + 1),
      blocks_((ceil_div(level.grid.height, 8) + 2) * stride_),
      active_(blocks_.size() + 1) {
  for (u32 row = 0; row < level.grid.height; ++row) {
    for (u32 column = 0; column < level.grid.width; column += 8) {
      const u32 tile = row * level.grid.width + column;
      u64 codes = 0;
      std::memcpy(&codes, &level.codes[tile], std::min(8U, level.grid.width - column));
      Block& block = blocks_[locate(row, column).block];
      if (row % 8 == 0) block.first_tile = tile;
      const u64 walkable = nonzero_bytes(codes) << row % 8 * 8;
      walkable_ += std::popcount(walkable);
      for (u64& tiles : block.leave) tiles |= walkable;
      for (u64& tiles : block.enter) tiles |= walkable;
      for (u64 rest = nonzero_bytes(codes & ~west_column); rest != 0; rest &= rest - 1) {
        const TileCode code = level.codes[tile + lowest_bit(rest)];
        if (code == code::start) continue;
        const u64 one = (rest & (0 - rest)) << row % 8 * 8;
        features_.push_back(tile + lowest_bit(rest));
        block.features |= one;
        for (u32 direction = 0; direction < 4; ++direction) {
          if (!can_step(code, code::floor, direction)) block.leave[direction] ^= one;
          if (!can_step(code::floor, code, direction)) block.enter[direction] ^= one;
        }
      }
    }
  }
}

void BlockWave::begin(std::span<const u32> seeds) {
  for (const u32 index : touched_) blocks_[index].seen = blocks_[index].refused = 0;
  touched_.clear();
  trail_.clear();
  layers_.assign(1, 0);
  for (const u32 seed : seeds) {
    const Front front = locate(seed);
    if (blocks_[front.block].seen == 0) touched_.push_back(front.block);
    blocks_[front.block].seen |= front.tiles;
    trail_.push_back(front);
  }
}

template <bool Backward>
std::span<const u32> BlockWave::advance() {
  // To go back along a step is to leave as it enters, and to enter as it leaves.
  const auto leaving = [&](const Block& block, u32 way) {
    return Backward ? block.enter[way ^ 2] : block.leave[way];
  };
  const auto entering = [&](const Block& block, u32 way) {
    return Backward ? block.leave[way ^ 2] : block.enter[way];
  };
  u32* active = active_.data();
  const auto add = [&](u32 index, u64 tiles) {
    Block& block = blocks_[index];
    tiles &= ~block.seen;
    *active = index;
    active += static_cast<size_t>(tiles != 0) & static_cast<size_t>(block.next == 0);
    block.seen |= tiles;
    block.next |= tiles;
  };
  const auto cross = [&](u32 index, u32 way, u64 tiles) {
    add(index, tiles & entering(blocks_[index], way));
  };
  for (const auto [tiles, index] : std::span(trail_).subspan(layers_.back())) {
    const Block& block = blocks_[index];
    const u64 north = tiles & leaving(block, 0);
    const u64 east = tiles & leaving(block, 1);
    const u64 south = tiles & leaving(block, 2);
    const u64 west = tiles & leaving(block, 3);
    add(index, (north >> 8 & entering(block, 0)) | ((east & ~east_column) << 1 & entering(block, 1)) |
                   (south << 8 & entering(block, 2)) | ((west & ~west_column) >> 1 & entering(block, 3)));
    cross(index - stride_, 0, north << 56);
    cross(index + 1, 1, (east & east_column) >> 7);
    cross(index + stride_, 2, south >> 56);
    cross(index - 1, 3, (west & west_column) << 7);
  }
  layers_.push_back(trail_.size());
  return {active_.data(), active};
}

template std::span<const u32> BlockWave::advance<false>();
template std::span<const u32> BlockWave::advance<true>();

std::vector<u32> BlockWave::way_to(u32 tile) const {
  std::vector<u32> way(layers_.size() - 1);
  u32 side = 0;
  for (size_t steps = way.size(); steps-- > 0;) {
    way[steps] = tile;
    const auto layer = std::span(trail_).subspan(layers_[steps], layers_[steps + 1] - layers_[steps]);
    for (;; side = (side + 1) % 4) {  // Straight on is tried first, which keeps turns few.
      const u32 from = level_.grid.neighbour(tile, side);
      if (from == no_tile) continue;
      const Front place = locate(from);
      const Front here = locate(tile);
      if ((blocks_[place.block].leave[side ^ 2] & place.tiles) == 0) continue;
      if ((blocks_[here.block].enter[side ^ 2] & here.tiles) == 0) continue;
      const auto holds = [&](Front front) {
        return front.block == place.block && (front.tiles & place.tiles) != 0;
      };
      if (std::ranges::none_of(layer, holds)) continue;
      tile = from;
      break;
    }
  }
  return way;
}

bool BlockWave::entered(u32 tile) const {
  const Front place = locate(tile);
  return (blocks_[place.block].seen & ~blocks_[place.block].refused & place.tiles) != 0;
}

u32 BlockWave::entered_count() const {
  u32 count = 0;
  for (const u32 index : touched_) count += std::popcount(blocks_[index].seen & ~blocks_[index].refused);
  return count;
}

}  // namespace softlock::detail
