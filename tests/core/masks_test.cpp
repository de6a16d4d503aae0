// Levels as plain layers.
#include "softlock/masks.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <string>

#include "softlock/validator.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace softlock::test {
namespace {

/// The layers of levels in the built-in legend. True is a value whose low half is 0.
template <class Value>
struct Layered {
  std::deque<std::vector<Value>> storage;
  Masks masks;

  Layered(std::string_view tiles, Shape shape) {
    const auto layer = [&](std::string_view members, bool numbered = false) {
      std::vector<Value>& values = storage.emplace_back();
      for (const char tile : tiles) {
        const std::size_t place = members.find(tile) + 1;
        values.push_back(static_cast<Value>(numbered || place == 0 ? place : 1ULL << 4 * sizeof(Value)));
      }
      return TileBatch::of(values.data(), shape);
    };
    masks = {layer(".SaA"),       layer("^>v<~"), layer("akx"), layer("AKx"),
             layer("^>v<", true), layer("S"),     layer("G")};
  }
};

std::vector<Verdict> judge(const Masks& masks, bool spent = false) {
  std::vector<std::uint8_t> ids(masks.shape().count * masks.shape().area());
  return Validator(mask_legend(spent), {.rules = masks.rules(rule::all)}).check(masks.stack(ids));
}

template <class Value>
void expect_the_verdicts_of_tiles(std::string_view alphabet, bool spent) {
  Random random = test_random();
  const Shape shape = {static_cast<std::size_t>(trials(500)), 4, 5};
  std::string tiles(shape.count * shape.area(), ' ');
  for (std::size_t i = 0; i < tiles.size(); ++i)
    tiles[i] = i % shape.area() == 7 ? 'S' : random.pick(alphabet);
  Layered<Value> layered(tiles, shape);
  Validator validator({}, {.rules = rule::all});
  TileBatch batch = TileBatch::of(tiles.data(), shape);
  EXPECT_EQ(judge(layered.masks, spent), validator.check(batch));
  EXPECT_EQ(judge(layered.masks.slice(shape.count / 2, 1), spent),
            validator.check(batch.slice(shape.count / 2, 1)));

  Masks& masks = layered.masks;
  for (TileBatch* view : {&batch, &masks.base, &masks.trap, &masks.key, &masks.door, &*masks.direction,
                          &*masks.start, &*masks.goal}) {
    std::swap(view->shape.height, view->shape.width);
    std::swap(view->strides.row, view->strides.column);
  }
  EXPECT_EQ(judge(masks, spent), validator.check(batch)) << "transposed";
}

TEST(Masks, GiveTheVerdictsOfTheirTiles) {
  expect_the_verdicts_of_tiles<std::uint8_t>("###......^>v<~~aAG", false);
  expect_the_verdicts_of_tiles<std::int16_t>("###......^>v<~~kKKG", true);
  expect_the_verdicts_of_tiles<std::uint32_t>("#...>~aAG", false);
  expect_the_verdicts_of_tiles<std::int64_t>("#...v~kKG", true);
}

TEST(Masks, MakeALevelInvalidForAnOverlapOrABadDirection) {
  Layered<std::int64_t> layered("SxGS>GS>GS.G", {4, 1, 3});
  std::vector<std::int64_t>& directions = layered.storage[4];
  directions[4] = 256 + 2;
  directions[7] = -1;
  directions[10] = 9;  // No trap is there.
  const Verdict invalid = {.status = Status::invalid};
  EXPECT_EQ(judge(layered.masks), (std::vector<Verdict>{invalid, invalid, invalid, {}}));
  EXPECT_EQ(layered.masks.why_invalid(0), "row 0, column 1: one tile is in the layers key and door");
  EXPECT_EQ(layered.masks.why_invalid(2), "row 0, column 1: a trap's direction is not 0 to 4");
  EXPECT_EQ(layered.masks.why_invalid(3), "");
}

TEST(Masks, SupportOnlyTheRulesThatTheirLayersDo) {
  const Rules always = rule::downstream | rule::disconnected;
  const Rules started = always | rule::start | rule::unreachable;
  // By whether there are directions (1), a start (2) and a goal (4).
  const Rules supported[] = {0, always, started, started, 0, always | rule::goal, rule::all, rule::all};
  for (unsigned given = 0; given < 8; ++given) {
    Masks masks;
    if ((given & 1) != 0) masks.direction.emplace();
    if ((given & 2) != 0) masks.start.emplace();
    if ((given & 4) != 0) masks.goal.emplace();
    for (std::size_t bit = 0; bit < rule_names.size(); ++bit) {
      const Rules one = Rules{1} << bit;
      if ((supported[given] & one) != 0) {
        EXPECT_EQ(masks.rules(one), one);
      } else {
        expect_error(ErrorCode::bad_option, rule_names[bit], [&] { return masks.rules(one); });
      }
    }
    if (supported[given] == 0) {
      expect_error(ErrorCode::bad_option, "'downstream'", [&] { return masks.rules(); });
    } else {
      EXPECT_EQ(masks.rules(), given >= 6 ? rule::defaults : rule::downstream);
    }
  }
}

TEST(Masks, RefuseShapesThatDiffer) {
  Layered<std::uint8_t> layered("S.G", {1, 1, 3});
  std::vector<std::uint8_t> ids(2);
  expect_error(ErrorCode::bad_batch, "room for 2", [&] { layered.masks.stack(ids); });
  layered.masks.goal->shape.width = 2;
  expect_error(ErrorCode::bad_batch, "'goal' is 1x1x2", [&] { layered.masks.stack(ids); });
}

}  // namespace
}  // namespace softlock::test
