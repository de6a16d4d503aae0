#include "softlock/repair.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "softlock/generate.hpp"
#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using Rows = std::initializer_list<std::string_view>;

Legend builtin_with(const std::string& more) {
  return parse_legend(legend_text("builtin") + more, "my.toml");
}

/// The kinds of a level's edits, and then the level that they give.
std::string repaired(Rows rows, const Legend& legend = {}) {
  Grid level = from_rows(rows);
  const Repair repair = Validator(legend).repair(batch_of(level)).front();
  std::string text;
  for (const Edit& edit : repair.edits)
    text.append(edit_names[static_cast<std::size_t>(edit.kind)]).append(" ");
  apply(repair, std::span(level.values), level.width);
  return repair.passed ? text.append(level.values.begin(), level.values.end()) : "none";
}

TEST(Repair, MakesEachKindOfEdit) {
  EXPECT_EQ(repaired({"S#G"}), "dig S.G");
  EXPECT_EQ(repaired({"S<G"}, builtin_with("[repair]\nweights = { remove-one-way = 2 }")),
            "turn-one-way S>G");
  EXPECT_EQ(repaired({"GAS>a"}), "remove-one-way GAS.a");
  EXPECT_EQ(repaired({"GAS~a"}), "remove-collapsing GAS.a");
  EXPECT_EQ(repaired({"S.AGa"}), "move-key SaAG.");
  EXPECT_EQ(repaired({"S.AG"}), "add-key SaAG");
  EXPECT_EQ(repaired({"..G"}), "add-start S.G");
  EXPECT_EQ(repaired({"S#SG"}), "remove-start .#SG");
  EXPECT_EQ(repaired({"S.."}), "add-goal S.G");
  EXPECT_EQ(repaired({"GS.>."}, builtin_with("[repair]\nedits = ['fill']")), "fill GS#>.");
}

TEST(Repair, KeepsAnEditThatALaterMoveTakesItsKeyFrom) {
  Grid level = from_rows({"...KSKK.kK.G"});
  const Repair repair = Validator().repair(batch_of(level)).front();
  ASSERT_TRUE(repair.passed);
  apply(repair, std::span(level.values), level.width);
  EXPECT_TRUE(Validator().check(batch_of(level)).front().passed());
}

TEST(Repair, KnowsThatFloorOnTheGoalsEdgeIsAGoal) {
  EXPECT_THAT(repaired({"S..k"}, builtin_with("[movement]\ngoal = 'east'\n[repair]\nedits = ['move-key']")),
              testing::MatchesRegex("move-key S(k\\.|\\.k)\\."));
  EXPECT_EQ(repaired({"^v.^.^vS"}, builtin_with("[movement]\ngoal = 'south'")), "remove-one-way ^v.^.^.S");
  EXPECT_EQ(repaired({".##S"}, builtin_with("[movement]\ngoal = 'south'")), "dig .#.S");
}

TEST(Repair, KnowsWhenATunnelIsShortest) {
  for (const std::string_view level : {"S####G", "SaA####G"}) {
    const Repair repair = Validator().repair(TileBatch::of(level.data(), {1, 1, level.size()})).front();
    EXPECT_EQ(repair.edits.size(), 4U) << level;
    EXPECT_TRUE(repair.fewest) << level;
  }
}

TEST(Repair, DigsPastATeleportWhateverDoorsThereAre) {
  const Legend puzzle = load_legend("puzzle");
  EXPECT_THAT(repaired({"###", "G#T", "###", ".t#", "SA#"}, puzzle), testing::StartsWith("dig dig #"));
  EXPECT_THAT(repaired({"At#", ".#G", "##T", "#S#"}, puzzle), testing::StartsWith("dig dig A"));
}

TEST(Repair, AddsNoSecondGoal) {
  EXPECT_EQ(std::ranges::count(repaired({"G#..", "###.", "##S#"}, load_legend("puzzle")), 'G'), 1);
}

TEST(Repair, MovesAKeyOnIceIfThatLeavesItsDoorNeeded) {
  const Legend puzzle = load_legend("puzzle");
  EXPECT_THAT(repaired({".S_.", "#Aa#", "##G#"}, puzzle), testing::StartsWith("move-key "));
  EXPECT_THAT(repaired({"Sr.=", "K##.", "k.>.", "#G_R"}, puzzle), testing::StartsWith("move-key "));
}

TEST(Repair, StillMovesKeysOnIceOnceDigsAndFillsHaveReachedTheirLimit) {
  const Legend legend = builtin_with("_ = 'ice'\nH = { goal = { a = 1 } }\n");
  const Grid core = from_rows({"#K..<#", "..^^.#", "kK#S.#", "G__>k#", "#.^HK#", "#a#v.#", "######"});
  Grid level = filled({80, 80}, '.');
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) {
      const bool has_key = y == level.height - 1 && x < 60 && x % 2 == 0;  // Many keys lower the limit.
      level.at(y, x) = has_key ? 'b' : (x + y) % 2 == 0 ? '_' : '.';
      if (y < core.height && x < core.width) level.at(y, x) = core.values[y * core.width + x];
    }
  }
  EXPECT_EQ(Validator(legend).repair(batch_of(level)).front().edits.size(), 1U);
}

TEST(Repair, FindsANarrowGapAcrossOpenFloor) {
  const Rows rows = {"G........#..>.",  //
                     ".........#..##",  //
                     ".........#..>.",  //
                     "....S.......##",  //
                     ".........#..>.",  //
                     ".........#..##",  //
                     ".........#..>."};
  EXPECT_THAT(repaired(rows, builtin_with("[repair]\nedits = ['fill']")), testing::StartsWith("fill G"));
}

/// The fewest digs and removals of arrows on a way from 'S' to 'G'. A state is a tile, and whether it is
/// edited.
int shortest_tunnel(const Grid& level) {
  constexpr std::string_view arrows = "^>v<";
  const std::array<int, 4> steps = {-level.width, 1, level.width, -1};
  std::vector<int> costs(2 * level.values.size(), level.area());
  std::deque<int> todo = {2 * static_cast<int>(std::ranges::find(level.values, 'S') - level.values.begin())};
  costs[todo.front()] = 0;
  int best = level.area();
  for (; !todo.empty(); todo.pop_front()) {
    const int state = todo.front();
    const auto here = static_cast<char>(level.values[state / 2]);
    if (here == 'G') best = std::min(best, costs[state]);
    for (int side = 0; side < 4; ++side) {
      const int next = state / 2 + steps[side];
      const int row = next / level.width;
      const int column = next % level.width;
      if (row == 0 || row == level.height - 1 || column == 0 || column == level.width - 1) continue;
      if (state % 2 == 0 && arrows.find(here) != arrows.npos && here != arrows[side]) continue;
      const bool bars = level.values[next] == '#' || level.values[next] == arrows[side ^ 2];
      for (int edited = bars ? 1 : 0; edited < 2; ++edited) {
        if (costs[state] + edited >= costs[2 * next + edited]) continue;
        costs[2 * next + edited] = costs[state] + edited;
        todo.push_back(2 * next + edited);
      }
    }
  }
  return best;
}

TEST(Repair, FindsTheShortestTunnelAtAnyWidth) {
  Random random = test_random();
  Validator validator({}, {.rules = rule::unwinnable, .threads = 1});
  for (int left = trials(150); left > 0; --left) {
    Grid level =
        filled({random.between(4, 9), random.pick(std::array{7, 16, 17, 63, 64, 65, 128, 150})}, '#');
    const int floor = random.pick(std::array{30, 60, 85});
    for (int row = 1; row < level.height - 1; ++row) {
      for (int column = 1; column < level.width - 1; ++column) {
        if (random.percent(floor)) level.at(row, column) = random.pick(std::string_view("............^>v<"));
      }
    }
    const bool goes_east = random.percent(50);
    level.at(1, 1) = goes_east ? 'S' : 'G';
    level.at(level.height - 2, level.width - 2) = goes_east ? 'G' : 'S';
    const Repair repair = validator.repair(batch_of(level)).front();
    ASSERT_EQ(std::ssize(repair.edits), shortest_tunnel(level)) << to_text(level);
    ASSERT_TRUE(repair.fewest) << to_text(level);
  }
}

TEST(Repair, DoesNotClaimTheFewestIfManyKeysCutTheSearchShort) {
  // Two keys lie past the goal. Each spare key could be moved to each cell, and none of that helps.
  const auto repair_with = [](std::size_t spare_keys) {
    std::string level = "S";
    for (int i = 0; i < 40; ++i) level += ".C";
    level.insert(1, "c").append("ABGab").append(spare_keys, 'd');
    return Validator().repair(TileBatch::of(level.data(), {1, 1, level.size()})).front();
  };
  EXPECT_EQ(repair_with(2).edits.size(), 2U);
  EXPECT_TRUE(repair_with(2).fewest);
  EXPECT_EQ(repair_with(46).edits.size(), 2U);
  EXPECT_FALSE(repair_with(46).fewest);
}

TEST(Repair, MovesAnEndThatTheOuterWallShutsIn) {
  EXPECT_EQ(repaired({"S##", "#.G", "###"}), "remove-start add-start .###SG###");
  EXPECT_EQ(repaired({"S#G", "###"}), "none");
}

TEST(Repair, PrefersToLeaveEveryDoorNeeded) {
  // To dig at row 1 would go round the door.
  const Rows rows = {"#######", "#S.#..#", "#.#A.G#", "#a#####"};
  EXPECT_EQ(repaired(rows), "dig ########S.#..##..A.G##a#####");
}

TEST(Repair, NeverTakesAwayWhatARuleWantsEntered) {
  const Legend legend = parse_legend(
      "[tiles]\n'#' = 'wall'\n'.' = 'floor'\nS = 'start'\nG = 'goal'\n'$' = 'floor'\n[rules.loot]\ntiles = "
      "'$'\nreachable = true");
  EXPECT_EQ(repaired({"######", "#GS#$#", "######"}, legend), "dig #######GS.$#######");
}

TEST(Repair, ClosesAWideGapBesideARequiredDoor) {
  const Legend legend = builtin_with("[rules.boss]\ntiles = 'A'\nrequired = true");
  EXPECT_EQ(repaired({"S.#..", "a.A.G", "..#..", ".....", "....."}, legend),
            "fill fill S.#..a.A.G..###..........");
}

TEST(Repair, PresetsLeaveEnemiesAlone) {
  EXPECT_EQ(repaired({"A+.123"}, load_legend("gvgai-zelda")), "add-goal A+g123");
  Validator validator(load_legend("pcgrl-zelda"));
  const std::vector<std::uint8_t> ids = {2, 3, 0, 5, 6, 7};
  const Batch level = TileBatch::of(ids.data(), {1, 1, 6});
  EXPECT_EQ(validator.repair(level).front().edits.at(0).column, 2U);
  EXPECT_TRUE(validator.repair(validator.pack(level).view()).front().passed);
}

TEST(Repair, TheLegendNarrowsWeighsAndFreezes) {
  EXPECT_EQ(repaired({"GA.S.>a"}, builtin_with("[repair]\nfrozen = '>'")), "fill move-key GAaS#>.");
  EXPECT_EQ(repaired({"S.AGa"}, builtin_with("[repair]\nfrozen = ['a']")), "none");
  EXPECT_EQ(repaired({"S<G"}, builtin_with("[repair]\nweights = { turn-one-way = 2 }")),
            "remove-one-way S.G");
  const Rows two_ways = {"#####", "#S#G#", "#<.v#", "#####"};
  EXPECT_EQ(repaired(two_ways, builtin_with("[repair]\nweights = { dig = 3 }")),
            "remove-one-way remove-one-way ######S#G##...######");
}

TEST(Repair, MistakesInTheSettingsAreRefusedWithTheirLine) {
  for (const auto& [settings, words] : std::vector<std::pair<std::string, const char*>>{
           {"edit = []", "my.toml, line 4: unknown name 'edit'"},
           {"edits = ['mine']", "line 4: unknown edit 'mine'; the edits are dig, fill"},
           {"edits = 'dig'", "line 4: 'edits' lists"},
           {"weights = { dig = 0 }", "line 4: a weight is a whole number from 1 to 1000"},
           {"frozen = '?'", "line 4: 'frozen' names tile '?', which the legend does not list"}}) {
    const std::string text = "[tiles]\n'#' = 'wall'\n[repair]\n" + settings;
    expect_error(ErrorCode::bad_legend, words, [&] { parse_legend(text, "my.toml"); });
  }
  Validator validator(parse_legend("[tiles]\nX = 'wall'\n[ids]\n0 = 'wall'\n[repair]\nfrozen = 'X'"));
  expect_error(ErrorCode::bad_batch, "'frozen' names characters only", [&] {
    std::ignore = validator.repair(TileBatch::of("", {1, 1, 1}));
  });
}

TEST(Repair, WritesTheLevelsOwnValues) {
  Validator validator(parse_legend("[ids]\n0 = 'floor'\n1 = 'wall'\n2 = 'start'\n3 = 'goal'\n4 = 'floor'"));
  const std::vector<std::int16_t> ids = {2, 4, 1, 4, 0, 3};
  const Batch tiles = TileBatch::of(ids.data(), {1, 1, 6});
  const Edit dig = {EditKind::dig, 0, 2, 0, 1, 1, 4, 0, 2};
  EXPECT_EQ(validator.repair(tiles).front().edits, std::vector{dig});

  std::vector<float> scores(5 * ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) scores[ids[i] * ids.size() + i] = 1;
  EXPECT_EQ(validator.repair(ScoreBatch::of(scores.data(), ScoreType::float32, {1, 1, 6}, 5)).front().edits,
            std::vector{dig});
  const Layers packed = validator.pack(tiles);
  EXPECT_EQ(validator.repair(packed.view()).front().edits.at(0).new_value, static_cast<int>(Role::floor));
}

TEST(Repair, LeavesAnInvalidLevelAlone) {
  const std::vector<Repair> repairs = Validator().repair(TileBatch::of("S?GS#G", {2, 1, 3}));
  EXPECT_EQ(repairs[0], Repair{{.status = Status::invalid}});
  EXPECT_TRUE(repairs[1].passed);
}

TEST(Repair, MendsEveryFamilyWhateverTheThreadsAndBatch) {
  for (const std::string_view name : families()) {
    const std::string family(name);
    const bool is_slow = family == "puzzle" || family == "platformer";
    const Legend legend = load_legend(family == "puzzle" ? "puzzle" : is_slow ? "vglc-mario" : "builtin");
    const Shape shape = {is_slow ? 40U : 300U, 24, 32};
    std::vector<std::uint8_t> tiles(shape.count * shape.area());
    generate({family, shape.height, shape.width, 1, 1'000'000}, 0, tiles);
    const Batch batch = TileBatch::of(tiles.data(), shape);
    Validator validator(legend, {.threads = 3});
    const std::vector<Repair> repairs = validator.repair(batch);
    Validator alone(legend, {.threads = 1, .backend = "scalar"});
    for (std::size_t i = 0; i < shape.count; ++i) {
      ASSERT_TRUE(i % 4 != 0 || alone.repair(slice(batch, i, 1)).front() == repairs[i]) << family << " " << i;
      apply(repairs[i], std::span(tiles).subspan(i * shape.area(), shape.area()), shape.width);
    }
    const std::vector<Verdict> verdicts = validator.check(batch);
    EXPECT_GE(std::ranges::count_if(verdicts, &Verdict::passed) * 100, std::ssize(verdicts) * 99) << family;
  }
}

}  // namespace
}  // namespace softlock::test
