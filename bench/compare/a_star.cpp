#include "bench/compare/a_star.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace softlock::bench {
namespace {

constexpr std::string_view arrows = "^>v<";

constexpr std::array<std::uint8_t, 256> ways_out = [] {
  std::array<std::uint8_t, 256> ways{};
  ways.fill(15);
  for (unsigned direction = 0; direction < 4; ++direction) ways[arrows[direction]] = 1U << direction;
  return ways;
}();

std::uint32_t find(std::span<const std::uint8_t> tiles, char tile) {
  const void* found = std::memchr(tiles.data(), tile, tiles.size());
  if (found == nullptr) throw std::runtime_error("A* needs a start and a goal");
  return static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(found) - tiles.data());
}

}  // namespace

std::uint64_t AStar::bit_of(std::uint32_t at) {
  const auto index = static_cast<std::size_t>(std::ranges::find(usable_tiles_, at) - usable_tiles_.begin());
  if (index == 56)
    throw std::runtime_error("A* has room for 56 small keys, their doors and collapsing tiles");
  if (index == usable_tiles_.size()) usable_tiles_.push_back(at);
  return std::uint64_t{256} << index;
}

std::uint32_t AStar::intern(Inventory inventory) {
  const auto [entry, is_new] =
      index_of_.try_emplace(inventory.bits, static_cast<std::uint32_t>(inventories_.size()));
  if (is_new) {
    inventories_.push_back(inventory);
    seen_.resize(std::max(seen_.size(), inventories_.size() * area_));
  }
  return entry->second;
}

std::uint32_t AStar::step_onto(std::uint8_t tile, std::uint32_t at, unsigned direction, std::uint32_t from) {
  const Inventory held = inventories_[from];
  if (tile >= 'A' && tile <= 'F') return (held.bits >> (tile - 'A') & 1) != 0 ? from : blocked;
  if (tile >= 'a' && tile <= 'f') return intern({held.bits | 1U << (tile - 'a'), held.small_keys});
  if (tile != 'k' && tile != 'K' && tile != '~') return tile == arrows[direction ^ 2] ? blocked : from;
  const std::uint64_t bit = bit_of(at);
  if ((held.bits & bit) != 0) return tile == '~' ? blocked : from;
  const int small_keys = held.small_keys + (tile == 'k' ? 1 : 0) - (tile == 'K' ? 1 : 0);
  return small_keys < 0 ? blocked : intern({held.bits | bit, small_keys});
}

bool AStar::can_win(std::span<const std::uint8_t> tiles, std::uint32_t width) {
  if (++stamp_ == 0) {
    std::ranges::fill(seen_, 0);
    stamp_ = 1;
  }
  area_ = tiles.size();
  inventories_.clear();
  index_of_.clear();
  usable_tiles_.clear();
  later_.clear();
  const std::uint32_t start = find(tiles, 'S');
  const std::uint32_t goal = find(tiles, 'G');
  const std::uint32_t goal_row = goal / width;
  const std::uint32_t goal_column = goal % width;
  now_.assign(1, {static_cast<std::uint16_t>(start / width), static_cast<std::uint16_t>(start % width),
                  intern({0, 0})});
  seen_[start] = stamp_;

  for (; !now_.empty(); now_.swap(later_)) {
    while (!now_.empty()) {
      const State state = now_.back();
      now_.pop_back();
      const std::uint32_t here = state.row * width + state.column;
      const unsigned ways = ways_out[tiles[here]];
      const auto step = [&](unsigned direction, int down, int right, bool closer)
          __attribute__((always_inline)) {
        const std::uint32_t at = here + down * width + right;
        const std::uint8_t tile = tiles[at];
        if (tile == '#' || (ways >> direction & 1) == 0) return false;
        const std::uint32_t inventory =
            tile == '.' ? state.inventory : step_onto(tile, at, direction, state.inventory);
        if (inventory == blocked || seen_[inventory * area_ + at] == stamp_) return false;
        seen_[inventory * area_ + at] = stamp_;
        (closer ? now_ : later_)
            .push_back({static_cast<std::uint16_t>(state.row + down),
                        static_cast<std::uint16_t>(state.column + right), inventory});
        return at == goal;
      };
      if (step(0, -1, 0, state.row > goal_row) || step(1, 0, 1, state.column < goal_column) ||
          step(2, 1, 0, state.row < goal_row) || step(3, 0, -1, state.column > goal_column)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace softlock::bench
