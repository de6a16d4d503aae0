#include <gtest/gtest.h>

#include "tests/support/errors.hpp"
#include "tests/support/legends.hpp"

namespace softlock::test {
namespace {

void expect_refused(const Tile& tile, std::string_view words) {
  LegendSpec spec = usual_legend();
  spec.tiles['Q'] = tile;
  expect_error(ErrorCode::bad_legend, words, [&] { return Legend(spec); });
  expect_error(ErrorCode::bad_legend, "'Q'", [&] { return Legend(spec); });
  spec.tiles.erase('Q');
  spec.ids[-7] = tile;
  expect_error(ErrorCode::bad_legend, "id -7", [&] { return Legend(spec); });
  spec.ids.clear();
  spec.other = tile;
  expect_error(ErrorCode::bad_legend, "'other'", [&] { return Legend(spec); });
}

TEST(Legend, RefusesABadTileByPlaceAndCause) {
  expect_refused(Tile::door({}), "empty lock");
  expect_refused(Tile::door({KeyCounts{}}), "empty lock");
  expect_refused(Tile::locked_goal({{{"a", 1}}, {}}), "empty lock");
  expect_refused(Tile::door({{{"a", 0}}}), "at least 1");
  expect_refused(Tile::door({{{"brass", 1}}}), "'brass', which no tile supplies");
  expect_refused(Tile::door({{{"k", all_keys}}}), "needs a number");
  expect_refused(Tile::door({{{"k", 1}, {"a", 1}}}), "beside another kind");
  expect_refused(Tile::key(""), "no kind");
  expect_refused({Role::floor, "a"}, "not a key");
  expect_refused({Role::floor, "", {{{"a", 1}}}}, "neither a door nor a goal");
}

TEST(Legend, RefusesNoTilesAndAnUnknownSpentKind) {
  expect_error(ErrorCode::bad_legend, "no tiles", [] { return Legend(LegendSpec{}); });
  LegendSpec spec = usual_legend();
  spec.spent.insert("brass");
  expect_error(ErrorCode::bad_legend, "'brass'", [&] { return Legend(spec); });
}

TEST(Legend, HoldsAsManyMeaningsAsItSays) {
  LegendSpec spec;
  for (int id = 0; id < 246; ++id) spec.ids[id] = Tile::key(std::to_string(id));
  EXPECT_EQ(Legend(spec).tiles().size(), 255);
  spec.ids[246] = Tile::key("one more");
  expect_error(ErrorCode::bad_legend, "246", [&] { return Legend(spec); });
}

TEST(Legend, BuiltInTilesHaveTheirRoles) {
  const Legend legend;
  const std::string_view plain = "#.SG^>v<~";
  for (std::size_t code = 0; code < plain.size(); ++code) EXPECT_EQ(legend.code(plain[code]), code);
  for (const char letter : std::string_view("abcdefk")) {
    const std::string kind(1, letter);
    EXPECT_EQ(legend.tiles().at(legend.code(letter)), Tile::key(kind));
    EXPECT_EQ(legend.tiles().at(legend.code(letter - 'a' + 'A')), Tile::door({{{kind, 1}}}));
  }
  EXPECT_EQ(legend.spec().spent, std::set<std::string>{"k"});
  EXPECT_EQ(legend.code('g'), unknown_tile);
  EXPECT_EQ(legend.code(256 + '#'), unknown_tile);
}

TEST(Legend, TheOrderOfAlternativesDoesNotMakeAnotherLock) {
  LegendSpec spec = usual_legend();
  spec.tiles['Q'] = Tile::door({{{"b", 1}}, {{"a", 1}}});
  const Legend legend(spec);
  EXPECT_EQ(legend.code('Q'), legend.code('Y'));
  EXPECT_NE(legend.code('Q'), legend.code('X'));
}

}  // namespace
}  // namespace softlock::test
