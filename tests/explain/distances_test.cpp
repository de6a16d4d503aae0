// The metrics that need no player, a legend's own, and the results for each tile.
#include <gmock/gmock.h>

#include <cmath>
#include <fstream>

#include "softlock/legend_file.hpp"
#include "tests/explain/played.hpp"
#include "tests/reference/judge.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using Steps = std::vector<std::int32_t>;

/// A level's tiles, joined by the grid's steps alone.
struct Ground {
  Ground(const LegendSpec& legend, const Grid& level)
      : grid(level), read(reference::Level::read(legend, level).value()) {}

  [[nodiscard]] bool is_open(int at, std::u32string_view walls = {}) const {
    return reference::is_open(read.role(at)) &&
           walls.find(static_cast<char32_t>(grid.values[at])) == walls.npos;
  }

  [[nodiscard]] std::vector<int> tiles_of(std::u32string_view values) const {
    std::vector<int> found;
    for (int at = 0; at < grid.area(); ++at) {
      if (values.find(static_cast<char32_t>(grid.values[at])) != values.npos) found.push_back(at);
    }
    return found;
  }

  [[nodiscard]] Steps from(std::vector<int> queue, std::u32string_view walls = {}) const {
    Steps steps(grid.area(), -1);
    for (const int at : queue) steps[at] = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const reference::Direction way : read.ways()) {
        const int next = read.neighbour(queue[i], way);
        if (next < 0 || next >= grid.area() || steps[next] != -1 || !is_open(next, walls)) continue;
        steps[next] = steps[queue[i]] + 1;
        queue.push_back(next);
      }
    }
    return steps;
  }

  /// The distances from each region's first tile.
  [[nodiscard]] std::vector<Steps> regions(std::u32string_view walls = {}) const {
    std::vector<Steps> found;
    std::vector<bool> seen(grid.area());
    for (int at = 0; at < grid.area(); ++at) {
      if (seen[at] || !is_open(at, walls)) continue;
      const Steps& steps = found.emplace_back(from({at}, walls));
      for (int other = at; other < grid.area(); ++other) seen[other] = seen[other] || steps[other] != -1;
    }
    return found;
  }

  [[nodiscard]] int path() const {
    int longest = 0;
    for (const Steps& steps : regions()) {
      const auto farthest = static_cast<int>(std::ranges::max_element(steps) - steps.begin());
      longest = std::max(longest, std::ranges::max(from({farthest})));
    }
    return longest;
  }

  [[nodiscard]] int diameter() const {
    int longest = 0;
    for (int at = 0; at < grid.area(); ++at)
      longest = std::max(longest, is_open(at) ? std::ranges::max(from({at})) : 0);
    return longest;
  }

  [[nodiscard]] int distance(std::u32string_view sources, std::u32string_view targets,
                             std::u32string_view walls, bool first) const {
    const auto chosen = [&](std::u32string_view values) {
      std::vector<int> tiles = tiles_of(values);
      tiles.resize(first ? std::min<std::size_t>(tiles.size(), 1) : tiles.size());
      return tiles;
    };
    const Steps steps = from(chosen(sources), walls);
    int nearest = -1;
    for (const int at : chosen(targets)) {
      if (steps[at] != -1 && (nearest == -1 || steps[at] < nearest)) nearest = steps[at];
    }
    return nearest;
  }

  const Grid& grid;
  reference::Level read;
};

Grids noise(Random& random, Size size, int count) {
  Grids levels(count, filled(size, '.'));
  for (Grid& level : levels) {
    const int walls = random.pick(std::array{0, 15, 33, 40, 50});
    for (std::int64_t& value : level.values) value = random.percent(walls) ? '#' : '.';
    for (int i = random.below(9); i > 0; --i)
      level.values[random.below(level.area())] = random.pick(std::string_view("SGabA~"));
  }
  return levels;
}

/// Calls `visit(validator, legend, levels)` on every back end, with every size of block and every grid.
template <class Visit>
void for_all_grounds(LegendSpec legend, Visit visit) {
  Random random = test_random();
  std::erase_if(legend.tiles, [](const auto& tile) {
    return std::u32string_view(U"^>v<").find(tile.first) != std::u32string_view::npos;
  });
  const auto run = [&](Size size, int count) {
    const Grids levels = noise(random, size, trials(count));
    for (const Backend& backend : backends()) {
      if (!backend.available || backend.name == "cuda") continue;
      Validator validator(Legend(legend), {.backend = std::string(backend.name)});
      SCOPED_TRACE(backend.name);
      visit(validator, legend, levels);
    }
  };
  for (const Size size : {Size{1, 1}, {1, 16}, {16, 1}, {5, 7}, {16, 16}, {15, 17}, {17, 3}}) run(size, 12);
  run({9, 13}, 35);  // More than a vector has lanes.
  run({31, 32}, 4);
  for (const Size size : {Size{32, 32}, {33, 9}, {4, 64}, {64, 63}, {3, 131}, {130, 5}, {66, 67}})
    run(size, 2);
  for (const Movement& grid : all_grids()) {
    legend.movement = grid;
    for (const Size size : {Size{2, 2}, {6, 8}}) run(size, 3);
  }
}

TEST(Distances, PathAndDiameterAgreeWithPlainSearches) {
  int longer = 0;
  for_all_grounds(usual_legend(), [&](Validator& validator, const LegendSpec& legend, const Grids& levels) {
    const auto metrics = validator.measure(Stacked(levels).batch(), metric::path | metric::diameter);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const Ground ground(legend, levels[i]);
      ASSERT_EQ(metrics[i].path, ground.path()) << to_text(levels[i]);
      ASSERT_GE(metrics[i].diameter, metrics[i].path);
      ASSERT_EQ(metrics[i].regions + metrics[i].zones + metrics[i].undecided, 0U);
      if (levels[i].area() > 256) continue;
      ASSERT_EQ(metrics[i].diameter, ground.diameter()) << to_text(levels[i]);
      longer += metrics[i].diameter > metrics[i].path ? 1 : 0;
    }
  });
  EXPECT_TRUE(longer > 0 || trials(12) < 12);
}

TEST(Distances, ADiameterThatOutrunsTheBudgetIsUndecided) {
  LegendSpec torus = usual_legend();
  torus.movement.wrap = Movement::Wrap::both;
  const Grid level = filled({20, 20}, '.');
  EXPECT_EQ(Validator(Legend(torus)).measure(batch_of(level), metric::diameter)[0].diameter, 20);
  const Metrics hurried =
      Validator(Legend(torus), {.budget = 1}).measure(batch_of(level), metric::diameter)[0];
  EXPECT_EQ(hurried.diameter, -1);
  EXPECT_THAT(names_of_undecided(hurried), ElementsAre("diameter"));
}

TEST(Distances, OwnMetricsAndFieldsAgreeWithPlainSearches) {
  using Kind = OwnMetric::Kind;
  LegendSpec own = usual_legend();
  own.metrics = {{"keys", Kind::count, {{'a', 'b'}}},
                 {.name = "rooms", .kind = Kind::regions, .walls = {{'A', '~'}}},
                 {"near", Kind::distance, {{'S', 'a'}}, {{'G', 'a'}}, {{'A'}}},
                 {"firsts", Kind::distance, {{'a', 'b'}}, {{'b', 'G'}}, {}, true, std::nullopt},
                 {.name = "both", .kind = Kind::sum, .sum = {2, 3}, .when = {{0, 1, 2}}}};
  for_all_grounds(own, [&](Validator& validator, const LegendSpec& legend, const Grids& levels) {
    const Stacked stacked(levels);
    const std::vector<Metrics> metrics = validator.measure(stacked.batch(), metric::own);
    const std::vector<Metrics> last =
        validator.measure(stacked.batch(), parse_metrics("both", validator.legend()));
    Steps fields(stacked.values.size());
    validator.distances(stacked.batch(), {{'S', 'b'}}, {{'A'}}, fields);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const Ground ground(legend, levels[i]);
      const auto keys = std::ssize(ground.tiles_of(U"ab"));
      const int near = ground.distance(U"Sa", U"Ga", U"A", false);
      const int way = ground.distance(U"ab", U"bG", U"", true);
      const int firsts = way == -1 ? levels[i].area() : way;
      const int both = keys == 1 || keys == 2 ? near + firsts : 0;
      ASSERT_THAT(Steps(metrics[i].own.begin(), metrics[i].own.begin() + 5),
                  ElementsAre(keys, ground.regions(U"A~").size(), near, firsts, both))
          << to_text(levels[i]);
      ASSERT_THAT(Steps(last[i].own.begin(), last[i].own.begin() + 5), ElementsAre(0, 0, 0, 0, both));
      const auto field = std::span(fields).subspan(i * levels[i].area(), levels[i].area());
      ASSERT_EQ(Steps(field.begin(), field.end()), ground.from(ground.tiles_of(U"Sb"), U"A"))
          << to_text(levels[i]);
    }
  });
}

TEST(Distances, OwnMetricsTellLikeTilesApartInEveryFormOfBatch) {
  Validator validator(parse_legend(R"(ids = { 0 = "floor", 1 = "floor", -2 = "floor", 1000 = "floor" }
    metrics = { ones = { count = 1 }, negative = { count = -2 }, large = { count = 1000 } })"),
                      {.threads = 1});
  constexpr Shape shape = {150, 1, 3};  // Several groups.
  const auto counts = [&](const Batch& batch, std::size_t level) {
    const Metrics metrics = validator.measure(batch, metric::own).at(level);
    return Steps(metrics.own.begin(), metrics.own.begin() + 3);
  };
  std::vector<std::int8_t> bytes(shape.count * shape.area());
  bytes[3] = bytes[447] = bytes[448] = 1;
  std::vector<std::int32_t> wide(bytes.begin(), bytes.end());
  std::vector<float> scores(2 * bytes.size());
  scores[scores.size() - 1] = 1;
  bytes[449] = -2;
  wide[449] = 1000;
  EXPECT_THAT(counts(TileBatch::of(bytes.data(), shape), 149), ElementsAre(2, 1, 0));
  EXPECT_THAT(counts(TileBatch::of(wide.data(), shape), 1), ElementsAre(1, 0, 0));
  EXPECT_THAT(counts(TileBatch::of(wide.data(), shape), 149), ElementsAre(2, 0, 1));
  EXPECT_THAT(counts(ScoreBatch::of(scores.data(), ScoreType::float32, shape, 2), 149), ElementsAre(1, 0, 0));
}

TEST(Distances, AnInvalidLevelHasNoneAndSparesItsBatch) {
  Validator validator(parse_legend("[tiles]\n'.' = 'floor'\nx = 'floor'\n[metrics.xs]\ncount = 'x'", "l"));
  const TileBatch batch = TileBatch::of("x?.x..", {2, 1, 3});
  const std::vector<Metrics> metrics = validator.measure(batch, metric::own | metric::path);
  EXPECT_THAT((Steps{metrics[0].own[0], metrics[0].path, metrics[1].own[0], metrics[1].path}),
              ElementsAre(0, -1, 1, 2));
  Steps field(6);
  validator.distances(batch, {{'x'}}, {}, field);
  EXPECT_THAT(field, ElementsAre(-1, -1, -1, 0, 1, 2));
  expect_error(ErrorCode::bad_option, "tile 'y'", [&] { validator.distances(batch, {{'y'}}, {}, field); });
  const Layers layers = validator.pack(batch.slice(1, 1));
  expect_error(ErrorCode::bad_batch, "packed levels",
               [&] { std::ignore = validator.measure(layers.view(), metric::own); });
}

TEST(Distances, AMistakeInAMetricNamesItsLine) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"[metrics.steps]\ncount = 'x'", "line 4: the metric 'steps' has a built-in name"},
      {"[metrics.'a,b']\ncount = 'x'", "needs a name of ASCII"},
      {"[metrics.a]\ncount = 'y'", "tile 'y', which the legend does not list"},
      {"[metrics.a]\nfrom = 'x'", "both 'from' and 'to'"},
      {"[metrics.a]\nfrom = 'x'\nto = '#'", "which is a wall to it"},
      {"[metrics.a]\ncount = 'x'\nregions = true", "exactly one of"},
      {"[metrics.a]\ncount = 'x'\nwalls = 'x'", "takes no 'walls'"},
      {"[metrics.a]\nsum = ['a']", "line 5: the legend defines no metric 'a' before"},
      {"[metrics.a]\ncount = 'x'\n[metrics.b]\ncount = 'x'\nwhen = { a = 'x' }", "line 8: 'when'"},
      {"[metrics.a]\ncuont = 'x'", "unknown name 'cuont'"}};
  for (const auto& [text, words] : mistakes) {
    const std::string legend = std::string("[tiles]\n'#' = 'wall'\nx = 'floor'\n") + text;
    expect_error(ErrorCode::bad_legend, words, [&] { parse_legend(legend, "l"); });
  }
  expect_error(ErrorCode::bad_option, "unknown metric 'pth'", [] { parse_metrics("steps,pth"); });
  expect_error(ErrorCode::bad_option, "unknown metric ''", [] { parse_metrics(""); });
  EXPECT_EQ(parse_metrics("default, path"), metric::defaults | metric::path);
}

TEST(Entered, TilesAreThoseThatProgressCounts) {
  std::vector<std::int8_t> tiles(18);
  Validator().entered(TileBatch::of("a.S>.B..G"
                                    ".A.aS~.G.",
                                    {2, 1, 9}),
                      tiles);
  EXPECT_THAT(tiles, ElementsAre(1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0));
  Random random = test_random();
  int undecided = 0;
  const auto check = [&](const LegendSpec& legend, const Grids& levels) {
    const Stacked stacked(levels);
    std::vector<std::int8_t> hurried(stacked.values.size());
    tiles.resize(hurried.size());
    Validator validator{Legend(legend)};
    validator.entered(stacked.batch(), tiles);
    Validator(Legend(legend), {.budget = 1}).entered(stacked.batch(), hurried);
    const std::vector<Metrics> metrics = validator.measure(stacked.batch(), metric::progress);
    for (std::size_t i = 0, at = 0; i < levels.size(); ++i) {
      const Ground ground(legend, levels[i]);
      int open = 0;
      int entered = 0;
      for (int tile = 0; tile < levels[i].area(); ++tile, ++at) {
        ASSERT_TRUE(hurried[at] == tiles[at] || hurried[at] == -1) << to_text(levels[i]);
        undecided += hurried[at] == -1 ? 1 : 0;
        open += ground.is_open(tile) ? 1 : 0;
        entered += tiles[at];
      }
      ASSERT_EQ(entered, std::lround(metrics[i].progress * open)) << to_text(levels[i]);
    }
  };
  for_random_levels(random, 8, check);
  for_levels_with(random, mechanic::all, {}, 4, check);
  EXPECT_GT(undecided, 0);
}

TEST(Distances, BinaryLevelsGetTheOutsideAnswers) {
  std::ifstream answers(shared_file("answers/pcg-benchmark-binary-14x14.csv"));
  if (!answers) GTEST_SKIP() << "the shared answers are absent";
  const Legend legend = parse_legend("[ids]\n0 = 'wall'\n1 = 'floor'", "binary");
  const Stacked levels(read_levels(shared_file("answers/pcg-benchmark-binary-14x14.npy"), legend).at(0));
  std::string line;
  answers >> line;
  for (const Metrics& metrics :
       Validator(legend).measure(levels.batch(), metric::built_in & ~metric::edits)) {
    answers >> line;
    ASSERT_THAT(line, testing::HasSubstr("," + std::to_string(metrics.regions) + "," +
                                         std::to_string(metrics.path) + ","));
    ASSERT_THAT(line, testing::EndsWith("," + std::to_string(metrics.diameter)));
  }
}

}  // namespace
}  // namespace softlock::test
