// Answers that were worked out elsewhere. They hold the reference to account, as well as the back ends.
#include "tests/support/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "softlock/legend_file.hpp"
#include "tests/reference/judge.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

void expect_of_subjects(const Legend& legend, const Case& known) {
  const Stored stored = store_tiles(known.levels);
  for (const Rules rules : {rule::all, rule::defaults, rule::downstream}) {
    expect_verdicts(legend, known.levels, stored.batch, known.expected, {.rules = rules});
  }
}

void expect_of_reference(const Legend& legend, const Case& known) {
  for (std::size_t i = 0; i < known.levels.size(); ++i) {
    const reference::Answer answer = reference::judge(legend.spec(), known.levels[i], 20'000'000);
    ASSERT_TRUE(answer.valid);
    ASSERT_EQ((Verdict{answer.broken, answer.too_big}), known.expected[i]) << to_text(known.levels[i]);
  }
}

/// Calls `expect` with each batch that has answers in a folder.
void for_cases_in(const std::filesystem::path& folder, void (*expect)(const Legend&, const Case&)) {
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Legend legend = load_legend((folder / "legend.toml").string());
  std::size_t levels = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() != ".expected") continue;
    SCOPED_TRACE(entry.path());
    for (const Case& known : read_cases(entry.path(), legend)) {
      expect(legend, known);
      levels += known.levels.size();
    }
  }
  EXPECT_GT(levels, 0);
}

TEST(Cases, Worked) { for_cases_in(data_file(""), expect_of_subjects); }
TEST(Cases, Shared) { for_cases_in(shared_file("cases"), expect_of_subjects); }
TEST(Reference, AgreesWithTheWorkedCases) { for_cases_in(data_file(""), expect_of_reference); }
TEST(Reference, AgreesWithTheSharedCases) { for_cases_in(shared_file("cases"), expect_of_reference); }

TEST(Reference, SaysWhenALevelIsTooBig) {
  const Legend legend;
  const reference::Answer answer = reference::judge(legend.spec(), from_rows({"GA.S>.a"}), 2);
  EXPECT_EQ(answer.broken, rule::downstream);
  EXPECT_EQ(answer.too_big, rule::unwinnable | rule::dead_end | rule::missable | rule::unreachable);
}

/// Random Zelda levels, with pcg_benchmark's answers for those that have one player, key and door.
class PcgrlZelda : public testing::Test {
 protected:
  void SetUp() override {
    std::ifstream table(shared_file("cases/pcgrl-zelda-7x11.csv"));
    if (!table) GTEST_SKIP() << shared_file("cases") << " is absent";
    Grids all;
    for (const Grids& part : read_levels(shared_file("cases/pcgrl-zelda-7x11.npy"), legend)) {
      all.insert(all.end(), part.begin(), part.end());
    }
    std::string line;
    std::getline(table, line);
    ASSERT_EQ(line, "level,solvable,regions,steps");
    while (std::getline(table, line)) {
      std::ranges::replace(line, ',', ' ');
      std::size_t level = 0;
      bool solvable = false;
      std::uint32_t count = 0;
      ASSERT_TRUE(std::istringstream(line) >> level >> solvable >> count) << line;
      levels.push_back(all.at(level));
      expected.push_back({(solvable ? 0 : rule::unwinnable) | (count > 1 ? rule::disconnected : 0)});
      regions.push_back(count);
    }
    ASSERT_GT(levels.size(), 1000);
  }

  Legend legend = load_legend("pcgrl-zelda");
  Grids levels;
  std::vector<Verdict> expected;
  std::vector<std::uint32_t> regions;
};

TEST_F(PcgrlZelda, SolvableAndConnected) {
  expect_verdicts(legend, levels, store_tiles(levels).batch, expected,
                  {.rules = rule::start | rule::goal | rule::unwinnable | rule::disconnected});
}

TEST_F(PcgrlZelda, Regions) {
  const Legend all_floor({.ids = {{1, {Role::wall}}}, .other = Tile{Role::floor}});
  for (const Subject& backend : available_backends()) {
    std::vector<std::uint32_t> counts(levels.size());
    Validator(all_floor, {.backend = backend.name}).count_zones(store_tiles(levels).batch, counts);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      ASSERT_EQ(counts[i], regions[i]) << backend.name << '\n' << to_text(levels[i]);
    }
  }
}

}  // namespace
}  // namespace softlock::test
