#include "bench/queue_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace softlock::bench {

QueueSearch::QueueSearch(Shape shape)
    : height_(shape.height),
      width_(shape.width),
      stride_(static_cast<std::uint32_t>(shape.width) + 1),
      grid_((shape.height + 2) * stride_),
      bits_(grid_.size()),
      unseen_(grid_.size()),
      queue_(64 * grid_.size()) {}

std::int32_t QueueSearch::steps(const std::uint8_t* tiles) {
  std::array<std::uint8_t, 32> of_kind{};
  std::uint32_t small_keys = 0;
  std::uint32_t small_doors = 0;
  std::uint32_t next_bit = 1;
  std::uint32_t* const queue = queue_.data();
  std::uint32_t* end = queue;
  std::uint8_t* const grid = grid_.data();
  std::uint64_t* const unseen = unseen_.data();
  for (std::size_t y = 0; y < height_; ++y, tiles += width_) {
    const std::size_t row = (y + 1) * stride_;
    std::memcpy(grid + row, tiles, width_);
    std::uint8_t highest = 0;
    for (std::size_t x = 0; x < width_; ++x) {
      unseen[row + x] = tiles[x] == '#' ? 0 : ~std::uint64_t{0};
      highest = std::max(highest, tiles[x]);
    }
    for (std::size_t x = 0; highest >= 'A' && x < width_; ++x) {
      const std::uint8_t tile = tiles[x];
      if (tile < 'A') continue;
      const int letter = tile | 32;
      if (tile == 'S') *end++ = static_cast<std::uint32_t>(row + x) << 6;
      if (letter != 'k' && (letter < 'a' || letter > 'f')) continue;
      std::uint8_t& own = of_kind[tile % 32];
      if (own == 0 || letter == 'k') own = static_cast<std::uint8_t>(std::exchange(next_bit, 2 * next_bit));
      if (next_bit > 64) throw std::runtime_error("a level has too many keys for the queue search");
      bits_[row + x] = own;
      if (letter == 'k') (tile == 'k' ? small_keys : small_doors) |= own;
    }
  }
  if (end != queue + 1) return -1;
  unseen[*queue >> 6] &= ~std::uint64_t{1};

  const std::uint32_t stride = stride_;
  const auto step = [&](std::uint32_t to, std::uint64_t keys_bit, std::uint32_t keys) {
    *end = to << 6 | keys;
    end += (unseen[to] & keys_bit) != 0 ? 1 : 0;
    unseen[to] &= ~keys_bit;
  };
  // No arrow is entered against its way. Either such a step is left out, or it does not mark the arrow as
  // seen.
  const auto step_unless = [&](char arrow, std::uint32_t to, std::uint32_t keys) {
    step(to, grid[to] == arrow ? 0 : std::uint64_t{1} << keys, keys);
  };
  std::int32_t steps = 0;
  for (const std::uint32_t *here = queue, *layer_end = end; here != end; ++here) {
    if (here == layer_end) {
      ++steps;
      layer_end = end;
    }
    const std::uint32_t at = *here >> 6;
    std::uint32_t keys = *here & 63;
    if (const std::uint8_t tile = grid[at]; tile != '.') {
      if (tile == 'G') return steps;
      if (tile == '^') step_unless('v', at - stride, keys);
      if (tile == '>') step_unless('<', at + 1, keys);
      if (tile == 'v') step_unless('^', at + stride, keys);
      if (tile == '<') step_unless('>', at - 1, keys);
      if (tile == '^' || tile == '>' || tile == 'v' || tile == '<') continue;
      if (tile >= 'A' && tile <= 'F' && (keys & bits_[at]) == 0) continue;
      if (tile == 'K' && (keys & bits_[at]) == 0 &&
          std::popcount(keys & small_keys) == std::popcount(keys & small_doors))
        continue;
      if (tile != 'S' && tile != '~') keys |= bits_[at];
    }
    step_unless('v', at - stride, keys);
    step_unless('<', at + 1, keys);
    step_unless('^', at + stride, keys);
    step_unless('>', at - 1, keys);
  }
  return -1;
}

/// A tile's byte counts the sweeps that may still come to it.
QueueSearch::Sweep QueueSearch::sweep(std::uint32_t from, std::uint8_t unseen) {
  std::uint8_t* const grid = grid_.data();
  std::uint32_t* const queue = queue_.data();
  const std::uint32_t stride = stride_;
  std::uint32_t* end = queue;
  *end++ = from;
  --grid[from];
  const std::uint32_t* here = queue;
  for (; here != end; ++here) {  // An entry has its distance above bit 16.
    const std::uint32_t onward = *here + (1U << 17);
    for (const std::uint32_t next : {onward - stride, onward - 1, onward + 1, onward + stride}) {
      const bool is_new = grid[next & 0x1FFFF] == unseen;
      grid[next & 0x1FFFF] -= is_new ? 1 : 0;
      *end = next;
      end += is_new ? 1 : 0;
    }
  }
  std::uint32_t farthest = end[-1];
  for (; here != queue && here[-1] >> 17 == farthest >> 17; --here) farthest = std::min(farthest, here[-1]);
  return {static_cast<std::int32_t>(farthest >> 17), farthest & 0x1FFFF};
}

std::int32_t QueueSearch::path(const std::uint8_t* tiles) {
  if (grid_.size() > 0x1FFFF) throw std::runtime_error("a level is too large for the queue search");
  std::uint8_t* const grid = grid_.data();
  for (std::size_t y = 0, width = width_; y < height_; ++y, tiles += width) {
    std::uint8_t* __restrict const row = grid + (y + 1) * stride_;
    for (std::size_t x = 0; x < width; ++x) row[x] = tiles[x] == '#' ? 0 : 2;
  }
  std::int32_t longest = 0;
  std::uint8_t* const end = grid + grid_.size();
  for (std::uint8_t* tile = grid;
       (tile = static_cast<std::uint8_t*>(std::memchr(tile, 2, end - tile))) != nullptr;) {
    const Sweep first = sweep(static_cast<std::uint32_t>(tile - grid), 2);
    if (2 * first.steps > longest) longest = std::max(longest, sweep(first.farthest, 1).steps);
  }
  return longest;
}

}  // namespace softlock::bench
