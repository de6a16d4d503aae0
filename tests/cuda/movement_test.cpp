// Links, ice, switches, other grids and the further kinds of key, on a GPU or its host.
#include "tests/cuda/device_data.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/mechanics.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

TEST(Moving, CallsThatWaitJudgeEveryMechanic) {
  for_movement_cases(data_file("movement"), View::top, [](const Legend& legend, const Case& known) {
    expect_verdicts(legend, known.levels, store_tiles(known.levels).batch, known.expected,
                    {.rules = rule::all});
  });
}

TEST(Moving, AStageJudgesLinksDeadlyTilesAndEveryKey) {
  Random random = test_random();
  constexpr Mechanics links = mechanic::stairs | mechanic::teleports;
  for (const Mechanics mechanics :
       {mechanic::keys | mechanic::deadly, links | mechanic::keys | mechanic::deadly}) {
    const Rules rules = (mechanics & links) != 0 ? rule::all & ~rule::disconnected : rule::all;
    for_levels_with(random, mechanics, {}, trials(10), [&](const LegendSpec& spec, const Grids& levels) {
      const Legend legend(spec);
      const Stored stored = store_tiles(levels);
      EXPECT_EQ(expect_staged_right(legend, {.rules = rules}, stored.batch), 0);
      const Layers layers = Validator(legend).pack(stored.batch);
      EXPECT_EQ(expect_staged_right(legend, {.rules = rules}, layers.view()), 0);
    });
  }
}

TEST(Moving, AStageRefusesTheRestByName) {
  Random random = test_random();
  const auto expect_refused = [&](Mechanics mechanics, const Movement& grid, const char* name) {
    const Legend legend(with_mechanics(random, usual_legend(), mechanics, grid));
    expect_error(ErrorCode::bad_option, name, [&] { const cuda::Stage stage(legend, {.rules = rule::all}); });
  };
  expect_refused(mechanic::ice, {}, "the legend's ice");
  expect_refused(mechanic::switches, {}, "the legend's switch");
  expect_refused(mechanic::stairs, {}, "'disconnected' with the legend's stairs");
  expect_refused(0, {.grid = Movement::Grid::hex_odd_rows}, "a hex grid");
  expect_refused(0, {.wrap = Movement::Wrap::x}, "a wrap");
}

}  // namespace
}  // namespace softlock::test
