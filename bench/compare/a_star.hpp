// The search baseline: A* over (tile, inventory), which answers only whether a level can be won.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace softlock::bench {

/// For the built-in legend's levels with one start, one goal, a rim of wall and doors of one tile.
///
/// It takes every shortcut that this allows: two stacks for a priority queue, as a step raises the Manhattan
/// estimate by 0 or 2; a plane of stamps for each inventory, never cleared; states closed as they are
/// generated; and collapsing tiles that fall on entry, as no shortest play steps back.
class AStar {
 public:
  bool can_win(std::span<const std::uint8_t> tiles, std::uint32_t width);

 private:
  struct State {
    std::uint16_t row;
    std::uint16_t column;
    std::uint32_t inventory;  ///< An index into inventories_.
  };

  struct Inventory {
    std::uint64_t bits;  ///< The kept keys in the low byte, then a bit for each tile that has been used up.
    int small_keys;
  };

  static constexpr std::uint32_t blocked = UINT32_MAX;

  /// The inventory after a step onto a tile that is neither floor nor wall, or `blocked`.
  std::uint32_t step_onto(std::uint8_t tile, std::uint32_t at, unsigned direction, std::uint32_t from);
  std::uint64_t bit_of(std::uint32_t at);
  std::uint32_t intern(Inventory inventory);

  std::vector<State> now_;
  std::vector<State> later_;
  std::vector<Inventory> inventories_;
  std::unordered_map<std::uint64_t, std::uint32_t> index_of_;
  std::vector<std::uint32_t> usable_tiles_;
  std::vector<std::uint16_t> seen_;
  std::uint16_t stamp_ = 0;
  std::size_t area_ = 0;
};

}  // namespace softlock::bench
