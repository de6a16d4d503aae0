#include <cmath>
#include <fstream>

#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"
#include "tests/reference/judge.hpp"
#include "tests/support/cases.hpp"

namespace softlock::test {
namespace {

bool in_zone(Role role) {
  return role == Role::floor || role == Role::start || role == Role::key || role == Role::stairs ||
         role == Role::arrival || role == Role::block_switch;
}

class Measure : public testing::Test {
 protected:
  void expect_right(const LegendSpec& legend, const Grids& levels, std::uint32_t budget = default_budget) {
    const Stacked stacked(levels);
    std::vector<std::vector<Metrics>> results;
    std::vector<std::vector<Metrics>> only_steps;  // These searches stop at the first win.
    for (const Backend& backend : backends()) {
      if (!backend.available) continue;
      Validator validator(Legend(legend), {.budget = budget, .backend = std::string(backend.name)});
      results.push_back(validator.measure(stacked.batch()));
      only_steps.push_back(validator.measure(stacked.batch(), metric::steps));
    }
    for (std::size_t i = 0; i < levels.size() && !HasFailure(); ++i) {
      const reference::Level level = reference::Level::read(legend, levels[i]).value();
      const std::optional<reference::Measures> truth = measure(level, most_positions);
      if (!truth) continue;
      SCOPED_TRACE("\n" + to_text(levels[i]) + describe(legend, levels[i]));
      for (const std::vector<Metrics>& metrics : results) {
        EXPECT_EQ(metrics[i].undecided, results[0][i].undecided);
        expect_right(level, *truth, metrics[i]);
      }
      for (const std::vector<Metrics>& metrics : only_steps) {
        EXPECT_EQ(metrics[i].steps, results[0][i].steps);
        EXPECT_EQ(metrics[i].undecided, results[0][i].undecided & metric::steps);
        EXPECT_TRUE(std::isnan(metrics[i].progress));
      }
      undecided |= results[0][i].undecided;
      wins += results[0][i].steps != no_steps ? 1 : 0;
    }
  }

  static void expect_right(const reference::Level& level, const reference::Measures& truth,
                           const Metrics& metrics) {
    EXPECT_EQ(metrics.regions, truth.regions);
    EXPECT_EQ(metrics.zones, std::ranges::max(label_regions(level, in_zone)));
    EXPECT_EQ(metrics.steps,
              (metrics.undecided & metric::steps) != 0 ? no_steps : truth.steps.value_or(no_steps));
    if ((metrics.undecided & metric::progress) != 0) {
      EXPECT_TRUE(std::isnan(metrics.progress));
    } else {
      EXPECT_EQ(metrics.progress, truth.progress);
    }
  }

  Random random = test_random();
  std::uint32_t undecided = 0;
  int wins = 0;
};

TEST_F(Measure, RandomLevelsAgreeWithTheReference) {
  for_random_levels(random, 60,
                    [&](const LegendSpec& legend, const Grids& levels) { expect_right(legend, levels); });
  EXPECT_EQ(undecided, 0U);
  EXPECT_GT(wins, 0);
}

TEST_F(Measure, ASmallBudgetGivesUndecidedAndNeverAWrongValue) {
  for_random_levels(random, 20, [&](const LegendSpec& legend, const Grids& levels) {
    expect_right(legend, levels, random.between(1, 6));
  });
  EXPECT_EQ(undecided, metric::steps | metric::progress);
}

TEST_F(Measure, OtherWaysToMoveAgreeWithTheReference) {
  for_moving_levels(random, 6,
                    [&](const LegendSpec& legend, const Grids& levels) { expect_right(legend, levels); });
  EXPECT_EQ(undecided, 0U);
  EXPECT_GT(wins, 0);
}

TEST_F(Measure, OtherWaysToMoveOnASmallBudget) {
  for_moving_levels(random, 3, [&](const LegendSpec& legend, const Grids& levels) {
    expect_right(legend, levels, random.between(1, 6));
  });
  EXPECT_NE(undecided, 0U);
}

void expect_known_steps(const Legend& legend, const Case& known) {
  const Stacked stacked(known.levels);
  for (const Backend& backend : backends()) {
    if (!backend.available) continue;
    const std::vector<Metrics> metrics =
        Validator(legend, {.backend = std::string(backend.name)}).measure(stacked.batch());
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      ASSERT_EQ(metrics[i].undecided, 0U) << backend.name << '\n' << to_text(known.levels[i]);
      ASSERT_EQ(metrics[i].steps, known.steps.at(i)) << backend.name << '\n' << to_text(known.levels[i]);
    }
  }
}

TEST_F(Measure, WorkedMovementCasesGetTheirSteps) {
  for_movement_cases(data_file("movement"), View::top, expect_known_steps);
}

TEST_F(Measure, SharedMovementCasesGetTheirSteps) {
  for_movement_cases(shared_file("movement"), View::top, expect_known_steps);
}

TEST_F(Measure, OneKindOfKeyInNarrowShapes) {
  for (const Size size :
       {Size{1, 1}, {1, 63}, {1, 64}, {2, 63}, {128, 1}, {64, 2}, {8, 8}, {7, 11}, {8, 16}, {3, 43}}) {
    Grids levels(trials(70), filled(size, '.'));
    for (Grid& level : levels) {
      for (std::int64_t& value : level.values) {
        if (random.percent(25)) value = random.pick(std::u32string_view(U"########^>v<aAAHG"));
      }
      level.values[random.below(level.area())] = 'S';
    }
    expect_right(usual_legend(), levels);
  }
  EXPECT_GT(wins, 0);
}

/// Levels with up to three keys, in narrow ways, where the order of the keys and a collapsing tile matter.
Grids with_few_keys(Random& random, Size size, int count) {
  constexpr std::u32string_view missions[] = {U"G",     U"aAG",  U"aH",    U"aaAH",    U"abABG",
                                              U"abXYH", U"**TZ", U"***TZ", U"abcABCG", U"ab*BZAH"};
  const std::u32string_view mission = random.pick(missions);
  Grids levels(count, filled(size, '.'));
  for (Grid& level : levels) {
    const int walls = random.between(5, 30);
    for (std::int64_t& value : level.values) value = random.percent(walls) ? '#' : '.';
    const auto put = [&](char32_t tile) { level.values[random.below(level.area())] = tile; };
    for (int i = random.below(5); i > 0; --i) put(random.pick(std::u32string_view(U"~~~~~~^>v<AG")));
    for (const char32_t tile : random.percent(90) ? mission : random.pick(missions)) put(tile);
    put('S');
  }
  return levels;
}

TEST_F(Measure, BatchesWithFewKeysAgreeWithTheReference) {
  for (int round = 0; round < trials(12); ++round) {
    for (const Size size : {Size{2, 7}, {3, 5}, {6, 3}})
      expect_right(usual_legend(), with_few_keys(random, size, 70), round % 4 == 0 ? 4 : default_budget);
  }
  for (const Size size : {Size{16, 16}, {13, 15}, {32, 4}, {3, 17}, {4, 32}, {31, 31}})
    expect_right(usual_legend(), with_few_keys(random, size, 20));
  EXPECT_GT(wins, 0);
}

/// A level on its own is searched world by world. That is quick, so this can try far more than the reference.
TEST_F(Measure, ALevelHasTheSameStepsInABatchAsOnItsOwn) {
  for (int round = 0; round < trials(150); ++round) {
    const Grids levels = with_few_keys(random, {random.between(2, 5), random.between(3, 8)}, 128);
    const Stacked stacked(levels);
    Validator validator(Legend(usual_legend()), {.threads = 1});
    const std::vector<Metrics> together = validator.measure(stacked.batch(), metric::steps);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      ASSERT_EQ(together[i].steps, validator.measure(slice(stacked.batch(), i, 1), metric::steps)[0].steps)
          << to_text(levels[i]);
    }
  }
}

TEST_F(Measure, LevelsOfSeveralBlocksAgreeWithTheReference) {
  for (const Maker maker : {stretched_tangle, rooms}) {
    for (const Size size : {Size{31, 32}, {20, 64}, {9, 140}, {131, 8}, {67, 66}})
      expect_right(usual_legend(), make(maker, random, usual_legend(), size, trials(4)));
  }
  EXPECT_EQ(undecided, 0U);
}

TEST_F(Measure, GemsAreFetchedInTheBestOrder) {
  Grids levels(trials(40), filled({6, 7}, '.'));
  for (Grid& level : levels) {
    for (const char32_t tile : std::u32string_view(U"#####>^v~******ZS"))
      level.values[random.below(level.area())] = tile;
  }
  expect_right(usual_legend(), levels);
  EXPECT_EQ(undecided, 0U);
  EXPECT_GT(wins, 0);
}

TEST_F(Measure, GemsBehindSmallDoorsAreFetchedInTheBestOrder) {
  Grids levels(trials(60), from_rows({"....#.#", "....K.#", "#K#K###", "..#..K.", "..K..#."}));
  for (Grid& level : levels) {
    for (const char32_t tile : std::u32string_view(U"#~>kkkk****ZS")) {
      std::int64_t& value = level.values[random.below(level.area())];
      if (value == '.' || tile == 'S' || tile == 'Z') value = tile;
    }
  }
  expect_right(usual_legend(), levels, 12);  // Too few worlds for the wave, so that A* is asked.
  expect_right(usual_legend(), levels, 100);
  EXPECT_GT(wins, 0);
}

TEST_F(Measure, ElevenGemsAndEightKeysAreDecided) {
  const Legend legend = parse_legend(R"(spent = ["r", "b", "y"]
    [tiles]
    "#" = "wall"
    "." = "floor"
    S = "start"
    E = "goal"
    "*" = { key = "gem" }
    X = { door = { gem = "all" } }
    r = { key = "r" }
    b = { key = "b" }
    y = { key = "y" }
    h = { key = "h" }
    R = { door = { r = 1 } }
    B = { door = { b = 1 } }
    Y = { door = { y = 1 } }
    H = { door = { h = 1 } })");
  const Grid level = from_rows({"#*..#..#..*#.#E", "#...B..R...#.#X", "#y..#.b#..y#.#.", "#####..#####H#.",
                                "*...R...r..*...", "....#.......###", "#####..S....B.*", "*.h.Y...*...#..",
                                "....#r.....b###", "######Y##H#####", "*.....*#...*...", "#######.h......",
                                "..*.....#######", "###############"});
  const Metrics metrics = Validator(legend).measure(batch_of(level), metric::steps)[0];
  EXPECT_EQ(metrics.undecided, 0U);
  EXPECT_EQ(metrics.steps, 133);  // By a plain search, of five million positions.
}

TEST_F(Measure, AnInvalidLevelHasNoneAndSparesItsBatch) {
  for (const int width : {4, 200}) {
    Grids levels(2, filled({1, width}, '.'));
    for (Grid& level : levels) level.values[0] = 'S', level.values[3] = 'G';
    levels[0].values[1] = '?';
    const std::vector<Metrics> metrics = Validator().measure(Stacked(levels).batch());
    EXPECT_EQ(metrics[0].regions + metrics[0].zones + metrics[0].undecided, 0U);
    EXPECT_EQ(metrics[0].steps, no_steps);
    EXPECT_TRUE(std::isnan(metrics[0].progress));
    EXPECT_EQ(metrics[1].steps, 3);
  }
}

TEST_F(Measure, ZeldaLevelsGetTheOutsideAnswers) {
  std::ifstream answers(shared_file("cases/pcgrl-zelda-7x11.csv"));
  if (!answers) GTEST_SKIP() << "the shared cases are absent";
  const Legend legend = load_legend("pcgrl-zelda");
  const Stacked levels(read_levels(shared_file("cases/pcgrl-zelda-7x11.npy"), legend).at(0));
  const std::vector<Metrics> metrics = Validator(legend, {.threads = 3}).measure(levels.batch());
  std::string line;
  std::getline(answers, line);
  int rows = 0;
  for (; answers >> line; ++rows) {
    const std::size_t level = std::stoul(line);
    const bool won = metrics.at(level).steps != no_steps;
    ASSERT_EQ(line, std::to_string(level) + (won ? ",1," : ",0,") + std::to_string(metrics[level].regions) +
                        "," + (won ? std::to_string(metrics[level].steps) : ""));
  }
  EXPECT_GT(rows, 18'000);
}

}  // namespace
}  // namespace softlock::test
