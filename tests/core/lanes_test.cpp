// The lane judge, which settles small levels without using the budget.
#include "tests/support/lanes.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "softlock/generate.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"

namespace softlock::test {
namespace {

TEST(Lanes, AgreeWithTheGeneralSearch) {
  Random random = test_random();
  for (const Subject& subject : subjects()) {
    for (int left = trials(150); left > 0 && subject.name != "cuda"; --left)
      ASSERT_EQ(try_lanes(random, random.between(1, 300), subject.name).difference, "") << subject.name;
  }
}

// The general search settles next to nothing in one state, so what is undecided then is what the lanes left.
TEST(Lanes, SettleNearlyAllGeneratedLevels) {
  Validator validator({}, {.budget = 1});
  for (const char* family : {"dungeon", "cave", "maze", "noise"}) {
    for (const std::size_t side : {11, 32, 64}) {
      const Shape shape = {500, side, side};
      std::vector<std::uint8_t> tiles(shape.count * shape.area());
      generate({.family = family, .height = side, .width = side, .seed = 9}, 0, tiles);
      const auto verdicts = validator.check(TileBatch::of(tiles.data(), shape));
      EXPECT_GE(std::ranges::count(verdicts, 0U, &Verdict::undecided), 495) << family << ' ' << side;
    }
  }
}

TEST(Lanes, SettleEveryKindOfLockAndGatesThatTouch) {
  for (const Grid& level : {from_rows({"Sa>bX.Y>*.*TZ"}), from_rows({"Skk>L~kK>kJ"}), from_rows({"Sk>KK~G"}),
                            from_rows({"*S*>TG", "*#####"}), from_rows({"kSk>KK", "####KK", "####GL"}),
                            from_rows({"aS~AG", "#.~##"})}) {
    const Verdict verdict = verdicts_of(Legend(usual_legend()), {level}, {.budget = 1}).front();
    EXPECT_EQ(verdict.undecided, 0U) << to_text(level);
    expect_right(usual_legend(), {level}, 1);
  }
}

// In each, the way on lies past a drop or a crossing, and the key may or may not be left behind.
TEST(Lanes, TellTrapsFromSafeLandings) {
  for (const Grid& level :
       {from_rows({"S>a.AG"}), from_rows({"aS>.AG"}), from_rows({"aS>~AG"}), from_rows({"aS>A~G"}),
        from_rows({"kS>.K.k.KG"}), from_rows({"S>k.K.k.KG"}), from_rows({"aS>.AG", "#..<##"}),
        from_rows({"aS~.AG", "#.A.##"}), from_rows({"k.S>.KG", "#K#####"})}) {
    EXPECT_EQ(verdicts_of(Legend(usual_legend()), {level}, {.budget = 1}).front().undecided, 0U)
        << to_text(level);
    expect_right(usual_legend(), Grids(2, level), 1);
  }
}

// Labels of 32 bits are renumbered to fit the lanes.
TEST(Lanes, SettleAHugeLevelWithFewSites) {
  Grid level = filled({700, 700}, '.');
  for (int y = 0; y < level.height; ++y) level.at(y, 300) = level.at(y, 600) = '#';
  level.at(699, 0) = 'S';
  level.at(5, 5) = 'a';
  level.at(650, 300) = '>';
  level.at(690, 600) = 'A';
  level.at(690, 601) = 'G';
  EXPECT_EQ(verdicts_of(Legend(), {level}, {.budget = 1}).front(), Verdict{rule::missable});
}

}  // namespace
}  // namespace softlock::test
