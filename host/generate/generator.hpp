#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "host/generate/random.hpp"
#include "softlock/generate.hpp"

namespace softlock::generators {

using Tiles = std::span<std::uint8_t>;

/// Characters of the built-in legend.
namespace tile {
inline constexpr std::uint8_t wall = '#';
inline constexpr std::uint8_t floor = '.';
inline constexpr std::uint8_t start = 'S';
inline constexpr std::uint8_t goal = 'G';
inline constexpr std::uint8_t collapsing = '~';
inline constexpr std::uint8_t small_door = 'K';

/// A one-way tile. Directions run north, east, south, west.
constexpr std::uint8_t arrow(std::size_t direction) {
  return static_cast<std::uint8_t>("^>v<"[direction % 4]);
}
constexpr bool is_door(std::uint8_t gate) { return gate >= 'A' && gate <= small_door && gate != goal; }
constexpr std::uint8_t key_of(std::uint8_t door) { return static_cast<std::uint8_t>(door - 'A' + 'a'); }
}  // namespace tile

/// The gates that a level of some area gets, in every family.
class Gates {
 public:
  /// Stands for a one-way tile whose direction is not yet chosen.
  static constexpr std::uint8_t one_way = '>';

  Gates(std::size_t area, Random& random) {
    const std::size_t doors = area < 24 * 24 ? 1 : area < 48 * 48 ? 2 : 3;
    for (std::size_t i = 0; i < doors; ++i) add(static_cast<std::uint8_t>('A' + i));
    for (std::size_t i = 0; i < std::size_t{1} << (doors - 1); ++i) add(one_way);
    if (doors > 1 && random.coin()) add(tile::small_door);
    if (random.coin()) add(tile::collapsing);
  }

  Tiles tiles() { return {tiles_.data(), count_}; }

 private:
  void add(std::uint8_t gate) { tiles_[count_++] = gate; }

  std::array<std::uint8_t, 9> tiles_{};
  std::size_t count_ = 0;
};

/// Draws the levels of one recipe, one at a time, reusing its scratch memory.
class Generator {
 public:
  virtual ~Generator() = default;
  virtual void draw(Random& random, Tiles level) = 0;
};

std::unique_ptr<Generator> make_dungeon(const Recipe& recipe);
std::unique_ptr<Generator> make_cave(const Recipe& recipe);
std::unique_ptr<Generator> make_maze(const Recipe& recipe);
std::unique_ptr<Generator> make_noise(const Recipe& recipe);
std::unique_ptr<Generator> make_platformer(const Recipe& recipe);
std::unique_ptr<Generator> make_puzzle(const Recipe& recipe);
std::unique_ptr<Generator> make_wfc(const Recipe& recipe);
std::unique_ptr<Generator> make_world(const Recipe& recipe);

}  // namespace softlock::generators
