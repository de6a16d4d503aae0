// Levels with very many of something, built so that the answer is known.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

void expect_broken(const Grid& level, Rules asked, Rules broken, const LegendSpec& legend = usual_legend()) {
  const Grids levels = {level};
  expect_verdicts(Legend(legend), levels, store_tiles(levels).batch, {{broken}}, {.rules = asked});
}

constexpr Rules all_but_missable = rule::all & ~rule::missable;
constexpr Rules lost = rule::unwinnable | rule::unreachable;

TEST(Scale, FiveHundredGems) {
  Grid level = filled({40, 60}, '.');
  for (int gem = 0; gem < 500; ++gem) level.at(2 + gem / 28 * 2, 2 + gem % 28 * 2) = '*';
  level.at(0, 0) = 'S';
  level.at(39, 0) = 'Z';
  expect_broken(level, all_but_missable, 0);

  level.at(38, 59) = 'v';  // One more, in a pit.
  level.at(39, 58) = '#';
  level.at(39, 59) = '*';
  expect_broken(level, all_but_missable, rule::downstream | lost);
}

TEST(Scale, FiveThousandOneWayTiles) {
  Grid level = filled({101, 100}, '#');  // A conveyor that snakes down the level.
  for (int row = 0; row < level.height; ++row) {
    const bool eastward = row / 2 % 2 == 0;
    for (int column = 0; column < level.width && row % 2 == 0; ++column)
      level.at(row, column) = eastward ? '>' : '<';
    level.at(row, eastward ? level.width - 1 : 0) = 'v';
  }
  level.at(0, 0) = 'S';
  level.at(100, 99) = 'G';
  ASSERT_GT(std::ranges::count_if(level.values, [](auto value) { return value != '#'; }), 5002);
  expect_broken(level, rule::all, 0);

  level.at(20, 50) = 'A';
  level.at(80, 50) = 'a';
  expect_broken(level, rule::all, rule::downstream | lost);
  std::swap(level.at(20, 50), level.at(80, 50));
  expect_broken(level, rule::all, 0);
}

TEST(Scale, FiveThousandOneWayTilesBetweenZones) {
  Grid level = filled({103, 103}, '#');  // A lattice that drains to the south-east.
  for (int at = 0; at < level.area(); ++at) {
    level.values[at] = std::string_view(".>v#")[at / level.width % 2 * 2 + at % level.width % 2] & 0x7F;
  }
  level.at(0, 0) = 'S';
  level.at(102, 102) = 'G';
  expect_broken(level, rule::all, 0);
  std::swap(level.at(102, 102), level.at(100, 102));
  expect_broken(level, rule::all, rule::dead_end);
}

TEST(Scale, AHundredKindsOfKeyInAChain) {
  LegendSpec legend = usual_legend();
  Grid level = from_rows({"S"});
  for (char32_t kind = 0; kind < 100; ++kind) {
    const std::string name = std::to_string(kind);
    legend.tiles[1000 + kind] = Tile::key(name);
    legend.tiles[2000 + kind] = Tile::door({{{name, 1}}});
    level.values.insert(level.values.end(), {1000 + kind, 2000 + kind});
  }
  level.values.push_back('G');
  level.width = static_cast<int>(level.values.size());
  expect_broken(level, rule::all, 0, legend);
  for (const int kind : {0, 31, 32, 63, 64, 99}) {
    Grid swapped = level;
    std::swap(swapped.values[1 + 2 * kind], swapped.values[2 + 2 * kind]);
    expect_broken(swapped, rule::all, lost, legend);
    swapped.values.insert(swapped.values.begin() + 2 + 2 * kind, '>');
    ++swapped.width;
    expect_broken(swapped, rule::all, rule::downstream | lost, legend);
  }
}

TEST(Scale, ThreeHundredSmallKeysAndDoors) {
  Grid level = filled({1, 902}, '.');
  level.values.front() = 'S';
  level.values.back() = 'G';
  for (int i = 0; i < 300; ++i) {
    level.values[1 + i] = 'k';
    level.values[301 + 2 * i] = 'K';
  }
  expect_broken(level, rule::all, 0);
  level.values[1] = '.';
  expect_broken(level, rule::all, lost);
}

TEST(Scale, ThreeHundredCollapsingTiles) {
  Grid level = filled({602, 1}, '.');
  for (int row = 1; row < 600; row += 2) level.values[row] = '~';
  level.values.front() = 'S';
  level.values.back() = 'G';
  expect_broken(level, rule::all, 0);
  level.values[0] = 'H';
  level.values[2] = 'S';
  level.values.back() = 'a';
  expect_broken(level, rule::all, rule::downstream | lost);
}

/// A level of collapsing tiles, with a start and a goal that needs the key in opposite corners.
Grid thin_ice() {
  Grid level = filled({64, 64}, '~');
  level.at(0, 0) = 'S';
  level.at(63, 63) = 'H';
  return level;
}

TEST(Scale, AWayIsFoundOverThousandsOfCollapsingTiles) {
  Grid level = thin_ice();
  level.at(5, 60) = 'a';
  expect_broken(level, rule::all, rule::dead_end);
}

TEST(Scale, AKeyBehindOneOfThousandsOfCollapsingTilesIsNotFetchedByEveryWay) {
  Grid level = thin_ice();
  level.at(0, 63) = 'a';
  level.at(0, 62) = '#';
  expect_broken(level, rule::all, rule::downstream | lost);
}

TEST(Scale, TwoThousandDoorsInARowFitTheBudget) {
  Grid level = filled({1, 4095}, 'K');
  for (int column = 1; column < level.width; column += 2) level.values[column] = 'k';
  level.values.front() = 'S';
  level.values.back() = 'G';
  expect_broken(level, rule::defaults, 0);
  std::ranges::copy(std::string_view(".~S"), level.values.begin());  // Now each state has a choice.
  level.width = 2001;
  level.values.resize(level.width);
  level.values.back() = 'G';
  expect_broken(level, rule::defaults, rule::dead_end);
}

TEST(Scale, CountsPastSixteenBits) {
  LegendSpec legend = usual_legend();
  legend.tiles['W'] = Tile::locked_goal({{{"gem", 257 * 256 - 2}}});
  Grid level = filled({257, 256}, '*');
  level.values.front() = 'S';
  level.values.back() = 'W';
  expect_broken(level, rule::defaults, 0, legend);
  level.values[1] = '.';
  expect_broken(level, rule::defaults, rule::unwinnable, legend);
  std::fill_n(level.values.begin(), 65'537, 'S');
  expect_broken(level, rule::defaults, rule::start, legend);
}

TEST(Scale, TheLargestLevel) {
  constexpr int side = max_side;
  Grid level = filled({side, side}, '.');  // One corridor, which runs down and up every 64 columns.
  for (int row = 0; row < side; ++row) {
    for (int column = 63; column < side - 1; column += 64) {
      if (row != (column / 64 % 2 == 0 ? side - 1 : 0)) level.at(row, column) = '#';
    }
  }
  level.at(0, 0) = 'S';
  level.at(side - 1, side - 1) = 'G';
  level.at(0, 127) = 'A';
  level.at(2000, 4090) = 'a';
  level.at(side - 1, 4031) = '>';
  expect_broken(level, rule::all, rule::downstream | lost);
}

}  // namespace
}  // namespace softlock::test
