#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/error.hpp"

// Part of softlock::io. docs/cli.md describes the families.

namespace softlock {

/// "dungeon", "cave", "maze", "noise", "wfc", "world", "puzzle" and "platformer".
std::vector<std::string_view> families();

/// An endless sequence of candidate levels. Level `i` depends on the recipe and on `i` alone.
struct Recipe {
  std::string family = "dungeon";
  std::size_t height = 32;  ///< 1 to max_side.
  std::size_t width = 32;
  std::uint64_t seed = 0;
  /// The chance that a dungeon, puzzle or platformer has a planted fault, and so fails the default rules. The
  /// others pass them, unless they are a single tile, or a platformer of under 4 rows or columns.
  std::uint32_t faults_per_million = 300'000;
};

/// Fills `tiles` with the levels from `first` on: characters in (N, H, W) order. A puzzle's are those
/// of the preset "puzzle", a platformer's those of "vglc-mario", and all others are those of the built-in
/// legend. `threads` is 0 for every core. Throws bad_option for an unknown family or a value out of range,
/// and bad_batch unless `tiles` holds a whole number of levels.
///
///     std::vector<std::uint8_t> tiles(1000 * 16 * 16);
///     softlock::generate({.family = "cave", .height = 16, .width = 16, .seed = 7}, 0, tiles);
///     auto verdicts = validator.check(softlock::TileBatch::of(tiles.data(), {1000, 16, 16}));
void generate(const Recipe& recipe, std::uint64_t first, std::span<std::uint8_t> tiles, unsigned threads = 0);

}  // namespace softlock
