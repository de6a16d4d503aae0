// Levels for these tests, each beside its game in the reference.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "softlock/validator.hpp"
#include "tests/reference/plays.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/mechanics.hpp"

namespace softlock::test {

inline constexpr std::size_t most_positions = 20'000;

/// Levels of one size as one array.
struct Stacked {
  explicit Stacked(const Grids& levels) : shape(shape_of(levels)) {
    for (const Grid& level : levels) values.insert(values.end(), level.values.begin(), level.values.end());
  }
  [[nodiscard]] TileBatch batch() const { return TileBatch::of(values.data(), shape); }

  Shape shape;
  std::vector<std::int64_t> values;
};

inline TileBatch batch_of(const Grid& level) {
  return TileBatch::of(level.values.data(),
                       {1, static_cast<std::size_t>(level.height), static_cast<std::size_t>(level.width)});
}

struct Played {
  Played(const LegendSpec& legend, const Grid& grid)
      : level(reference::Level::read(legend, grid).value()),
        game(level),
        has_start(level.find(Role::start).size() == 1) {
    if (has_start) future = reference::explore(game, game.start(), most_positions);
  }
  [[nodiscard]] bool too_big() const { return has_start && !future; }

  reference::Level level;
  reference::Game game;
  bool has_start;
  std::optional<reference::Future> future;
};

/// Calls `visit(legend, levels)` with every kind of random level. `scale` is about how many a call gets.
inline void for_random_levels(Random& random, int scale,
                              const std::function<void(const LegendSpec&, const Grids&)>& visit) {
  const LegendSpec& usual = usual_legend();
  for (const Size size : {Size{1, 9}, {3, 3}, {2, 6}, {4, 4}, {3, 7}, {5, 5}, {6, 8}}) {
    visit(usual, make(tangle, random, usual, size, trials(4 * scale)));
  }
  for (const Maker maker : {stretched_tangle, rooms, cells, terrain}) {
    for (const Size size : {Size{7, 11}, {8, 16}, {17, 25}})
      visit(usual, make(maker, random, usual, size, trials(scale / 2)));
  }
  for (int i = 0; i < trials(scale / 2); ++i) {
    const LegendSpec legend = random_legend(random, random.between(1, 4));
    visit(legend, make(any_level, random, legend, {random.between(1, 8), random.between(3, 10)}, 20));
  }
}

/// Calls `visit(legend, levels)` with levels of each mechanic alone, and of each grid alone, with a mixture
/// and with them all.
inline void for_moving_levels(Random& random, int scale,
                              const std::function<void(const LegendSpec&, const Grids&)>& visit) {
  for (int left = trials(1); left > 0; --left) {
    for (Mechanics one = 1; one < mechanic::all; one *= 2) for_levels_with(random, one, {}, 2 * scale, visit);
    for (const Movement& grid : all_grids()) {
      const Mechanics mixture = random.between(1, mechanic::all);
      for (const Mechanics mechanics : {0U, mixture, mechanic::all})
        for_levels_with(random, mechanics, grid, scale, visit);
    }
  }
}

/// A room of 1024x1024 tiles with 500 gems, a goal that needs them all, and 5,000 one-way tiles that stand
/// apart.
inline Grid huge_level(Random& random) {
  Grid level = filled({1024, 1024}, '.');
  const auto place = [&](char tile) {
    for (;;) {
      std::int64_t& value = level.at(random.between(1, 340) * 3, random.between(1, 340) * 3);
      if (value != '.') continue;
      value = static_cast<unsigned char>(tile);
      return;
    }
  };
  place('S');
  place('Z');
  for (int i = 0; i < 500; ++i) place('*');
  for (int i = 0; i < 5000; ++i) place(random.pick(std::string_view("^>v<")));
  return level;
}

}  // namespace softlock::test
