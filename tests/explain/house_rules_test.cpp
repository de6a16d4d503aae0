#include "softlock/explain.hpp"
#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

constexpr Rules first_rule = rule::all + 1;

/// Adds the floor tiles U+2460 and U+2461, and a rule of each kind about some tiles.
LegendSpec with_random_rules(Random& random, LegendSpec legend) {
  legend.tiles[U'①'] = legend.tiles[U'②'] = {Role::floor};
  const auto some_tiles = [&] {
    return std::set{random.pick(std::u32string_view(U"①②")), random.pick(std::u32string_view(U"①②G~>"))};
  };
  const auto number = [&](int least, int most) {
    return static_cast<std::uint32_t>(random.between(least, most));
  };
  legend.house_rules = {
      {.name = "count", .tiles = some_tiles(), .least_count = number(1, 2), .most_count = number(2, 5)},
      {.name = "spacing", .tiles = some_tiles(), .least_spacing = number(2, 7)},
      {.name = "reach", .tiles = some_tiles(), .reachable = true},
      {.name = "length", .least_steps = number(2, 9)},
      {.name = "both", .tiles = some_tiles(), .reachable = true, .least_steps = number(2, 5)}};
  return legend;
}

TEST(HouseRules, SpacingCountsTheStepsOfTheGrid) {
  const auto least_apart = [](const std::string& movement, const char* rows) {
    for (std::uint32_t spacing = 2;; ++spacing) {
      LegendSpec spec = parse_legend("[tiles]\n'.' = 'floor'\no = 'floor'\n[movement]\n" + movement).spec();
      spec.house_rules = {{.name = "apart", .tiles = {U'o'}, .least_spacing = spacing}};
      Validator validator(Legend(spec), {.rules = first_rule});
      if (!validator.check(TileBatch::of(rows, {1, 4, 4})).front().passed()) return spacing - 1;
    }
  };
  const char* const corners = "o..............o";
  EXPECT_EQ(least_apart("", corners), 6U);
  EXPECT_EQ(least_apart("wrap = 'x'", corners), 4U);
  EXPECT_EQ(least_apart("wrap = 'both'", corners), 2U);
  EXPECT_EQ(least_apart("grid = 'diagonal'", corners), 3U);
  EXPECT_EQ(least_apart("grid = 'hex-odd-rows'", corners), 5U);
  EXPECT_EQ(least_apart("grid = 'hex-even-rows'", corners), 4U);
  EXPECT_EQ(least_apart("grid = 'hex-odd-columns'", corners), 5U);
  EXPECT_EQ(least_apart("grid = 'hex-even-columns'", corners), 4U);
}

TEST(HouseRules, RandomLevelsAgreeWithTheReference) {
  Random random = test_random();
  Rules seen_broken = 0;
  Rules seen_held = 0;
  for_random_levels(random, 40, [&](const LegendSpec& plain, Grids levels) {
    const LegendSpec legend = with_random_rules(random, plain);
    for (Grid& level : levels) {
      for (int i = 0; i < 6; ++i) {
        std::int64_t& value = level.values[random.below(level.area())];
        if (value == '.') value = random.percent(50) ? U'①' : U'②';
      }
    }
    const bool starved = random.percent(30);
    Validator validator(Legend(legend), {.budget = starved ? 2 : default_budget});
    const std::vector<Verdict> verdicts = validator.check(Stacked(levels).batch());
    for (std::size_t i = 0; i < levels.size() && !testing::Test::HasFailure(); ++i) {
      const Played played(legend, levels[i]);
      if (played.too_big()) continue;
      SCOPED_TRACE("\n" + to_text(levels[i]) + describe(legend, levels[i]));
      Rules broken = 0;
      for (std::size_t n = 0; n < legend.house_rules.size(); ++n) {
        if (breaks(legend.house_rules[n], levels[i], played.level, played.future)) broken |= first_rule << n;
      }
      EXPECT_EQ(verdicts[i].broken & rule::house, broken & ~verdicts[i].undecided);
      EXPECT_TRUE(starved || verdicts[i].undecided == 0);
      Rules explained = 0;
      for (const Cause& cause : explain(validator, batch_of(levels[i])).causes) explained |= cause.rule;
      EXPECT_EQ(explained & rule::house, verdicts[i].broken & rule::house);
      seen_broken |= broken;
      seen_held |= ~broken;
    }
  });
  EXPECT_EQ(seen_broken & seen_held, 31 * first_rule);
}

/// Whether the reference finds a play that wins and never enters a tile.
bool wins_without(reference::Game& game, int tile) {
  std::vector<reference::Position> todo = {game.start()};
  std::set<std::tuple<int, int, int>> seen;
  while (!todo.empty()) {
    const reference::Position from = todo.back();
    todo.pop_back();
    if (game.tile(from) == tile || !seen.emplace(from.place, from.way_back, from.world).second) continue;
    if (game.won(from)) return true;
    for (const auto& step : game.steps(from)) {
      if (const auto next = game.take(from, step)) todo.push_back(*next);
    }
  }
  return false;
}

TEST(HouseRules, RequiredTilesAgreeWithTheReference) {
  Random random = test_random();
  std::array<int, 2> seen{};
  const auto compare = [&](LegendSpec legend, const Grids& levels) {
    if (levels.empty() || levels.front().area() > 42) return;
    // One tile of each level gets a character of its own.
    Grid level = levels.front();
    const int at = random.below(level.area());
    const Tile tile = legend.tiles[U'①'] = legend.tiles.at(static_cast<char32_t>(level.values[at]));
    if (tile.role == Role::wall || tile.role == Role::deadly) return;
    level.values[at] = U'①';
    legend.house_rules = {{.name = "boss", .tiles = {U'①'}, .required = true}};
    Played played(legend, level);
    if (!played.future || played.level.find(Role::goal).empty()) return;
    const bool avoidable = wins_without(played.game, at);
    const Verdict verdict = Validator(Legend(legend), {.rules = first_rule}).check(batch_of(level)).front();
    EXPECT_EQ(verdict, Verdict{avoidable ? first_rule : 0}) << to_text(level) << describe(legend, level);
    seen[avoidable] += played.future->steps ? 1 : 0;
  };
  for_moving_levels(random, 1, [&](const LegendSpec& legend, const Grids& levels) {
    for (const Grid& level : levels) compare(legend, {level});
  });
  EXPECT_GT(std::min(seen[0], seen[1]), 3);
}

TEST(HouseRules, ARequiredDoorIsOneHoweverWide) {
  Validator validator(parse_legend(legend_text("builtin") + "[rules.boss]\ntiles = 'A'\nrequired = true"));
  const auto broken = [&](std::initializer_list<std::string_view> rows) {
    return validator.check(batch_of(from_rows(rows))).front().broken;
  };
  EXPECT_EQ(broken({"S.A.G", "a.A.#"}), 0U);
  EXPECT_EQ(broken({"S.A.G", "a...#"}), first_rule);
  EXPECT_EQ(broken({"S.A.G", "aA###"}), first_rule);
}

constexpr std::string_view zelda = R"(
[tiles]
"." = "floor"
"S" = "start"
"G" = "goal"
"e" = "floor"
"#" = "wall"
[ids]
0 = "floor"
1 = "start"
2 = "goal"
3 = "floor"
1000 = "floor"
)";

Legend with(std::string_view rules) { return parse_legend(std::string(zelda).append(rules), "my.toml"); }

TEST(HouseRules, FloorTilesAreToldApartInTextIdsAndScores) {
  Validator validator(with("[rules.one-enemy]\ntiles = ['e', 3, 1000]\ncount = 1"));
  const std::vector<Verdict> expected = {{}, {.broken = first_rule}};
  EXPECT_EQ(validator.check(TileBatch::of("SeGS.G", {2, 1, 3}, Alphabet::characters)), expected);
  const std::vector<int> ids = {1, 1000, 2, 1, 0, 2};
  EXPECT_EQ(validator.check(TileBatch::of(ids.data(), {2, 1, 3})), expected);
  const std::vector<float> scores = {0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0};
  EXPECT_EQ(validator.check(ScoreBatch::of(scores.data(), ScoreType::float32, {2, 1, 3}, 4)), expected);
  const Layers packed = validator.pack(TileBatch::of(ids.data(), {2, 1, 3}));
  expect_error(ErrorCode::bad_batch, "packed levels do not tell",
               [&] { std::ignore = validator.check(packed.view()); });
}

TEST(HouseRules, ARuleThatCannotSeeTheLevelsIsRefused) {
  Validator validator(with("[rules.none]\ntiles = 'e'\ncount = 0"));
  const std::vector<int> ids = {1, 3, 2};
  expect_error(ErrorCode::bad_batch, "'none' names characters only", [&] {
    std::ignore = validator.check(TileBatch::of(ids.data(), {1, 1, 3}));
  });
}

TEST(HouseRules, AreOnByDefaultAndCanBeNamed) {
  const Legend legend = with("[rules.zz]\nmin-steps = 5\n[rules.aa]\nmin-steps = 9");
  EXPECT_EQ(legend.names_of(rule::goal | rule::house), (std::vector<std::string_view>{"goal", "zz", "aa"}));
  EXPECT_EQ(Validator(legend).options().rules, rule::defaults | 3 * first_rule);
  EXPECT_EQ(parse_rules("all", legend), rule::all | 3 * first_rule);
  Validator validator(legend, {.rules = parse_rules("aa", legend)});
  EXPECT_EQ(validator.check(TileBatch::of("SG?G", {2, 1, 2}, Alphabet::characters)),
            (std::vector<Verdict>{{.broken = 2 * first_rule}, {.status = Status::invalid}}));
}

TEST(HouseRules, TheLastBitWorksAndOneMoreIsRefused) {
  std::string rules;
  for (std::size_t i = 0; i < max_house_rules; ++i)
    rules += "[rules.r" + std::to_string(i) + "]\ntiles = 'e'\ncount = 1\n";
  EXPECT_EQ(Validator(with(rules)).check(TileBatch::of("SG", {1, 1, 2}, Alphabet::characters)).at(0).broken,
            rule::house);
  expect_error(ErrorCode::bad_legend, "the most is 24", [&] { with(rules + "[rules.more]\nmin-steps = 2"); });
}

TEST(HouseRules, MistakesAreRefusedWithTheirLine) {
  for (const auto& [rules, words] : std::vector<std::pair<const char*, const char*>>{
           {"[rules.a]\ncont = 1", "my.toml, line 15: unknown name 'cont'"},
           {"[rules.a]\ncount = 1", "line 14: the house rule 'a' names no tiles"},
           {"[rules.a]\ntiles = 'e'", "asks nothing of its tiles"},
           {"[rules.a]", "asks for nothing"},
           {"[rules.a]\ntiles = 'x'\ncount = 1", "tile 'x', which the legend does not list"},
           {"[rules.a]\ntiles = 7\ncount = 1", "id 7, which the legend does not list"},
           {"[rules.a]\ntiles = 'boss'\ncount = 1", "names 'boss', which is neither"},
           {"[rules.a]\ntiles = 1.5\ncount = 1", "line 15: 'tiles' is a character"},
           {"[rules.a]\ntiles = 'e'\ncount = { min = 3, max = 2 }", "above its greatest"},
           {"[rules.a]\ntiles = 'e'\ncount = '2-5'", "line 16: 'count' is a whole number, or a range"},
           {"[rules.a]\ntiles = '#'\nreachable = true", "it is a wall"},
           {"[rules.a]\ntiles = '#'\nrequired = true", "to be required, but it is a wall"},
           {"[rules.a]\nmin-steps = -1", "'min-steps' is a whole number from 1"},
           {"[rules.goal]\nmin-steps = 2", "has a built-in name"},
           {"[rules.'a, b']\nmin-steps = 2", "needs a name of ASCII letters"},
           {"[[rules]]\nmin-steps = 2", "a table with a name"}}) {
    expect_error(ErrorCode::bad_legend, words, [text = rules] { with(text); });
  }
}

}  // namespace
}  // namespace softlock::test
