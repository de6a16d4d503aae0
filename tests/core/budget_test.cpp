// What a search gives up on depends on the level, the legend and the budget, and on nothing else.
#include <gtest/gtest.h>

#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

class Budget : public testing::TestWithParam<std::uint32_t> {
 protected:
  Random random = test_random();
};

TEST_P(Budget, WhatIsDecidedIsRight) {
  Tally tally;
  for (int left = trials(20); left > 0; --left) {
    const LegendSpec legend = left % 2 == 0 ? usual_legend() : random_legend(random, 3);
    const Size size = {random.between(3, 7), random.between(4, 9)};
    tally += expect_right(legend, make(tangle, random, legend, size, 80), GetParam());
    tally += expect_right(legend, make(cells, random, legend, {17, 19}, 5), GetParam());
  }
  if (GetParam() == 1) {
    EXPECT_GT(tally.undecided, 0) << "the budget seems to have no effect";
  }
}

TEST_P(Budget, ThreadsSplitsAndOrderChangeNothing) {
  const Legend legend(usual_legend());
  Options options{.rules = rule::all, .budget = GetParam(), .threads = 1};
  for (const Size size : {Size{6, 8}, {16, 16}, {9, 70}}) {
    // Enough tiles that the work is really shared out.
    const Grids kinds = make(any_level, random, usual_legend(), size, 200);
    const std::vector<Verdict> verdict_of_kind = verdicts_of(legend, kinds, options);
    Grids levels;
    std::vector<Verdict> expected;
    for (int left = trials(400'000) / (size.height * size.width) + 1; left > 0; --left) {
      const int kind = random.below(std::ssize(kinds));
      levels.push_back(kinds[kind]);
      expected.push_back(verdict_of_kind[kind]);
    }
    const Stored stored = store_tiles(levels);
    for (const unsigned threads : {2, 7}) {
      SCOPED_TRACE(testing::Message() << threads << " threads");
      expect_verdicts(legend, levels, stored.batch, expected, {rule::all, GetParam(), threads});
    }
    for (int first = 0, count = 1; first + count <= std::ssize(levels) && count < 20; first += count++) {
      SCOPED_TRACE(testing::Message() << count << " levels from " << first);
      options.rules = random.between(1, rule::all);
      expect_verdicts(legend, {levels.begin() + first, levels.begin() + first + count},
                      slice(stored.batch, first, count),
                      {expected.begin() + first, expected.begin() + first + count}, options);
    }
    options.rules = rule::all;
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Budget, testing::Values(1, 10, 100), testing::PrintToStringParamName());

TEST(Budgets, ALargerOneDecidesAllThatASmallerDoes) {
  Random random = test_random();
  const Legend legend(usual_legend());
  Grids levels(trials(30), filled({14, 14}, '.'));
  for (Grid& level : levels) {
    for (std::int64_t& value : level.values) value = random.pick(std::string_view("......##~~~~~K")) & 0x7F;
    for (const char tile : std::string_view("aAkHS")) level.values[random.below(level.area())] = tile & 0x7F;
  }
  std::vector<Verdict> before = verdicts_of(legend, levels, {rule::all, 1});
  for (const std::uint32_t budget : {5, 12, 25, 47, 49, 100, 1000}) {
    const std::vector<Verdict> verdicts = verdicts_of(legend, levels, {rule::all, budget});
    for (std::size_t i = 0; i < levels.size(); ++i) {
      EXPECT_EQ(verdicts[i].undecided & ~before[i].undecided, 0U) << budget << '\n' << to_text(levels[i]);
      EXPECT_EQ(verdicts[i].broken & ~before[i].undecided, before[i].broken) << to_text(levels[i]);
    }
    before = verdicts;
  }
}

TEST(RuleSets, EachGivesItsPartOfTheWholeVerdict) {
  Random random = test_random();
  const Legend legend(usual_legend());
  const Grids levels = make(tangle, random, usual_legend(), {5, 6}, trials(150));
  const Stored stored = store_tiles(levels);
  for (const std::uint32_t budget : {3U, default_budget}) {
    const std::vector<Verdict> whole = verdicts_of(legend, levels, {rule::all, budget});
    for (Rules rules = 1; rules <= rule::all; ++rules) {
      expect_verdicts(legend, levels, stored.batch, whole, {rules, budget, 1});
    }
  }
}

}  // namespace
}  // namespace softlock::test
