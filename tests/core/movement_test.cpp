// Verdicts with links, ice, switches, other grids and the further kinds of key.
#include <gtest/gtest.h>

#include <array>
#include <string_view>

#include "host/runtime/backends.hpp"
#include "host/runtime/place_judge.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/mechanics.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

void expect_known(const Legend& legend, const Case& known) {
  const Stored stored = store_tiles(known.levels);
  for (const Rules rules : {rule::all, rule::defaults}) {
    expect_verdicts(legend, known.levels, stored.batch, known.expected, {.rules = rules, .threads = 1});
  }
}

TEST(MovementCases, Worked) { for_movement_cases(data_file("movement"), View::top, expect_known); }
TEST(MovementCases, Shared) { for_movement_cases(shared_file("movement"), View::top, expect_known); }

TEST(MovementCases, HeldKeysMayBeSpentBeforeADrop) {
  LegendSpec legend = usual_legend();
  legend.holds = {{"k", 2}, {"a", 1}, {"gem", 2}};
  Grids levels = {from_rows({".k#.a##.L.k", "K########K#", "k.A.*>kJ.k.", "K#####K####", "S##.*#.*K.#"})};
  add_ballast(legend, levels, false);
  EXPECT_NE(expect_right(legend, levels).seen_broken & rule::missable, 0U);
}

class Moving : public testing::Test {
 protected:
  void check(Mechanics mechanics, const Movement& grid, int scale, std::uint32_t budget = default_budget) {
    for_levels_with(random, mechanics, grid, scale, [&](const LegendSpec& legend, const Grids& levels) {
      tally += expect_right(legend, levels, budget);
    });
  }

  /// Half of the rounds are on the square grid.
  void check_alone(Mechanics mechanics) {
    for (int left = trials(4); left > 0; --left)
      check(mechanics, left % 2 == 0 ? Movement{} : any_grid(), 24);
    expect_covered(rule::all);
  }

  void check_with_ballast(LegendSpec legend, Grids levels) {
    if (random.percent(75)) add_ballast(legend, levels, random.percent(50));
    tally += expect_right(legend, levels);
  }

  /// The test has shown something about these rules only if it has seen each go both ways.
  void expect_covered(Rules rules) {
    expect_settled(tally);
    if (HasFailure() || trials(100) < 100) return;
    EXPECT_EQ(names_of(rules & ~(tally.seen_broken & tally.seen_held)), "-")
        << "not seen both broken and held";
  }

  Movement any_grid() { return random.pick(all_grids()); }
  Mechanics any_of(Mechanics mechanics) { return static_cast<Mechanics>(random.bits()) & mechanics; }

  Random random = test_random();
  Tally tally;
};

constexpr Rules plays = rule::unwinnable | rule::dead_end | rule::missable;

TEST_F(Moving, KeyCounts) { check_alone(mechanic::key_counts); }
TEST_F(Moving, HeldKeys) { check_alone(mechanic::held_keys); }
TEST_F(Moving, MasterKeys) { check_alone(mechanic::master_keys); }
TEST_F(Moving, Stairs) { check_alone(mechanic::stairs); }
TEST_F(Moving, Teleports) { check_alone(mechanic::teleports); }
TEST_F(Moving, DeadlyTiles) { check_alone(mechanic::deadly); }
TEST_F(Moving, Ice) { check_alone(mechanic::ice); }
TEST_F(Moving, Switches) { check_alone(mechanic::switches); }

TEST_F(Moving, EachGridAlone) {
  for (int left = trials(1); left > 0; --left) {
    for (const Movement& grid : all_grids()) check(0, grid, 16);
  }
  expect_covered(rule::all);
}

TEST_F(Moving, EachGridWithEverything) {
  for (int left = trials(1); left > 0; --left) {
    for (const Movement& grid : all_grids()) check(mechanic::all, grid, 16);
  }
  expect_covered(rule::all);
}

TEST_F(Moving, Mixtures) {
  for (int left = trials(14); left > 0; --left) check(any_of(mechanic::all), any_grid(), 16);
  expect_covered(rule::all);
}

TEST_F(Moving, MixturesInLargeGraphs) {
  for (int left = trials(6); left > 0; --left) {
    for_levels_with(
        random, any_of(mechanic::all), any_grid(), 8,
        [&](const LegendSpec& legend, const Grids& levels) { check_with_ballast(legend, levels); });
  }
  expect_covered(plays);
}

TEST_F(Moving, WrapsOfOneAndTwoTiles) {
  for (const Movement& grid : all_grids()) {
    if (grid.wrap == Movement::Wrap::none) continue;
    for (const Size size : {Size{1, 1}, {1, 2}, {2, 1}, {2, 2}, {1, 5}, {5, 1}, {2, 4}, {4, 2}}) {
      for (int left = trials(1); left > 0; --left) {
        const LegendSpec legend = with_mechanics(random, usual_legend(), any_of(mechanic::all), grid);
        tally +=
            expect_right(legend, make_strewn(tangle, random, legend, size, 6 * size.height * size.width));
      }
    }
  }
  expect_covered(rule::all & ~rule::missable);
}

TEST_F(Moving, WhatASmallBudgetDecidesIsRight) {
  for (int left = trials(6); left > 0; --left)
    check(any_of(mechanic::all), any_grid(), 16, random.between(1, 12));
  EXPECT_GT(tally.undecided, 0) << "the budget seems to have no effect";
}

TEST_F(Moving, ManySmallDoorsWithFurtherKeys) {
  for (int left = trials(30); left > 0; --left) {
    const Mechanics keys =
        any_of(mechanic::keys) |
        random.pick(std::array{mechanic::key_counts, mechanic::held_keys, mechanic::master_keys});
    const LegendSpec legend = with_mechanics(random, usual_legend(), keys);
    const Size size = random.pick(std::array{Size{5, 11}, Size{7, 8}, Size{7, 11}});
    check_with_ballast(legend, make_strewn(vaults, random, legend, size, 8));
  }
  expect_covered(plays);
}

TEST_F(Moving, ManySmallDoorsWithEverything) {
  for (int left = trials(24); left > 0; --left) {
    const Movement grid = random.percent(70) ? Movement{} : any_grid();
    const LegendSpec legend = with_mechanics(random, usual_legend(), any_of(mechanic::all), grid);
    check_with_ballast(legend, make_strewn(vaults, random, legend, {random.between(5, 7), 8}, 8, 4));
  }
  expect_covered(rule::unwinnable | rule::dead_end);
}

TEST_F(Moving, CollapsingTilesBesideIceBlocksAndDeadlyTiles) {
  for (int left = trials(30); left > 0; --left) {
    const Mechanics mechanics =
        any_of(mechanic::all) |
        random.pick(std::array{mechanic::ice, mechanic::switches, mechanic::ice | mechanic::deadly});
    const LegendSpec legend =
        with_mechanics(random, usual_legend(), mechanics, random.percent(60) ? Movement{} : any_grid());
    Grids levels = make(rooms, random, legend, {random.between(3, 6), random.between(4, 7)}, 10);
    for (Grid& level : levels) {
      for (int tries = random.between(2, 6); tries > 0; --tries) {
        std::int64_t& value = level.values[random.below(level.area())];
        if (value == '.' || value == '#') value = '~';
      }
      strew(random, legend, level);
    }
    check_with_ballast(legend, levels);
  }
  expect_covered(rule::unwinnable | rule::dead_end);
}

TEST_F(Moving, LargeLevels) {
  for (int left = trials(3); left > 0; --left) {
    for (const Maker maker : {stretched_tangle, rooms, cells, terrain}) {
      const LegendSpec legend = with_mechanics(random, usual_legend(), any_of(mechanic::all), any_grid());
      const Size size = {random.between(28, 40), random.between(31, 70)};
      tally += expect_right(legend, make_strewn(maker, random, legend, size, 2, random.between(1, 8)));
    }
  }
  expect_settled(tally);
}

detail::Job job_for(const Legend& legend, const TileBatch& batch, const Options& options) {
  return {{&batch, nullptr, nullptr, batch.shape},
          &legend.compiled(),
          options.rules,
          options.budget,
          detail::Grid::of(batch.shape.height, batch.shape.width, legend.spec().movement)};
}

/// The verdicts of the judge that knows every rule of movement, and takes no short cut for the plays.
std::vector<Verdict> verdicts_by_places(const Legend& legend, const Batch& batch, const Options& options) {
  detail::PlaceJudge judge(*detail::choose_backend("auto").pipeline);
  detail::Scratch scratch;
  std::vector<Verdict> verdicts;
  for (std::size_t i = 0; i < shape_of(batch).count; ++i) {
    const auto level = std::get<TileBatch>(slice(batch, i, 1));
    verdicts.push_back(judge.judge_tiles(job_for(legend, level, options), scratch));
  }
  return verdicts;
}

/// For levels that are too many or too large for the reference.
class ShortCuts : public Moving {
 protected:
  void compare(const Legend& legend, const Grids& levels, const Options& options) {
    const Stored stored = store_tiles(levels);
    const std::vector<Verdict> by_places = verdicts_by_places(legend, stored.batch, options);
    const std::vector<Verdict> verdicts = verdicts_of(legend, levels, options);
    expect_verdicts(legend, levels, stored.batch, verdicts, options);
    for (std::size_t i = 0; i < levels.size() && !HasFailure(); ++i) {
      const Rules decided = options.rules & ~(verdicts[i].undecided | by_places[i].undecided);
      EXPECT_EQ(names_of(verdicts[i].broken & decided), names_of(by_places[i].broken & decided))
          << to_text(levels[i]) << describe(legend.spec(), levels[i]);
      const bool lost_ground = (verdicts[i].undecided & ~by_places[i].undecided) != 0;
      tally += {1, 0, lost_ground ? 1 : 0, verdicts[i].broken & decided, ~verdicts[i].broken & decided};
    }
  }
};

// Thin ice thaws, and most of a few blocks are idle.
TEST_F(ShortCuts, AgreeWithPlaces) {
  for (int left = trials(40); left > 0; --left) {
    const Mechanics mechanics =
        any_of(mechanic::all) | random.pick(std::array{mechanic::ice, mechanic::switches, 0U});
    const Legend legend(
        with_mechanics(random, usual_legend(), mechanics, random.percent(75) ? Movement{} : any_grid()));
    const Size size = {random.between(5, 20), random.pick(std::array{7, 11, 15, 16, 17, 31, 32, 33, 58, 70})};
    const Maker maker = random.pick(std::array{rooms, rooms, stretched_tangle, terrain});
    const int thinning = random.pick(std::array{1, 3, 10, 30});
    compare(legend, make_strewn(maker, random, legend.spec(), size, 24, thinning),
            {.rules = rule::all, .budget = 2000, .threads = 1});
  }
  expect_covered(rule::all & ~rule::missable);
}

/// Puts each of `tiles` on some tile of every level that has one of the values `old`, if it finds one.
void sprinkle(Random& random, Grids& levels, std::string_view tiles, std::string_view old) {
  for (Grid& level : levels) {
    for (const char tile : tiles) {
      for (int tries = 0; tries < 100; ++tries) {
        std::int64_t& value = level.values[random.below(level.area())];
        if (old.find(static_cast<char>(value)) == std::string_view::npos) continue;
        value = tile;
        break;
      }
    }
  }
}

// Such blocks often have a known BlockEffect.
TEST_F(ShortCuts, AgreeWithPlacesOnBlocksThatAreAlike) {
  for (int left = trials(30); left > 0; --left) {
    LegendSpec spec = with_mechanics(random, usual_legend(), mechanic::switches | mechanic::stairs);
    spec.tiles['?'] = {Role::block_switch, "two"};
    spec.tiles['['] = {Role::raised, "two"};
    const Legend legend(spec);
    const Size size = {random.between(2, 11), random.between(7, 15)};
    Grids levels =
        make(random.pick(std::array{rooms, rooms, stretched_tangle}), random, legend.spec(), size, 100);
    sprinkle(random, levels, random.pick(std::array{"(", ")", "((", "))", "()", "(["}),
             random.percent(50) ? "." : "^>v<~ABK");
    sprinkle(random, levels, random.pick(std::array{"!", "!", "!!", "!11", "!~", "!?"}), ".");
    compare(legend, levels, {.rules = rule::all, .budget = 2000, .threads = 1});
  }
  expect_covered(plays);
}

TEST_F(ShortCuts, AgreeWithPlacesWhereGatesMeetAtCorners) {
  for (int left = trials(30); left > 0; --left) {
    const Movement grid = random.percent(30) ? Movement{Movement::Grid::diagonal} : any_grid();
    const Legend legend(with_mechanics(random, usual_legend(), 0, grid));
    Grids levels = make(rooms, random, legend.spec(), {random.between(6, 11), random.between(7, 15)}, 100);
    sprinkle(random, levels, random.pick(std::array{"~", "~~", "~K", "~A"}), ".#");
    compare(legend, levels, {.rules = rule::all, .budget = 2000, .threads = 1});
  }
  expect_covered(plays);
}

// The first three levels have too many sites, nodes and steps for a StateGraph.
TEST_F(ShortCuts, GiveWayOnLargeGraphs) {
  const Legend legend(with_mechanics(random, usual_legend(), mechanic::ice));
  constexpr int side = 150;
  const auto frozen = [&](int percent, int keys) {
    Grid level = {side, side, std::vector<std::int64_t>(side * side, '_')};
    for (std::int64_t& value : level.values)
      value = random.percent(percent) ? value : random.pick(std::array{'.', '#'});
    for (int left = keys; left > 0; --left) level.values[random.below(level.area())] = 'a';
    level.values[side * side / 2 + side / 2] = 'S';
    level.values.back() = 'G';
    return level;
  };
  const Grids levels = {frozen(90, 1200), frozen(90, 400), frozen(70, 0), frozen(100, 1)};
  const Options options = {.rules = rule::unwinnable | rule::start | rule::goal, .threads = 1};
  const Stored stored = store_tiles(levels);
  detail::Scratch scratch;
  std::array<Verdict, 4> verdicts;
  detail::choose_backend("auto").pipeline->check(job_for(legend, std::get<TileBatch>(stored.batch), options),
                                                 scratch, verdicts.data());
  for (std::size_t i = 0; i < levels.size(); ++i)
    EXPECT_EQ(verdicts[i].status, i < 3 ? Status::deferred : Status::judged) << i;
  compare(legend, levels, options);
  expect_settled(tally);
}

}  // namespace
}  // namespace softlock::test
