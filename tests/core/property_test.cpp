// Random levels against the reference.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "tests/reference/judge.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"

namespace softlock::test {
namespace {

class Property : public testing::Test {
 protected:
  void check(const LegendSpec& legend, const Grids& levels) { tally += expect_right(legend, levels); }

  void check(Maker maker, Size size, int count) {
    check(usual_legend(), make(maker, random, usual_legend(), size, trials(count)));
  }

  /// The test has shown something about these rules only if it has seen each go both ways.
  void expect_covered(Rules rules) {
    expect_settled(tally);
    if (HasFailure() || trials(100) < 100) return;
    EXPECT_EQ(names_of(rules & ~(tally.seen_broken & tally.seen_held)), "-")
        << "not seen both broken and held";
  }

  Size small_size() { return {random.between(1, 7), random.between(2, 10)}; }

  Random random = test_random();
  Tally tally;
};

constexpr Rules structural_and_won = rule::downstream | rule::unwinnable | rule::unreachable;

TEST_F(Property, EveryRowOfFourTiles) {
  constexpr std::string_view tiles = "#.SG><~aAkK";
  Grids levels;
  for (std::size_t number = 0; number < 11 * 11 * 11 * 11; ++number) {
    Grid level = filled({1, 4}, '#');
    std::size_t digits = number;
    for (std::int64_t& value : level.values) {
      value = tiles[digits % tiles.size()] & 0x7F;
      digits /= tiles.size();
    }
    levels.push_back(level);
  }
  check(usual_legend(), levels);
  expect_covered(structural_and_won);
}

TEST_F(Property, Tangles) {
  for (const Size size : {Size{2, 3}, {3, 3}, {2, 6}, {4, 4}, {3, 7}, {5, 5}}) check(tangle, size, 2000);
  for (const Size size : {Size{6, 8}, {8, 8}, {7, 11}, {9, 13}}) check(tangle, size, 200);
  expect_covered(rule::all);
}

TEST_F(Property, SingleRowsAndColumns) {
  for (const int length : {1, 2, 5, 8, 13, 16, 17, 32, 33, 63, 64, 65, 128, 129, 300, 4095, 4096}) {
    const int count = std::clamp(4000 / length, 3, 150);
    check(any_level, {1, length}, count);
    check(any_level, {length, 1}, count);
  }
  expect_covered(rule::all & ~rule::missable);
}

TEST_F(Property, SidesAroundEveryBoundary) {
  for (const int width : boundary_sides) {
    for (const int height : boundary_sides) {
      check(any_level, {height, width}, std::clamp(3000 / (height * width), 1, 21));
    }
  }
  expect_covered(rule::all);
}

TEST_F(Property, AnySize) {
  for (int left = trials(60); left > 0; --left) {
    const Size size = {random.between(1, 40), random.between(1, random.percent(70) ? 70 : 270)};
    check(usual_legend(), make(any_level, random, usual_legend(), size, random.between(1, 9)));
  }
  expect_covered(structural_and_won);
}

TEST_F(Property, LargeLevels) {
  for (const Maker maker : {stretched_tangle, rooms, cells, terrain}) {
    for (const Size size : {Size{256, 256}, {257, 300}}) {
      tally += expect_right(usual_legend(), make(maker, random, usual_legend(), size, trials(2)));
    }
  }
  expect_settled(tally);
}

TEST_F(Property, RotationsAndMirrors) {
  for (const Size size : {Size{4, 6}, {7, 17}, {16, 33}, {9, 65}}) {
    const Grids levels =
        make(any_level, random, usual_legend(), size, trials(8000 / (size.height * size.width)));
    check(usual_legend(), levels);
    const Legend legend(usual_legend());
    const std::vector<Verdict> upright = verdicts_of(legend, levels);
    for (int symmetry = 1; symmetry < 8; ++symmetry) {
      Grids images;
      for (const Grid& level : levels) images.push_back(turned(level, symmetry));
      check(usual_legend(), images);
      const std::vector<Verdict> verdicts = verdicts_of(legend, images);
      for (std::size_t i = 0; i < levels.size(); ++i) {
        const Rules decided = ~(upright[i].undecided | verdicts[i].undecided);
        ASSERT_EQ(verdicts[i].broken & decided, upright[i].broken & decided)
            << to_text(levels[i]) << symmetry;
      }
    }
  }
  expect_covered(rule::all & ~rule::missable);
}

TEST_F(Property, ManyZones) {
  const auto zones = [](const Grid& level) {
    const auto inside = [](Role role) {
      return role == Role::floor || role == Role::key || role == Role::start;
    };
    return std::ranges::max(label_regions(reference::Level::read(usual_legend(), level).value(), inside));
  };
  // The first sizes put the number of zones and gates on both sides of 32, 64 and 128.
  for (const Size size : {Size{7, 9}, {9, 13}, {11, 15}, {15, 17}}) check(cells, size, 150);
  for (const auto& [size, least] : {std::pair{Size{28, 31}, 64U}, {{53, 64}, 256U}, {{40, 90}, 256U}}) {
    const Grids levels = make(cells, random, usual_legend(), size, trials(40));
    for (const Grid& level : levels) ASSERT_GT(zones(level), least);
    check(usual_legend(), levels);
  }
  expect_covered(structural_and_won | rule::dead_end);
}

TEST_F(Property, RandomLegends) {
  for (int left = trials(200); left > 0; --left) {
    const LegendSpec legend = random_legend(random, random.between(1, 4));
    check(legend, make(tangle, random, legend, small_size(), 40));
    check(legend, make(any_level, random, legend, {random.between(5, 14), random.between(5, 34)}, 3));
  }
  expect_covered(rule::all);
}

TEST_F(Property, LegendsOfManyKinds) {
  for (int left = trials(8); left > 0; --left) {
    for (const int kinds : {31, 33, 40, 65, 100}) {
      const LegendSpec legend = random_legend(random, kinds);
      check(legend, make(tangle, random, legend, small_size(), 80));
    }
  }
  expect_covered(structural_and_won | rule::dead_end);
}

TEST_F(Property, AnyIds) {
  for (int left = trials(10); left > 0; --left) {
    // Runs that cross 127, 255, 0 and the edges of wider types, and values that differ only in high bits.
    for (const auto& [first, step] : {std::pair<std::int64_t, std::int64_t>{0, 1},
                                      {0, 6},
                                      {110, 1},
                                      {216, 1},
                                      {240, 1},
                                      {-20, 1},
                                      {1, 256},
                                      {65'520, 1},
                                      {-(std::int64_t{20} << 32), std::int64_t{1} << 32}}) {
      const LegendSpec legend = random_legend(random, 4);
      Grids levels = make(any_level, random, legend, {random.between(2, 7), random.between(2, 20)}, 20);
      std::vector<std::int64_t> ids(40);
      for (int i = 0; i < 40; ++i) ids[i] = first + i * step;
      const LegendSpec renumbered = renumber(random, legend, ids, levels);
      check(renumbered, levels);
    }
  }
  expect_covered(structural_and_won);
}

TEST_F(Property, UnlistedTilesTakeTheRoleOfOther) {
  for (int left = trials(3); left > 0; --left) {
    for (const auto& [character, tile] : usual_legend().tiles) {
      LegendSpec legend = usual_legend();
      legend.other = tile;
      Grids levels = make(tangle, random, legend, small_size(), 30);
      const std::int64_t unlisted = random.pick(std::array<std::int64_t, 5>{0, '?', 255, -1, 256 + '#'});
      for (Grid& level : levels) std::ranges::replace(level.values, std::int64_t{character}, unlisted);
      check(legend, levels);
    }
  }
  expect_covered(structural_and_won);
}

TEST_F(Property, InvalidLevelsAmidValidOnes) {
  for (const int width : boundary_sides) {
    for (const std::int64_t unknown : {0, int{'?'}, 128 + '.', 255, 256 + '.', '.' - 256, (1 << 16) + '#'}) {
      Grids levels = make(any_level, random, usual_legend(), {random.between(1, 9), width}, trials(9));
      for (Grid& level : levels) {
        const int at = random.pick(std::array{0, level.area() - 1, random.below(level.area())});
        if (random.percent(40)) level.values[at] = unknown;
      }
      check(usual_legend(), levels);
    }
  }
  expect_covered(structural_and_won);
}

}  // namespace
}  // namespace softlock::test
