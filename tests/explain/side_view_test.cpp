// Platformers: verdicts, metrics and witnesses against the reference, and answers from elsewhere.
#include <gmock/gmock.h>

#include <fstream>

#include "softlock/explain.hpp"
#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"
#include "tests/reference/judge.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using testing::HasSubstr;

/// The tiles of the worked cases, with these lines in [movement].
Legend side_legend(const std::string& movement) {
  return parse_legend("[movement]\nview = 'side'\n" + movement + R"(
[tiles]
"#" = "wall"
"." = "floor"
S = "start"
G = "goal"
b = { key = "boots" }
x = "deadly"
"|" = "ladder"
"=" = "platform"
)");
}

Legend jumping(int height, int length, const std::string& more = "") {
  return side_legend("[[movement.jumps]]\nheight = " + std::to_string(height) +
                     "\nlength = " + std::to_string(length) + "\n" + more);
}

Rules broken(const Legend& legend, const Grid& level, Rules rules = rule::defaults) {
  return Validator(legend, {.rules = rules}).check(batch_of(level)).front().broken;
}

Explanation explained(const Legend& legend, std::initializer_list<std::string_view> rows) {
  return explain(Validator(legend), batch_of(from_rows(rows)));
}

/// Every back end judges the side view with the same code, but the defaults alone may need no graph.
void expect_known(const Legend& legend, const Case& known) {
  const Stacked stacked(known.levels);
  Validator validator(legend, {.rules = rule::all});
  const std::vector<Verdict> all = validator.check(stacked.batch());
  const std::vector<Verdict> usual = Validator(legend).check(stacked.batch());
  const std::vector<Metrics> metrics = validator.measure(stacked.batch());
  for (std::size_t i = 0; i < all.size(); ++i) {
    ASSERT_TRUE(all[i] == known.expected[i]) << all[i].broken << "\n" << to_text(known.levels[i]);
    ASSERT_TRUE(usual[i] == Verdict{known.expected[i].broken & rule::defaults}) << to_text(known.levels[i]);
    ASSERT_EQ(metrics[i].steps, known.steps[i]) << to_text(known.levels[i]);
  }
}

TEST(SideView, WorkedCases) { for_movement_cases(data_file("movement"), View::side, expect_known); }
TEST(SideView, SharedCases) { for_movement_cases(shared_file("movement"), View::side, expect_known); }

LegendSpec random_side_legend(Random& random) {
  static const LegendSpec tiles = load_legend(data_file("movement/side-jumps.toml").string()).spec();
  LegendSpec legend = tiles;
  Movement& movement = legend.movement = {.view = Movement::View::side};
  movement.wrap = static_cast<Movement::Wrap>(random.pick(std::array{0, 0, 0, 1, 1, 2, 3}));
  movement.drift = random.percent(60);
  movement.solid_bottom = !movement.wraps_y() && random.percent(40);
  movement.open_top = !movement.wraps_y() && random.percent(40);
  if (random.percent(15)) legend.holds["b"] = 1;
  const std::array<Lock, 5> needs = {{{}, {}, {{{"b", 1}}}, {{{"b", all_keys}}}, {{{"a", 1}}, {{"b", 2}}}}};
  movement.jumps.resize(random.below(4));
  for (Movement::Jump& jump : movement.jumps) {
    jump.needs = random.pick(needs);
    jump.arcs.resize(random.between(1, 3));
    for (std::vector<Movement::Offset>& arc : jump.arcs) {
      Movement::Offset at;
      for (int steps = random.between(1, 6); std::ssize(arc) < steps;) {
        const Movement::Offset next = {at.x + random.pick(std::array{-1, 0, 0, 1, 1, 1}),
                                       at.y + random.pick(std::array{-1, -1, -1, 0, 0, 1})};
        if (next != at) at = arc.emplace_back(next);
      }
    }
  }
  return legend;
}

std::string describe(const Movement& movement) {
  std::ostringstream text;
  text << "wrap " << static_cast<int>(movement.wrap) << ", drift " << movement.drift << ", solid bottom "
       << movement.solid_bottom << ", open top " << movement.open_top;
  for (const Movement::Jump& jump : movement.jumps) {
    text << "\njump, needs " << testing::PrintToString(jump.needs);
    for (const std::vector<Movement::Offset>& arc : jump.arcs) {
      text << ";";
      for (const Movement::Offset point : arc) text << " " << point.x << "," << point.y;
    }
  }
  return text.str();
}

/// Walls and ladders over some ground, with `count` of the tiles `things`, a goal and a start.
Grid random_platformer(Random& random, Size size, std::string_view things, int count) {
  Grid level = filled(size, '.');
  const int walls = random.pick(std::array{0, 3, 10, 25});
  const int others = random.pick(std::array{0, 5, 25, 60});
  const int ground = random.pick(std::array{0, 80, 95, 100});
  for (int at = 0; at < level.area(); ++at) {
    if (random.percent(others)) level.values[at] = random.pick(std::string_view("|||||--==x"));
    if (random.percent(at / size.width == size.height - 1 ? ground : walls)) level.values[at] = '#';
  }
  for (; count > 0; --count) level.values[random.below(level.area())] = random.pick(things);
  for (const char end : {'G', 'S'}) level.values[random.below(level.area())] = end;
  return level;
}

void expect_witnesses(Played& played, const Explanation& why) {
  // A path does not tell the sky from the top row.
  const auto tiles_of = [&](const std::vector<Place>& places, bool sky) {
    std::vector<int> tiles;
    tiles.reserve(places.size());
    for (const Place place : places) tiles.push_back(static_cast<int>(place.row * why.width + place.column));
    return sky ? std::vector<int>() : tiles;
  };
  const bool sky = why.legend.spec().movement.open_top;
  reference::Game& game = played.game;
  if (why.win) {
    const auto positions = replay(game, *why.win, tiles_of(why.win_path, sky));
    ASSERT_TRUE(positions) << *why.win;
    EXPECT_TRUE(game.won(positions->back().front())) << *why.win;
    EXPECT_EQ(std::ssize(*why.win), why.metrics.steps);
  }
  if ((why.verdict.broken & rule::unwinnable) != 0) {
    EXPECT_EQ(tiles_of(why.reached, false), played.future->entered);
  }
  if (!why.dead_end) return;
  const auto positions = replay(game, why.dead_end->moves, tiles_of(why.dead_end->path, sky));
  ASSERT_TRUE(positions && positions->size() > 1) << why.dead_end->moves;
  const auto can_win = [&](const reference::Position& from) {
    return explore(game, from, most_positions).value().steps.has_value();
  };
  EXPECT_FALSE(std::ranges::all_of(positions->back(), can_win)) << why.dead_end->moves;
  EXPECT_TRUE(std::ranges::any_of(positions->end()[-2], can_win)) << why.dead_end->moves;
}

TEST(SideView, RandomLevels) {
  Random random = test_random();
  Rules seen = 0;
  for (int trial = 0; trial < trials(150) && !HasFailure(); ++trial) {
    const LegendSpec spec = random_side_legend(random);
    const Legend legend(spec);
    const Validator every(legend, {.rules = rule::all});
    Validator usual(legend);
    for (int i = 0; i < 20 && !HasFailure(); ++i) {
      const Grid level = random_platformer(random, {random.between(1, 7), random.between(1, 9)},
                                           "aabbbkk2cABKKLTHZG115trrtyz", random.below(8));
      SCOPED_TRACE(describe(spec.movement) + (spec.holds.empty() ? "\n" : "\nholds b\n") + to_text(level));
      Played played(spec, level);
      const reference::Answer answer = reference::judge(played.level, most_positions);
      if (played.too_big() || answer.too_big != 0) continue;
      ASSERT_EQ(usual.check(batch_of(level)).front().broken, answer.broken & rule::defaults);
      Explanation why;
      ASSERT_NO_THROW(why = explain(every, batch_of(level)));
      ASSERT_EQ(why.verdict.broken, answer.broken);
      ASSERT_EQ(why.verdict.undecided | why.metrics.undecided, 0U);
      const reference::Measures measures = reference::measure(played.level, most_positions).value();
      EXPECT_EQ(why.metrics.steps, measures.steps.value_or(no_steps));
      EXPECT_EQ(why.metrics.regions, measures.regions);
      EXPECT_DOUBLE_EQ(why.metrics.progress, measures.progress);
      for (const Cause& cause : why.causes) {
        for (const Place place : cause.places)
          ASSERT_TRUE(place.row < why.height && place.column < why.width);
      }
      expect_witnesses(played, why);
      if (i == 0) {
        EXPECT_FALSE(to_text(why).empty() || to_svg(why).empty() || to_json(why).empty());
      }
      seen |= answer.broken;
    }
  }
  if (HasFailure() || trials(100) < 100) return;
  EXPECT_EQ(seen | rule::start, rule::all & ~rule::downstream);
}

// The floods work on strips of 64 columns, and `unreachable` makes the judge build the graph instead.
TEST(SideView, TheFloodsAgreeWithTheGraphOnLongLevels) {
  Random random = test_random();
  std::set<Rules> seen;
  for (int trial = 0; trial < trials(60); ++trial) {
    const LegendSpec spec = random_side_legend(random);
    Validator floods{Legend(spec)};
    Validator graph(Legend(spec), {.rules = rule::defaults | rule::unreachable});
    for (int i = 0; i < 20; ++i) {
      Size size = {random.between(2, 9),
                   random.percent(60) ? random.between(55, 70) : random.between(71, 200)};
      if (random.percent(15)) std::swap(size.height, size.width);
      const Grid level = random_platformer(random, size, "G", random.below(2));
      const Rules expected = graph.check(batch_of(level)).front().broken & rule::defaults;
      ASSERT_EQ(floods.check(batch_of(level)).front().broken, expected) << describe(spec.movement) << "\n"
                                                                        << to_text(level);
      seen.insert(expected);
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({Rules{0}, rule::unwinnable, rule::dead_end}));
}

TEST(SideView, AJumpHasJustItsHeightAndLength) {
  for (const bool drift : {true, false}) {
    for (const auto& [height, length] :
         {std::pair{1, 1}, {2, 2}, {2, 5}, {4, 9}, {5, drift ? 5 : 2}, {16, 32}}) {
      const Legend legend = side_legend(std::string(drift ? "" : "drift = false\n") +
                                        "jumps = [{ height = " + std::to_string(height) +
                                        ", length = " + std::to_string(length) + " }]");
      const auto passes = [&](int ledge, int gap) {
        Grid level = filled({20, gap + 4}, '.');
        for (int column = 0; column < level.width; ++column) {
          const int top = column < 2 ? 19 : column < 2 + gap ? 20 : 19 - ledge;
          for (int row = top; row < 20; ++row) level.at(row, column) = '#';
        }
        level.at(18, 0) = 'S';
        level.at(18 - ledge, gap + 3) = 'G';
        return broken(legend, level) == 0;
      };
      for (int ledge = 0; ledge <= height + 1; ++ledge) EXPECT_EQ(passes(ledge, 0), ledge <= height) << ledge;
      for (int gap = 0; gap <= length + 1; ++gap) EXPECT_EQ(passes(0, gap), gap <= length) << gap;
    }
  }
}

TEST(SideView, ALegendPlacesTheEndsThatALevelLacks) {
  const Legend legend = side_legend("start = { x = 0, y = -2 }\ngoal = 'east'");
  EXPECT_EQ(explained(legend, {"....", "####"}).win, "EEE");
  EXPECT_EQ(explained(legend, {".S..", "####"}).win, "EE");
  EXPECT_EQ(explained(legend, {".G..", "####"}).win, "E");
  EXPECT_EQ(broken(legend, from_rows({"#...", "####"})), rule::start);
  EXPECT_EQ(broken(legend, from_rows({"...#", "####"})), rule::goal);
  EXPECT_EQ(broken(legend, from_rows({"...."})), rule::start);
  EXPECT_EQ(explained(side_legend("goal = 'north'"), {"#|", "S|", "##"}).win, "EN");

  const Legend from_above = parse_legend(
      "tiles = { '#' = 'wall', '.' = 'floor' }\n"
      "movement = { start = { x = 0, y = 0 }, goal = 'south' }");
  EXPECT_EQ(broken(from_above, from_rows({"..", "#.", ".."})), 0U);
  EXPECT_EQ(broken(from_above, from_rows({"..", "##", ".."})), rule::unwinnable);
}

TEST(SideView, DownstreamIsLeftOut) {
  const Legend legend = side_legend("");
  EXPECT_EQ(parse_rules("all", legend), rule::all & ~rule::downstream);
  EXPECT_EQ(Validator(legend).options().rules, rule::defaults & ~rule::downstream);
  expect_error(ErrorCode::bad_option, "from the side", [&] { parse_rules("default,downstream", legend); });
  expect_error(ErrorCode::bad_option, "from the side",
               [&] { Validator(legend, {.rules = rule::downstream}); });
}

TEST(SideView, RefusesBadSettings) {
  for (const auto& [movement, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"grid = 'diagonal'", "needs the square grid"},
           {"start = [1, 2]", "line 3: 'start' is a tile"},
           {"start = { x = 1, y = 5000 }", "line 3: 'start' is a tile"},
           {"goal = 'up'", "line 3: 'goal' is one of"},
           {"jumps = [{ height = 2 }]", "'length' is 1 to 32"},
           {"jumps = [{ height = 17, length = 20 }]", "'height' is 1 to 16"},
           {"jumps = [{ height = 4, length = 2 }]", "drift = false"},
           {"jumps = [{ height = 1, length = 2, arcs = [[[0, -1]]] }]", "or else 'height'"},
           {"jumps = [{ height = 1, length = 2, needs = { wings = 1 } }]", "jump 1 needs the key 'wings'"}}) {
    expect_error(ErrorCode::bad_legend, cause, [&, &lines = movement] { side_legend(lines); });
  }
  LegendSpec spec = jumping(1, 1, "needs = { boots = 1 }").spec();
  spec.spent = {"boots"};
  expect_error(ErrorCode::bad_legend, "it must be kept", [&] { Legend{spec}; });
  spec.spent = {};
  spec.movement.jumps[0].arcs.assign(1025, {{0, -1}});
  expect_error(ErrorCode::bad_legend, "the most is 1024", [&] { Legend{spec}; });
  spec.movement.jumps[0].arcs = {{{0, -2}}};
  expect_error(ErrorCode::bad_legend, "not beside", [&] { Legend{spec}; });
}

TEST(SideView, CausesNameWhatStopsThePlayer) {
  const auto cause = [](const Legend& legend, std::initializer_list<std::string_view> rows) {
    const Cause first = explained(legend, rows).causes.at(0);
    return first.kind + ": " + first.sentence;
  };
  const Legend legend = jumping(1, 2);
  EXPECT_EQ(cause(legend, {".......", "S.....G", "##xxx##"}),
            "gap-too-wide: The player gets as far as row 1, column 1, and is stopped by a gap 3 tiles wide, "
            "before row 1, column 5. The goal at row 1, column 6 is out of reach.");
  EXPECT_THAT(
      cause(legend, {".....", "..#..", "S.#.G", "#####"}),
      HasSubstr("wall-too-high: The player gets as far as row 2, column 1, and is stopped by a wall 2"));
  EXPECT_THAT(cause(legend, {".G", ".#", "..", "S.", "##"}),
              HasSubstr("row 0, column 1, which is 3 tiles higher"));
  EXPECT_EQ(cause(legend, {".S...", "#####", "..G..", "#####"}),
            "walled-off: The player gets as far as row 0, column 2. The goal at row 2, column 2 is out of "
            "reach, behind the wall at row 1, column 2.");
  EXPECT_THAT(cause(legend, {".G", "##", "..", ".#", "..", "S.", "##"}),
              HasSubstr("behind the wall at row 1, column 1."));
  EXPECT_THAT(cause(legend, {"G.", "xx", "S.", "##"}), testing::StartsWith("past-deadly"));
  EXPECT_THAT(cause(legend, {"......", "....#.", ".S..#.", "#####.", ".G....", "######"}),
              HasSubstr("as far as row 2, column 3, and is stopped by a wall 2 tiles high"));
  EXPECT_THAT(cause(legend, {"S.", "==", "G.", "##"}),
              HasSubstr("cannot drop through the platform at row 1, column 0"));
  EXPECT_THAT(cause(legend, {"S..G", "...#"}), HasSubstr("no-landing"));
  EXPECT_THAT(cause(legend, {"GS..", "##.#", "##.#", "####"}),
              HasSubstr("step 1, into a pit at row 0, column 2"));
  EXPECT_THAT(cause(jumping(1, 2, "needs = { boots = 1 }"), {".bG", "S##", "###"}),
              HasSubstr("lies behind the jump from row 1, column 0, which needs it"));
}

TEST(SideView, AJumpThatLacksOnlyHeadroomBlamesWhatIsOverhead) {
  const auto cause = [](std::initializer_list<std::string_view> rows) {
    const Cause first = explained(jumping(3, 4), rows).causes.at(0);
    return first.kind + ": " + first.sentence;
  };
  EXPECT_EQ(
      cause({"S......G", "##....##"}),
      "ceiling-too-low: The player gets as far as row 0, column 1, and would get on to row 0, column 6 but "
      "for the level's closed top. The goal at row 0, column 7 is out of reach.");
  EXPECT_THAT(cause({"########", "########", "########", "G......S", "##....##"}),
              HasSubstr("would get on to row 3, column 1 but for the ceiling at row 2, column "));
  EXPECT_THAT(cause({"S.......G", "##.....##"}), HasSubstr("gap-too-wide"));
  EXPECT_THAT(cause({"#####", "S.#.G", "#####"}), HasSubstr("wall-too-high"));
}

TEST(SideView, LodeRunnerAsksForAllTheGold) {
  const Legend legend = load_legend("lode-runner");
  const auto passes = [&](std::initializer_list<std::string_view> rows) {
    return Validator(legend).check(batch_of(from_rows(rows))).front().passed();
  };
  EXPECT_TRUE(passes({".--G", "#..B", "#M.G"}));
  EXPECT_FALSE(passes({"...G", "#..B", "#M.G"}));
  EXPECT_FALSE(passes({"M..", "bbb", ".G."}));
  EXPECT_FALSE(passes({"..G"}));
}

TEST(SideView, MarioAgreesWithTheCorpusPathfinder) {
  std::ifstream table(shared_file("answers/vglc-smb-14x48.csv"));
  if (!table) GTEST_SKIP() << shared_file("answers") << " is absent";
  const Legend legend = load_legend("vglc-mario");
  Validator validator(legend);
  std::string line;
  std::getline(table, line);
  int agreed = 0;
  for (const Grids& levels : read_levels(shared_file("answers/vglc-smb-14x48.npy"), legend)) {
    for (const Verdict verdict : validator.check(Stacked(levels).batch())) {
      ASSERT_TRUE(std::getline(table, line));
      const bool won = (verdict.broken & ~rule::dead_end) == 0;
      EXPECT_TRUE(!won || line.ends_with('1')) << line;  // Its pathfinder takes some steps that ours forbid.
      agreed += won == line.ends_with('1') ? 1 : 0;
    }
  }
  EXPECT_EQ(agreed, 596);
}

TEST(SideView, MarioWinsTheRealLevelsUnlessAPitIsCut) {
  const std::filesystem::path folder = shared_file("real/vglc-mario");
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Legend legend = load_legend("vglc-mario");
  const auto read = [&](const std::string& name) {
    return read_levels(folder / ("mario-" + name + ".txt"), legend).at(0).at(0);
  };
  for (const std::string name : {"1-1", "1-2", "1-3", "3-1", "4-1", "5-1", "6-2", "8-1"})
    EXPECT_EQ(broken(legend, read(name)), name == "5-1" ? rule::dead_end : 0) << name;

  Validator validator(legend);
  const auto with_pit = [&](int first) {
    Grid level = read("1-1");
    for (int at = 0; at < 40 * level.height; ++at) level.at(at / 40, first + at % 40) = '-';
    EXPECT_EQ(broken(legend, level), rule::unwinnable);
    return validator.measure(batch_of(level)).front().progress;
  };
  EXPECT_LT(with_pit(50), with_pit(100));
}

}  // namespace
}  // namespace softlock::test
