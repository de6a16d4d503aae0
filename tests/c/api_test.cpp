#include <gmock/gmock.h>

#include <cstdint>
#include <memory>
#include <thread>

#include "softlock/explain.hpp"
#include "softlock/generate.hpp"
#include "softlock/legend_file.hpp"
#include "softlock/softlock.h"

namespace softlock::test {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsNan;

using Handle = std::unique_ptr<softlock_validator, decltype(&softlock_destroy)>;

Handle create(const char* legend = nullptr, softlock_options options = {}) {
  softlock_validator* validator = nullptr;
  EXPECT_EQ(softlock_create(legend, &options, &validator), SOFTLOCK_OK) << softlock_last_error();
  return {validator, softlock_destroy};
}

template <class Integer>
softlock_verdict check_row(const Handle& handle, softlock_tile_type type, const std::vector<Integer>& row) {
  softlock_verdict verdict{};
  EXPECT_EQ(softlock_check(handle.get(), row.data(), type, 1, 1, row.size(), &verdict), SOFTLOCK_OK);
  return verdict;
}

softlock_verdict check_row(const Handle& handle, std::string_view row) {
  return check_row(handle, SOFTLOCK_CHAR8, std::vector(row.begin(), row.end()));
}

void expect_failure(softlock_error error, softlock_error expected, const char* cause) {
  EXPECT_EQ(error, expected) << cause;
  EXPECT_THAT(softlock_last_error(), HasSubstr(cause));
}

constexpr Shape dungeons_shape = {200, 16, 20};

std::vector<std::uint8_t> dungeons() {
  std::vector<std::uint8_t> tiles(dungeons_shape.count * dungeons_shape.area());
  generate({.height = dungeons_shape.height, .width = dungeons_shape.width}, 0, tiles);
  tiles[3] = '?';
  return tiles;
}

TEST(C, GivesTheVerdictsOfTheCppLibrary) {
  const auto tiles = dungeons();
  const auto [count, height, width] = dungeons_shape;
  for (const std::uint32_t budget : {1U, default_budget}) {
    const auto expected = Validator({}, {.rules = rule::all, .budget = budget})
                              .check(TileBatch::of(tiles.data(), dungeons_shape));
    const Handle handle = create(nullptr, {"all", "scalar", budget, 2});
    std::vector<softlock_verdict> verdicts(count);
    ASSERT_EQ(
        softlock_check(handle.get(), tiles.data(), SOFTLOCK_CHAR8, count, height, width, verdicts.data()),
        SOFTLOCK_OK);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_THAT(verdicts[i],
                  FieldsAre(expected[i].passed(), expected[i].broken, expected[i].undecided, i == 0));
    }
  }
}

TEST(C, EachTileTypeHasItsWidthSignAndAlphabet) {
  const Handle handle = create(R"(tiles = { S = "start", "é" = "goal" }
                                  ids = { 1 = "start", -2 = "goal", 254 = "wall" })");
  const auto passes = FieldsAre(1, 0, 0, 0);
  const auto is_invalid = FieldsAre(0, 0, 0, 1);
  EXPECT_THAT(check_row<std::uint8_t>(handle, SOFTLOCK_CHAR8, {'S', 0xE9}), passes);
  EXPECT_THAT(check_row<char16_t>(handle, SOFTLOCK_CHAR16, {'S', 0xE9}), passes);
  EXPECT_THAT(check_row<char32_t>(handle, SOFTLOCK_CHAR32, {'S', 0xE9}), passes);
  EXPECT_THAT(check_row<std::int8_t>(handle, SOFTLOCK_INT8, {1, -2}), passes);
  EXPECT_THAT(check_row<std::int16_t>(handle, SOFTLOCK_INT16, {1, -2}), passes);
  EXPECT_THAT(check_row<std::int32_t>(handle, SOFTLOCK_INT32, {1, -2}), passes);
  EXPECT_THAT(check_row<std::int64_t>(handle, SOFTLOCK_INT64, {1, -2}), passes);
  EXPECT_EQ(check_row<std::int8_t>(handle, SOFTLOCK_UINT8, {1, -2}).broken, SOFTLOCK_RULE_GOAL);
  EXPECT_THAT(check_row<std::int16_t>(handle, SOFTLOCK_UINT16, {1, -2}), is_invalid);
  EXPECT_THAT(check_row<std::int32_t>(handle, SOFTLOCK_UINT32, {1, -2}), is_invalid);
  EXPECT_THAT(check_row<std::int64_t>(handle, SOFTLOCK_UINT64, {1, -2}), is_invalid);
}

TEST(C, RefusesCharactersWithALegendOfIds) {
  const Handle handle = create("other = 'wall'\nids = { 1 = 'start', 2 = 'goal' }");
  std::string tiles = "SG";
  softlock_verdict verdict{};
  softlock_repair_result repair{};
  double steps = 0;
  const char* json = nullptr;
  const auto expect_refused = [](softlock_error error) {
    expect_failure(error, SOFTLOCK_BAD_BATCH, "the legend has no [tiles]");
  };
  expect_refused(softlock_check(handle.get(), tiles.data(), SOFTLOCK_CHAR8, 1, 1, 2, &verdict));
  expect_refused(softlock_measure(handle.get(), u"SG", SOFTLOCK_CHAR16, 1, 1, 2, "steps", &steps));
  expect_refused(softlock_explain(handle.get(), U"SG", SOFTLOCK_CHAR32, 1, 2, &json));
  expect_refused(softlock_repair(handle.get(), tiles.data(), SOFTLOCK_CHAR8, 1, 1, 2, &repair));
  EXPECT_EQ(check_row<std::uint8_t>(handle, SOFTLOCK_UINT8, {1, 2}).passed, 1U);
}

TEST(C, TakesPresetsAndNamesHouseRules) {
  EXPECT_EQ(check_row<int>(create("pcgrl-zelda"), SOFTLOCK_INT32, {2, 4, 3}).broken,
            SOFTLOCK_RULE_UNWINNABLE);
  const Handle handle = create("tiles = { S = 'start', G = 'goal' }\nrules.long-enough.min-steps = 2");
  EXPECT_EQ(check_row(handle, "SG").broken, 1U << 8);
  EXPECT_STREQ(softlock_rule_name(handle.get(), 4), "dead-end");
  EXPECT_STREQ(softlock_rule_name(handle.get(), 8), "long-enough");
  EXPECT_EQ(softlock_rule_name(handle.get(), 9), nullptr);
  EXPECT_EQ(softlock_rule_name(nullptr, 0), nullptr);
}

TEST(C, MeasuresByNameAndGivesNanWhereThereIsNoValue) {
  const Handle handle = create(R"(tiles = { S = "start", G = "goal", "#" = "wall", e = "floor" }
                                  metrics.enemies.count = "e")");
  std::array<double, 4> values{};
  const auto measure = [&](const char* name) {
    return softlock_measure(handle.get(), "SeGS#GSe?###", SOFTLOCK_CHAR8, 4, 1, 3, name, values.data());
  };
  ASSERT_EQ(measure("steps"), SOFTLOCK_OK);
  EXPECT_THAT(values, ElementsAre(2, IsNan(), IsNan(), IsNan()));
  ASSERT_EQ(measure("regions"), SOFTLOCK_OK);
  EXPECT_THAT(values, ElementsAre(1, 2, IsNan(), 0));
  ASSERT_EQ(measure("enemies"), SOFTLOCK_OK);
  EXPECT_THAT(values, ElementsAre(1, 0, IsNan(), 0));
  expect_failure(measure("stops"), SOFTLOCK_BAD_OPTION, "unknown metric 'stops'");
  expect_failure(measure("all"), SOFTLOCK_BAD_OPTION, "one at a time");
  expect_failure(measure(nullptr), SOFTLOCK_NULL_ARGUMENT, "metric");
}

TEST(C, ExplainsAsTheCppLibraryDoes) {
  const Handle handle = create();
  for (const std::string_view row : {"S.A.a.G", "S?G"}) {
    const char* json = nullptr;
    ASSERT_EQ(softlock_explain(handle.get(), row.data(), SOFTLOCK_CHAR8, 1, row.size(), &json), SOFTLOCK_OK);
    EXPECT_EQ(json, to_json(explain(Validator(), TileBatch::of(row.data(), {1, 1, row.size()}))));
  }
}

TEST(C, RepairsInPlaceAndListsTheEdits) {
  const Handle handle = create();
  std::u16string tiles =
      u"S.G"
      u"S#G"
      u"S?#"
      u"G#S";
  std::array<softlock_repair_result, 4> results{};
  ASSERT_EQ(softlock_repair(handle.get(), tiles.data(), SOFTLOCK_CHAR16, 4, 1, 3, results.data()),
            SOFTLOCK_OK);
  EXPECT_TRUE(tiles ==
              u"S.G"
              u"S.G"
              u"S?#"
              u"G.S");
  EXPECT_THAT(results, ElementsAre(FieldsAre(1, 1, 0, _), FieldsAre(1, 1, 1, _), FieldsAre(0, 0, 0, _),
                                   FieldsAre(1, 1, 1, results[1].edits + 1)));
  EXPECT_THAT(*results[3].edits, FieldsAre(testing::StrEq("dig"), '#', '.', 0, 1, 0, 1));
}

TEST(C, ARepairWritesNoValueThatItsTypeCannotHold) {
  const Handle handle = create("ids = { 1 = 'wall', 2 = 'start', 3 = 'goal', 257 = 'floor' }");
  softlock_repair_result result{};
  std::vector<std::uint16_t> wide = {2, 1, 3};
  ASSERT_EQ(softlock_repair(handle.get(), wide.data(), SOFTLOCK_UINT16, 1, 1, 3, &result), SOFTLOCK_OK);
  EXPECT_EQ(check_row(handle, SOFTLOCK_UINT16, wide).passed, 1);
  std::vector<std::uint8_t> narrow = {2, 1, 3};
  ASSERT_EQ(softlock_repair(handle.get(), narrow.data(), SOFTLOCK_UINT8, 1, 1, 3, &result), SOFTLOCK_OK);
  EXPECT_EQ(check_row(handle, SOFTLOCK_UINT8, narrow).passed, result.passed);
}

TEST(C, RefusesABadLegendOrOption) {
  const auto refuses = [](const char* legend, softlock_options options, softlock_error error,
                          const char* cause) {
    const Handle other = create();
    softlock_validator* validator = other.get();
    expect_failure(softlock_create(legend, &options, &validator), error, cause);
    EXPECT_EQ(validator, nullptr);
  };
  refuses("[tiles]\nS = 'begin'", {}, SOFTLOCK_BAD_LEGEND, "line 2");
  refuses("my.toml", {}, SOFTLOCK_BAD_LEGEND, "the presets are builtin, ");
  refuses(nullptr, {"winnable", nullptr, 0, 0}, SOFTLOCK_BAD_OPTION, "'winnable'");
  refuses(nullptr, {nullptr, "cuda", 0, 0}, SOFTLOCK_BACKEND_UNAVAILABLE, "'cuda'");
  expect_failure(softlock_create(nullptr, nullptr, nullptr), SOFTLOCK_NULL_ARGUMENT, "validator is NULL");
}

TEST(C, RefusesABadBatchAndStillWorks) {
  const Handle handle = create();
  softlock_verdict verdict = {7, 7, 7, 7};
  const auto check = [&](const void* tiles, softlock_tile_type type, Shape shape) {
    return softlock_check(handle.get(), tiles, type, shape.count, shape.height, shape.width, &verdict);
  };
  expect_failure(check("SG", SOFTLOCK_CHAR8, {1, 0, 2}), SOFTLOCK_BAD_BATCH, "4096");
  expect_failure(check("SG", 11, {1, 1, 2}), SOFTLOCK_BAD_BATCH, "no tile type 11");
  expect_failure(check(nullptr, SOFTLOCK_CHAR8, {1, 1, 2}), SOFTLOCK_NULL_ARGUMENT, "tiles is NULL");
  expect_failure(check("SG", SOFTLOCK_CHAR8, {SIZE_MAX, 1, 2}), SOFTLOCK_OUT_OF_MEMORY, "memory");
  expect_failure(softlock_check(nullptr, "SG", SOFTLOCK_CHAR8, 1, 1, 2, &verdict), SOFTLOCK_NULL_ARGUMENT,
                 "validator");
  expect_failure(softlock_explain(handle.get(), "SG", SOFTLOCK_CHAR8, 1, 2, nullptr), SOFTLOCK_NULL_ARGUMENT,
                 "json");
  EXPECT_THAT(verdict, FieldsAre(7, 7, 7, 7));
  EXPECT_EQ(softlock_check(handle.get(), nullptr, SOFTLOCK_CHAR8, 0, 1, 2, nullptr), SOFTLOCK_OK);
  EXPECT_EQ(check_row(handle, "SG").passed, 1);
}

TEST(C, EachThreadHasItsOwnMessage) {
  softlock_create(nullptr, nullptr, nullptr);
  std::thread([] {
    EXPECT_STREQ(softlock_last_error(), "");
    softlock_check(create().get(), nullptr, SOFTLOCK_CHAR8, 1, 1, 1, nullptr);
  }).join();
  EXPECT_STREQ(softlock_last_error(), "validator is NULL");
}

TEST(C, ALongMessageIsCutBetweenCharacters) {
  for (std::string name : {"a", "ab"}) {
    for (int i = 0; i < 2000; ++i) name += "é";
    const softlock_options options = {nullptr, name.c_str(), 0, 0};
    softlock_validator* validator = nullptr;
    EXPECT_EQ(softlock_create(nullptr, &options, &validator), SOFTLOCK_BAD_OPTION);
    EXPECT_THAT(softlock_last_error(), testing::EndsWith("éé"));
  }
}

}  // namespace
}  // namespace softlock::test
