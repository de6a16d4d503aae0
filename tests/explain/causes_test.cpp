#include <gmock/gmock.h>
#include <bit>

#include "softlock/explain.hpp"
#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"

namespace softlock::test {
namespace {

struct Example {
  Grid level;
  Rules rule;
  std::string kind;
  std::vector<Place> places;
};

TEST(Causes, EachKindNamesTheRightTiles) {
  const std::vector<Example> examples = {
      {from_rows({"..G"}), rule::start, "no-start", {}},
      {from_rows({"S.SG"}), rule::start, "many-starts", {{0, 0}, {0, 2}}},
      {from_rows({"S.."}), rule::goal, "no-goal", {}},
      {from_rows({"GA.S>.a"}), rule::downstream, "key-past-drop", {{0, 6}, {0, 1}, {0, 4}}},
      {from_rows({"GA.S~.a"}), rule::downstream, "key-past-collapse", {{0, 6}, {0, 1}, {0, 4}}},
      {from_rows({"GA.S>.a"}), rule::unwinnable, "key-past-drop", {{0, 1}, {0, 6}, {0, 4}}},
      {from_rows({"GA.S~.a"}), rule::unwinnable, "crossed-twice", {{0, 4}}},
      {from_rows({"S#G"}), rule::unwinnable, "walled-off", {{0, 2}, {0, 0}}},
      {from_rows({"S.<.G"}), rule::unwinnable, "wrong-way", {{0, 4}, {0, 2}}},
      {from_rows({"S.A.aG"}), rule::unwinnable, "key-behind-own-door", {{0, 4}, {0, 2}}},
      {from_rows({"GbA.S.Ba"}), rule::unwinnable, "key-cycle", {{0, 2}, {0, 7}, {0, 6}, {0, 1}}},
      {from_rows({"aBS.A.G"}), rule::unwinnable, "key-missing", {{0, 1}}},
      {from_rows({"a#S.A.G"}), rule::unwinnable, "key-cut-off", {{0, 4}, {0, 0}, {0, 2}}},
      {from_rows({"a.<S>.AG"}), rule::unwinnable, "key-on-sibling-branch", {{0, 6}, {0, 0}, {0, 2}}},
      {from_rows({"S>a>.####", ".###.A.BG", ".>b>.####"}),
       rule::unwinnable,
       "key-on-sibling-branch",
       {{0, 2}, {2, 2}, {0, 1}}},
      {from_rows({"Sk.K.K.G"}), rule::unwinnable, "small-key-short", {{0, 3}, {0, 5}}},
      {from_rows({".<.S.G"}), rule::dead_end, "drop", {{0, 1}}},
      {from_rows({".K.Sk.K.G"}), rule::dead_end, "wasted-key", {{0, 1}, {0, 6}}},
      {from_rows({".~.S.G"}), rule::dead_end, "collapse", {{0, 0}, {0, 1}}},
      {from_rows({"a.S>.AG"}), rule::missable, "key-left-behind", {{0, 0}, {0, 3}}},
      {from_rows({"S.G.a"}), rule::unreachable, "beyond-goal", {{0, 4}, {0, 4}, {0, 2}}},
      {from_rows({"GSk.K.K"}), rule::unreachable, "never-entered", {{0, 6}}},
      {from_rows({".#S.G"}), rule::disconnected, "separate-regions", {{0, 0}}},
  };
  const Validator validator({}, {.rules = rule::all});
  for (const Example& example : examples) {
    const Explanation why = explain(validator, batch_of(example.level));
    SCOPED_TRACE(to_text(why));
    const auto cause = std::ranges::find(why.causes, example.rule, &Cause::rule);
    ASSERT_NE(cause, why.causes.end());
    EXPECT_EQ(cause->kind, example.kind);
    EXPECT_EQ(cause->places, example.places);
  }
}

TEST(Causes, OneFaultIsToldOnce) {
  const auto told = [](std::string_view row) {
    const Grid level = from_rows({row});
    const Explanation why = explain(Validator({}, {.rules = rule::all}), batch_of(level));
    std::string kinds;
    for (const Cause& cause : why.causes) {
      if (cause.same_as == 0) kinds += (kinds.empty() ? "" : " ") + cause.kind;
    }
    return kinds;
  };
  EXPECT_EQ(told("GA.S>.a"), "key-past-drop");
  EXPECT_EQ(told("GA.S~.a"), "key-past-collapse");
  EXPECT_EQ(told("G.bA.S>.a"), "key-past-drop");
  EXPECT_EQ(told("S.A>aG"), "key-behind-own-door");
  EXPECT_EQ(told("S.#a.AG"), "walled-off");
  EXPECT_EQ(told("Sk.K.K.G"), "small-key-short");
  EXPECT_EQ(told("S.<.aAG"), "wrong-way");
  // Two faults stay two.
  EXPECT_EQ(told("b#S.A.aG"), "key-behind-own-door walled-off");
  EXPECT_EQ(told(".#S#G"), "walled-off separate-regions");
  EXPECT_EQ(told("A.S>.aBG"), "key-past-drop key-missing");

  const Grid level = from_rows({"GA.S>.a"});
  const Explanation why = explain(Validator({}, {.rules = rule::all}), batch_of(level));
  EXPECT_THAT(to_text(why),
              testing::ContainsRegex("\ndownstream, unwinnable, unreachable\n  The key[^.]*.\n\n"));
  EXPECT_THAT(to_json(why), testing::HasSubstr(R"("same_as":"downstream")"));
}

TEST(Causes, ADeadlyTileIsNotCalledAWall) {
  const auto causes = [](std::initializer_list<std::string_view> rows) {
    const Grid level = from_rows(rows);
    return explain(Validator(load_legend("puzzle"), {.rules = rule::all}), batch_of(level)).causes;
  };
  const std::vector<Cause> plain = causes({"SxG"});
  EXPECT_EQ(plain.front().kind, "past-deadly");
  EXPECT_EQ(plain.front().sentence,
            "The goal at row 0, column 2 is out of reach, behind the deadly tile at row 0, column 1.");
  EXPECT_THAT(plain.back().sentence, testing::StartsWith("The level falls into 2 regions."));
  EXPECT_EQ(plain.back().same_as, rule::unwinnable);
  // The first can be walked round.
  EXPECT_EQ(causes({"Sx.xxG", "...###"}).front().places, (std::vector<Place>{{0, 5}, {0, 3}}));
  for (const char* row : {"S_xG", "S1#1xG", "ST#txG", "S.T.xG#t"})
    EXPECT_EQ(causes({row}).front().kind, "past-deadly") << row;
  EXPECT_THAT(causes({"axSAG"}).front().sentence,
              testing::HasSubstr("which is out of reach, behind the deadly"));
  EXPECT_EQ(causes({"Sx#G"}).front().kind, "walled-off");
}

TEST(Causes, AWastedKeyNamesTheDoorThatStaysShut) {
  const Grid level = from_rows({"k.K.##", "S.####", "....Kk", "##K###", "##G###"});
  EXPECT_THAT(
      explain(Validator(), batch_of(level)).causes.at(0).sentence,
      testing::EndsWith(
          "The door at row 3, column 2 stays shut: the level has three doors of this kind, and two keys."));
}

TEST(Causes, TheDoorThatStaysShutNeedNotLieOnTheWayToTheGoal) {
  const Grid level = from_rows({"GA.K.Sk.....K.a", "##.##.#########", "##....#########"});
  EXPECT_EQ(explain(Validator(), batch_of(level)).causes.at(0).places, (std::vector<Place>{{0, 3}, {0, 12}}));
}

TEST(Causes, ADoorThatCanBeWalkedRoundIsNamed) {
  LegendSpec spec = Legend().spec();
  spec.house_rules.push_back({.name = "boss", .tiles = {'A'}, .required = true});
  const Grid level = from_rows({"S.A.G", "a...#"});
  const Cause cause = explain(Validator(Legend(spec), {.rules = rule::house}), batch_of(level)).causes.at(0);
  EXPECT_EQ(cause.kind, "tile-avoidable");
  EXPECT_EQ(cause.sentence,
            "A play can win without entering 'A' at row 0, column 2, which every win must enter.");
}

TEST(Causes, AShortageIsCountedHoweverLarge) {
  for (const int missing : {2, 7, 21}) {
    std::string row = "Sk";
    for (int door = 0; door <= missing; ++door) row += "K.";
    const Grid level = from_rows({row + "G"});
    EXPECT_THAT(explain(Validator(), batch_of(level)).causes.at(0).sentence,
                testing::StartsWith("The player is " + std::to_string(missing) + " 'k' keys short"));
  }
}

TEST(Causes, ARuleThatWasSettledEarlyIsExplainedWithoutTryingEveryPlay) {
  const Grid level =
      from_rows({"S~.~.~.~.~.~.k.G##", "~#~#~#~#~#~#~#####", ".~.~.~.~.~.~.#####", "~#~#~#~#~#~#~#####",
                 ".~.~.~.~.~.~.~d###", "~#~#~#~#~#~#~#####", ".~.~.~.~.~.~.#####", "~#~#~#~#~#~#~#####",
                 ".~.~.~.~.~.~.D####", "~#~#~#~#~#~#~#####", ".~.~.~.~.~.~.#####", "~#~#~#~#~#~#~#####",
                 ".~.~.~.~.~.~..K.Kb"});
  const Explanation why = explain(Validator({}, {.rules = rule::all}), batch_of(level));
  ASSERT_EQ(why.verdict.broken, rule::downstream | rule::dead_end | rule::unreachable);
  EXPECT_EQ(why.causes.back().places.at(0), (Place{8, 13}));
}

TEST(Causes, AreThoseOfTheValidatorsRules) {
  const Grid level = from_rows({"a.S>.AG#."});
  for (const Rules rules : {rule::defaults, rule::defaults & ~rule::missable, rule::all}) {
    Validator validator({}, {.rules = rules});
    const Explanation why = explain(validator, batch_of(level));
    EXPECT_EQ(why.verdict, validator.check(batch_of(level)).front());
    EXPECT_EQ(std::ssize(why.causes), std::popcount(rules & (rule::missable | rule::disconnected)));
  }
}

TEST(Causes, AWitnessIsFoundForWhatTheLanesSettleOnAnyBudget) {
  const Explanation why = explain(Validator({}, {.budget = 1}), batch_of(from_rows({"GK.kSk.K.K.K"})));
  EXPECT_EQ(why.verdict.broken, rule::dead_end);
  EXPECT_TRUE(why.dead_end.has_value());
}

TEST(Causes, AWitnessComesBackFromADoorThatAFetchedKeyOpens) {
  const Grid level = from_rows({"#..A..k", "#.#####", "a.G####", "#^#####", "#S#####"});
  EXPECT_TRUE(explain(Validator({}, {.budget = 1}), batch_of(level)).win.has_value());
}

TEST(Causes, AWitnessRetracesTheSearchOfASmallGraph) {
  const Grid level = from_rows({"####################...................................K.KG",
                                "####################~#~#~#~#~#~#~#~#~#~#~#~#~#~#~#~#~#~####",
                                "####################...................................####",
                                "####################~######################################",
                                "Sk~.~.~.~.~.~.~.~.~..######################################",
                                "####################~######################################",
                                "####################.~.~.~.~.G#############################"});
  const Explanation why = explain(Validator(), batch_of(level));
  EXPECT_NE(why.verdict.broken & rule::dead_end, 0U);
  EXPECT_TRUE(why.dead_end.has_value());
}

TEST(Causes, PositionsAreTheEditors) {
  const Grid level = from_rows({"S.A.aG"});
  const Explanation why = explain(Validator(), batch_of(level), 0, {"cellar", {.x = -16, .y = 32}});
  EXPECT_EQ(why.causes.at(0).sentence,
            "The key 'a' at row 32, column -12 lies behind the door at row 32, column -14, which needs it.");
  EXPECT_NE(to_json(why).find(R"("places":[[32,-12],[32,-14]])"), std::string::npos);
}

TEST(Causes, UsersTextStaysText) {
  const std::string name = "<b>&\"\x1B[31m";
  const Legend legend(
      {.tiles = {{'S', {Role::start}}, {'r', Tile::key(name)}, {'G', Tile::locked_goal({{{name, 1}}})}}});
  const Grid level = from_rows({"SGr"});
  const Explanation why = explain(Validator(legend), batch_of(level), 0, {name});
  for (const std::string& output :
       {to_text(why), to_svg(why), to_json(why), show(legend, batch_of(level), 0, {name})}) {
    EXPECT_EQ(output.find('\x1B'), std::string::npos);
  }
  EXPECT_EQ(to_svg(why).find("<b>"), std::string::npos);
  EXPECT_NE(to_svg(why).find("&#60;b&#62;&#38;&#34;"), std::string::npos);
}

TEST(Causes, AnInvalidLevelIsDrawnButNotJudged) {
  const Grid level = from_rows({"S?G"});
  const Explanation why = explain(Validator(), batch_of(level));
  EXPECT_EQ(why.verdict.status, Status::invalid);
  EXPECT_TRUE(why.causes.empty());
  EXPECT_NE(to_text(why).find("S ? G"), std::string::npos);
  EXPECT_NE(to_svg(why).find("Invalid"), std::string::npos);
}

}  // namespace
}  // namespace softlock::test
