#include "softlock/generate.hpp"

#include <algorithm>
#include <map>

#include "softlock/legend_file.hpp"
#include "softlock/validator.hpp"
#include "tests/reference/judge.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using Tiles = std::vector<std::uint8_t>;

Tiles levels_of(const Recipe& recipe, std::size_t count, std::uint64_t first = 0, unsigned threads = 1) {
  Tiles tiles(count * recipe.height * recipe.width);
  generate(recipe, first, tiles, threads);
  return tiles;
}

std::vector<Verdict> verdicts_of(const Recipe& recipe, std::size_t count) {
  const Tiles tiles = levels_of(recipe, count);
  static const Legend puzzle = load_legend("puzzle");
  static const Legend mario = load_legend("vglc-mario");
  return Validator(recipe.family == "puzzle"       ? puzzle
                   : recipe.family == "platformer" ? mario
                                                   : Legend())
      .check(TileBatch::of(tiles.data(), {count, recipe.height, recipe.width}));
}

/// Every size up to 12x12, and some larger.
std::vector<Shape> many_shapes() {
  std::vector<Shape> shapes = {{3000, 16, 16}, {2000, 32, 32}, {1000, 64, 64}, {300, 1, 700}, {300, 700, 2},
                               {300, 3, 300},  {300, 33, 65},  {30, 256, 256}, {3, 1000, 700}};
  for (std::size_t height = 1; height <= 12; ++height) {
    for (std::size_t width = 1; width <= 12; ++width) shapes.push_back({200, height, width});
  }
  return shapes;
}

void expect_only_faults_fail(const char* family, std::size_t thinning, std::size_t least_side = 1) {
  for (Shape shape : many_shapes()) {
    if (std::min(shape.height, shape.width) < least_side) continue;
    shape.count /= thinning;
    for (const bool faulted : {false, true}) {
      const auto verdicts =
          verdicts_of({family, shape.height, shape.width, 1, faulted ? 1'000'000U : 0U}, shape.count);
      const bool passes = !faulted && shape.area() > 1;
      for (std::size_t i = 0; i < shape.count; ++i) {
        ASSERT_TRUE(passes ? verdicts[i].passed() : verdicts[i].broken != 0)
            << shape.height << "x" << shape.width << " level " << i << " faulted " << faulted;
      }
    }
  }
}

TEST(Generate, SoundDungeonsPassAndFaultedOnesFail) { expect_only_faults_fail("dungeon", 1); }

TEST(Generate, SoundPuzzlesPassAndFaultedOnesFail) { expect_only_faults_fail("puzzle", 4); }

TEST(Generate, SoundPlatformersPassAndFaultedOnesFail) { expect_only_faults_fail("platformer", 2, 4); }

TEST(Generate, PuzzlesUseEveryMechanicAndFailInSeveralWays) {
  const Recipe recipe{.family = "puzzle", .faults_per_million = 500'000};
  const Legend legend = load_legend("puzzle");
  std::set<Role> roles;
  for (const std::uint8_t tile : levels_of(recipe, 20))
    roles.insert(legend.tiles().at(legend.code(tile)).role);
  for (auto role = static_cast<int>(Role::key); role <= static_cast<int>(Role::deadly); ++role)
    EXPECT_TRUE(roles.contains(static_cast<Role>(role))) << role_names[role];
  std::map<Rules, int> counts;
  for (const Verdict verdict : verdicts_of(recipe, 1000)) ++counts[verdict.broken];
  EXPECT_NEAR(counts[0], 500, 60);
  for (const Rules rules : {rule::unwinnable, rule::downstream | rule::unwinnable, rule::dead_end})
    EXPECT_GT(counts[rules], 10) << rules;
}

TEST(Generate, FaultsComeInTheShareAskedForAndInSeveralKinds) {
  std::map<Rules, int> counts;
  for (const Verdict verdict : verdicts_of({.faults_per_million = 250'000}, 4000)) ++counts[verdict.broken];
  EXPECT_NEAR(counts[0], 3000, 120);
  EXPECT_GT(counts[rule::downstream | rule::unwinnable], 200);
  EXPECT_GT(counts[rule::unwinnable], 200);
  EXPECT_GT(counts[rule::dead_end], 20);
  EXPECT_GT(counts[rule::missable], 40);
}

TEST(Generate, EveryFamilyGivesValidLevelsWithAStartAndAGoal) {
  for (const std::string_view family : families()) {
    for (const Shape shape : many_shapes()) {
      if (family == "platformer" && std::min(shape.height, shape.width) < 4) continue;
      const std::size_t count = std::min<std::size_t>(shape.count, 20);
      for (const Verdict verdict :
           verdicts_of({std::string(family), shape.height, shape.width, 2, 0}, count)) {
        ASSERT_EQ(verdict.status, Status::judged);
        ASSERT_EQ(verdict.broken & (rule::start | rule::goal), shape.area() == 1 ? rule::goal : 0)
            << family << " " << shape.height << "x" << shape.width;
      }
    }
  }
}

TEST(Generate, WorldsAreConnected) {
  Validator validator({}, {.rules = rule::disconnected});
  for (const Shape shape : many_shapes()) {
    const Tiles tiles = levels_of({"world", shape.height, shape.width, 3}, shape.count / 3);
    const auto verdicts =
        validator.check(TileBatch::of(tiles.data(), {shape.count / 3, shape.height, shape.width}));
    EXPECT_TRUE(std::ranges::all_of(verdicts, &Verdict::passed)) << shape.height << "x" << shape.width;
  }
}

TEST(Generate, WfcPiecesMatchYetLevelsOftenSplit) {
  constexpr std::size_t side = 18;
  constexpr std::size_t count = 300;
  const Tiles tiles = levels_of({"wfc", side, side, 3}, count);
  const auto verdicts =
      Validator({}, {.rules = rule::disconnected}).check(TileBatch::of(tiles.data(), {count, side, side}));
  std::size_t split = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto is_open = [&](std::size_t y, std::size_t x) {
      return tiles[(i * side + y) * side + x] != '#';
    };
    for (std::size_t seam = 3; seam < side; seam += 3) {
      for (std::size_t along = 0; along < side; ++along) {
        ASSERT_EQ(is_open(seam - 1, along), is_open(seam, along)) << "level " << i;
        ASSERT_EQ(is_open(along, seam - 1), is_open(along, seam)) << "level " << i;
      }
    }
    const auto first = tiles.begin() + static_cast<std::ptrdiff_t>(i * side * side);
    const reference::Grid grid{side, side, {first, first + side * side}};
    ASSERT_EQ(verdicts[i].broken, reference::judge(Legend().spec(), grid, 1).broken & rule::disconnected)
        << "level " << i;
    split += verdicts[i].broken != 0 ? 1 : 0;
  }
  EXPECT_GT(split, count / 4);
  EXPECT_LT(split, count);
}

TEST(Generate, ALevelDependsOnItsSeedAndIndexAlone) {
  for (const std::string_view family : families()) {
    Recipe recipe{std::string(family), 21, 34, 5};
    const Tiles all = levels_of(recipe, 400);
    EXPECT_EQ(levels_of(recipe, 400, 0, 3), all);
    EXPECT_EQ(levels_of(recipe, 3, 397), Tiles(all.end() - 3 * 21 * 34, all.end()));
    ++recipe.seed;
    EXPECT_NE(levels_of(recipe, 1), Tiles(all.begin(), all.begin() + 21 * 34));
  }
}

// Users keep seeds in place of files. A commit that changes one of these numbers must say so.
TEST(Generate, SignaturesArePinned) {
  const std::map<std::string, std::uint64_t> pinned = {
      {"dungeon", 0x83509410FA5D7579}, {"cave", 0x6F51AA5040CF3D84},      {"maze", 0xABAF23D6545F43E0},
      {"noise", 0xD4713858396A1F8A},   {"wfc", 0xDE2C5C0A910C17C6},       {"world", 0x19CE53FAB6687C6A},
      {"puzzle", 0xEA7540CAE0CF4E8A},  {"platformer", 0xE982396EBD576518}};
  for (const auto& [family, signature] : pinned) {
    std::uint64_t fnv1a = 0xCBF29CE484222325;
    for (const Shape shape : {Shape{50, 7, 11}, Shape{50, 32, 32}, Shape{5, 130, 65}}) {
      for (const std::uint8_t tile : levels_of({family, shape.height, shape.width, 42}, shape.count)) {
        fnv1a = (fnv1a ^ tile) * 0x100000001B3;
      }
    }
    EXPECT_EQ(fnv1a, signature) << family << " 0x" << std::hex << fnv1a;
  }
}

TEST(Generate, RefusesABadRecipe) {
  Tiles tiles(5);
  expect_error(ErrorCode::bad_option, "dungeon, cave", [&] { generate({.family = "forest"}, 0, tiles); });
  expect_error(ErrorCode::bad_option, "1 to 4096", [&] { generate({.height = 0}, 0, tiles); });
  expect_error(ErrorCode::bad_option, "1 to 4096", [&] { generate({.width = 4097}, 0, tiles); });
  expect_error(ErrorCode::bad_batch, "whole number", [&] { generate({.height = 2, .width = 2}, 0, tiles); });
}

}  // namespace
}  // namespace softlock::test
