// Every witness is replayed in the reference.
#include "host/render/causes.hpp"
#include "host/render/fix.hpp"
#include "tests/explain/played.hpp"
#include "tests/support/cases.hpp"

namespace softlock::test {
namespace {

using reference::Game;

class Witness : public testing::Test {
 protected:
  void expect_right(const LegendSpec& legend, const Grids& levels, std::uint32_t budget = default_budget) {
    Validator validator(Legend(legend), {.rules = rule::all, .budget = budget});
    const std::vector<Verdict> verdicts = validator.check(Stacked(levels).batch());
    for (std::size_t i = 0; i < levels.size() && !HasFailure(); ++i) {
      SCOPED_TRACE("budget " + std::to_string(budget) + "\n" + to_text(levels[i]) +
                   describe(legend, levels[i]));
      Explanation why;
      const bool is_drawn = i % 16 == 0;  // Only these pay for a fix.
      ASSERT_NO_THROW(why = is_drawn ? explain(validator, batch_of(levels[i]))
                                     : detail::explain_verdict(validator, batch_of(levels[i]), {}));
      ASSERT_EQ(why.verdict, verdicts[i]);
      expect_a_cause_for_each_rule(why);
      const reference::Level level = reference::Level::read(legend, levels[i]).value();
      Game game(level);
      if (why.start && why.verdict.broken != 0 && i % 4 == 0) expect_reach(game, why);
      if (why.win) expect_win(game, why);
      if (why.dead_end) expect_dead_end(game, why);
      const Rules against_a_win = rule::start | rule::goal | rule::unwinnable;
      if ((why.verdict.undecided & rule::unwinnable) == 0) {
        EXPECT_EQ(why.win.has_value(), (why.verdict.broken & against_a_win) == 0);
      }
      EXPECT_EQ(why.dead_end.has_value(), (why.verdict.broken & (rule::dead_end | rule::missable)) != 0);
      if (why.fix) {
        const Explanation fixed = draw::with_fix_made(why);
        const auto codes = TileBatch::of(fixed.tiles.data(), {1, why.height, why.width}, Alphabet::codes);
        EXPECT_TRUE(validator.check(codes).front().passed()) << to_text(why);
      }
      if (is_drawn) {
        EXPECT_FALSE(to_text(why).empty() || to_svg(why).empty() || to_json(why).empty());
      }
    }
  }

  void expect_a_cause_for_each_rule(const Explanation& why) {
    Rules explained = 0;
    for (const Cause& cause : why.causes) {
      explained += cause.rule;
      kinds.insert(cause.kind);
      if (cause.same_as != 0) {
        const auto told = std::ranges::find(why.causes, cause.same_as, &Cause::rule);
        EXPECT_TRUE(told != why.causes.end() && told->same_as == 0) << cause.sentence;
      }
      for (const Place place : cause.places) {
        ASSERT_TRUE(place.row < why.height && place.column < why.width) << cause.sentence;
        EXPECT_NE(why.tiles[place.row * why.width + place.column], 0) << cause.sentence;
      }
    }
    EXPECT_EQ(explained, why.verdict.broken);
  }

  static std::vector<int> tiles_of(const Explanation& why, const std::vector<Place>& places) {
    std::vector<int> tiles;
    tiles.reserve(places.size());
    for (const Place place : places) tiles.push_back(static_cast<int>(place.row * why.width + place.column));
    return tiles;
  }

  static void expect_reach(Game& game, const Explanation& why) {
    const auto future = explore(game, game.start(), most_positions);
    if (future && (why.metrics.undecided & metric::progress) == 0) {
      EXPECT_EQ(tiles_of(why, why.reached), future->entered);
    }
  }

  static void expect_win(Game& game, const Explanation& why) {
    const auto positions = replay(game, *why.win, tiles_of(why, why.win_path));
    ASSERT_TRUE(positions) << *why.win;
    EXPECT_TRUE(game.won(positions->back().front())) << *why.win;
    if ((why.metrics.undecided & metric::steps) == 0) {
      EXPECT_EQ(std::ssize(*why.win), why.metrics.steps);
    }
  }

  // Seen from above, moves and a path leave no doubt about the position.
  static void expect_dead_end(Game& game, const Explanation& why) {
    const DeadEnd& dead_end = *why.dead_end;
    SCOPED_TRACE(dead_end.moves);
    const std::vector<int> path = tiles_of(why, dead_end.path);
    const auto positions = replay(game, dead_end.moves, path);
    ASSERT_TRUE(positions && positions->size() > 1);
    if (const auto after = explore(game, positions->back().front(), most_positions)) {
      EXPECT_FALSE(after->steps);
      std::vector<int> trapped = tiles_of(why, dead_end.trapped);
      std::ranges::sort(trapped);
      EXPECT_TRUE(dead_end.exact ? trapped == after->entered
                                 : std::ranges::includes(trapped, after->entered));
    }
    const auto before = explore(game, positions->end()[-2].front(), most_positions);
    if (before && dead_end.exact) {
      EXPECT_TRUE(before->steps);
    }
    if ((why.verdict.broken & rule::dead_end) == 0) return;

    // A player who takes every free key before each of the same steps ends with nothing more.
    EXPECT_EQ(replay(game, dead_end.moves, path, reference::Player::thorough).value().back(),
              positions->back());
  }

  Random random = test_random();
  std::set<std::string> kinds;
};

TEST_F(Witness, RandomLevels) {
  for_random_levels(random, 80,
                    [&](const LegendSpec& legend, const Grids& levels) { expect_right(legend, levels); });
  if (HasFailure() || trials(100) < 100) return;
  for (const char* kind :
       {"drop", "collapse", "wasted-key", "key-left-behind", "key-past-drop", "wrong-way"}) {
    EXPECT_TRUE(kinds.contains(kind)) << kind;
  }
}

TEST_F(Witness, SmallBudgets) {
  for_random_levels(random, 40, [&](const LegendSpec& legend, const Grids& levels) {
    expect_right(legend, levels, random.between(1, 8));
  });
}

TEST_F(Witness, OtherWaysToMove) {
  for_moving_levels(random, 6,
                    [&](const LegendSpec& legend, const Grids& levels) { expect_right(legend, levels); });
}

TEST_F(Witness, OtherWaysToMoveOnSmallBudgets) {
  for_moving_levels(random, 3, [&](const LegendSpec& legend, const Grids& levels) {
    expect_right(legend, levels, random.between(1, 8));
  });
}

TEST_F(Witness, WorkedMovementCases) {
  for_movement_cases(data_file("movement"), View::top, [&](const Legend& legend, const Case& known) {
    expect_right(legend.spec(), known.levels);
  });
}

TEST_F(Witness, SharedMovementCases) {
  for_movement_cases(shared_file("movement"), View::top, [&](const Legend& legend, const Case& known) {
    if (random.percent(trials(10))) expect_right(legend.spec(), known.levels);
  });
}

TEST_F(Witness, AHugeLevel) {
  Grid level = huge_level(random);
  level.at(0, 500) = '^';
  const Explanation why = explain(Validator(Legend(usual_legend())), batch_of(level));
  EXPECT_EQ(why.verdict.broken, rule::dead_end);
  EXPECT_EQ(why.metrics.undecided, metric::steps);
  ASSERT_TRUE(why.win && why.dead_end);
  EXPECT_EQ(why.dead_end->trapped, (std::vector<Place>{{0, 500}}));

  const reference::Level tiles = reference::Level::read(usual_legend(), level).value();
  Game game(tiles);
  expect_win(game, why);
  const reference::Position end = replay(game, why.dead_end->moves).value().back().front();
  EXPECT_EQ(game.tile(end), 500);
  EXPECT_EQ(game.used(end.world).size(), 500U);
}

}  // namespace
}  // namespace softlock::test
